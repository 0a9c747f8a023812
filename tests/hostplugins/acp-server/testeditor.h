#pragma once

#include "acp-packages/packages.h"
#include "kernel/jsonfile.h"

namespace graft::test {

/// The client's end of ACP, line by line.
class LineClient
{
public:
    LineClient(const Scratch &user, QIODevice &device)
        : m_user(user)
        , m_device(device)
    {}

    Json greet(int version, const Json &capabilities = Json::object())
    {
        return call("initialize", {{"protocolVersion", version},
                                   {"info", {{"name", "test"}, {"version", "1"}}},
                                   {version == 1 ? "clientCapabilities" : "capabilities", capabilities}});
    }

    int begin(const std::string &method, const Json &params)
    {
        send({{"id", ++m_lastId}, {"method", method}, {"params", params}});
        return m_lastId;
    }
    /// The whole reply.
    Json replyTo(int id)
    {
        return until([&](const Json &one) { return !one.contains("method") && one["id"] == id; });
    }
    Json resultOf(int id)
    {
        const Json reply = replyTo(id);
        if (!reply.contains("result"))
            throw Error("%1", dumpJson(reply));
        return reply["result"];
    }
    Json call(const std::string &method, const Json &params) { return resultOf(begin(method, params)); }
    /// As "CODE MESSAGE".
    std::string refusal(const std::string &method, const Json &params)
    {
        const Json error = replyTo(begin(method, params)).at("error");
        return fill("%1 %2", error["code"].get<int>(), error["message"].get<std::string>());
    }

    /// The params for the session in hand.
    Json about(Json params = Json::object()) const
    {
        params["sessionId"] = session;
        return params;
    }
    Json place(const Json &servers = Json::array()) const
    {
        return {{"cwd", m_user.work.string()}, {"mcpServers", servers}};
    }
    Json open(const Json &servers = Json::array())
    {
        const Json opened = call("session/new", place(servers));
        session = opened.value("sessionId", "");
        return opened;
    }
    Json saying(const std::string &text) const
    {
        return about({{"prompt", {{{"type", "text"}, {"text", text}}}}});
    }
    int beginPrompt(const std::string &text = "Go") { return begin("session/prompt", saying(text)); }
    std::string endOf(int prompt) { return resultOf(prompt).value("stopReason", ""); }
    std::string prompt(const std::string &text = "Go") { return endOf(beginPrompt(text)); }
    Json set(const std::string &option, const std::string &value)
    {
        return call("session/set_config_option", about({{"configId", option}, {"value", value}}));
    }
    void cancel() { send({{"method", "session/cancel"}, {"params", about()}}); }

    /// The params of the agent's next request, which `answer` then answers.
    Json asked(const std::string &method)
    {
        m_question = until([&](const Json &one) {
            return one.value("method", "") == method && one["id"].get<int>() > m_question.value("id", 0);
        });
        return m_question["params"];
    }
    void answer(const Json &result) { send({{"id", m_question["id"]}, {"result", result}}); }
    /// Answers a permission request with the first option of this kind or name.
    void choose(const std::string &word)
    {
        for (const Json &option : m_question["params"]["options"]) {
            if (option["kind"] == word || option["name"] == word)
                return answer({{"outcome", {{"outcome", "selected"}, {"optionId", option["optionId"]}}}});
        }
        throw Error("no option %1 in %2", word, dumpJson(m_question));
    }

    /// Those heard so far whose name begins so.
    std::vector<Json> updates(const std::string &name = {}) const
    {
        std::vector<Json> found;
        for (const Json &message : heard) {
            const Json &update = valueAt(message, {"params", "update"});
            if (update.is_object() && update["sessionUpdate"].get<std::string>().starts_with(name))
                found.push_back(update);
        }
        return found;
    }
    std::string textOf(const std::string &name = "agent_message_chunk") const
    {
        std::string text;
        for (const Json &chunk : updates(name))
            text += chunk["content"].value("text", "");
        return text;
    }
    /// Each call as it now stands.
    std::vector<Json> calls() const
    {
        std::vector<Json> found;
        for (const Json &update : updates("tool_call")) {
            const auto same = std::ranges::find(found, update["toolCallId"],
                                                [](const Json &one) { return one["toolCallId"]; });
            (same == found.end() ? found.emplace_back() : *same).update(update);
        }
        return found;
    }

    /// Reads until the condition holds, or throws.
    void waitFor(const std::function<bool()> &condition)
    {
        const bool holds = eventually([&] {
            while (!condition()) {
                if (!m_device.canReadLine())
                    return false;
                heard.push_back(parseJson(m_device.readLine().toStdString()));
            }
            return true;
        });
        if (!holds)
            throw Error("waited in vain, after %1", lastBytes(dumpJson(heard), 3000));
    }
    void hear(const std::string &text)
    {
        until([&](const Json &one) { return dumpJson(one).contains(text); });
    }

    std::string session;
    std::vector<Json> heard;

private:
    Json until(const std::function<bool(const Json &)> &isWanted)
    {
        waitFor([&] { return std::ranges::any_of(heard, isWanted); });
        return *std::ranges::find_if(heard, isWanted);
    }

    void send(Json message)
    {
        message["jsonrpc"] = "2.0";
        m_device.write(QByteArray::fromStdString(dumpJson(message) + "\n"));
    }

    const Scratch &m_user;
    QIODevice &m_device;
    int m_lastId = 0;
    Json m_question = Json::object();
};

struct TappedGraft
{
    TappedGraft(const Scratch &user, std::vector<std::string> words)
        : tap(user)
    {
        words.insert(words.begin(), {Scratch::program("graft"), "acp"});
        QStringList arguments;
        std::ranges::transform(tap.around(words), std::back_inserter(arguments), qs);
        process.start("node", arguments);
    }

    AcpTap tap;
    Program process;
};

/// Runs the real `graft acp`. The test fails if that sends anything that the official schema forbids.
struct TestEditor : TappedGraft, LineClient
{
    explicit TestEditor(const Scratch &user, int version = 1, const Json &capabilities = Json::object(),
                        std::vector<std::string> words = {"--model", "deepseek/scripted"})
        : TappedGraft(user, std::move(words))
        , LineClient(user, process)
        , hello(greet(version, capabilities))
    {}
    ~TestEditor()
    {
        process.closeWriteChannel();
        const Outcome outcome = process.finish();
        QCOMPARE(tap.faults("agent"), "");
        QVERIFY2(outcome.code == 0, outcome.err.c_str());
    }

    Json hello;
};

inline Reply writeOutside(const Scratch &user, const std::string &name = "outside")
{
    return callTool("write", {{"file_path", (user.home / name).string()}, {"content", "x\n"}});
}

/// The current value of each option, as "ID=VALUE".
inline std::string chosenIn(const Json &result)
{
    std::vector<std::string> words;
    for (const Json &option : result["configOptions"])
        words.push_back(fill("%1=%2", option.value("id", option.value("configId", "")),
                             option.value("currentValue", "")));
    return join(words, " ");
}

} // namespace graft::test
