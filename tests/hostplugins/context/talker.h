#pragma once

#include "api/agents.h"
#include "host/tools.h"
#include "remote/connection.h"
#include "remote/remote.h"
#include "support/scratch.h"

#include <sys/socket.h>
#include <unistd.h>

namespace graft::test {

/// About this many tokens, beginning and ending with the mark.
inline std::string words(const std::string &mark, int tokens)
{
    return mark + QString(" lorem.").repeated(tokens / 2).toStdString() + " " + mark;
}

inline bool isSummary(const Request &request)
{
    return request.text().contains("<transcript>");
}

inline std::string skillFile(const std::string &description, const std::string &body = "Body")
{
    return fill("---\ndescription: %1\n---\n%2\n", description, body);
}

/// A user with the models "scripted" and "small", whose window is 12,000 tokens.
struct User : Scratch
{
    explicit User(std::vector<Reply> replies = {})
        : Scratch(std::move(replies))
    {
        Json settings;
        for (const char *provider : {"deepseek", "anthropic", "openai"}) {
            settings["models"]["providers"][provider]["models"]["small"]["contextWindow"] = 12'000;
            qputenv(QByteArray(provider).toUpper() + "_BASE_URL", model.url().c_str());
            qputenv(QByteArray(provider).toUpper() + "_API_KEY", "sk-scripted");
        }
        write(graftHome / "settings.json", dumpJson(settings));
        write(profilePatch, "- { id: llm-retry, config: { initialDelayMs: 1, maxAttempts: 2 } }");
    }

    Outcome begin(const std::string &prompt, const std::string &choice = "deepseek/scripted") const
    {
        return graft({"run", "--model", choice}, prompt);
    }
    Outcome goOn(const std::string &prompt, const std::string &choice = "deepseek/scripted") const
    {
        return graft({"run", "--continue", "--model", choice}, prompt);
    }
    /// Three turns of about this many tokens each, marked FIRST, SECOND and THIRD.
    void talk(int tokens) const
    {
        begin(words("FIRST", tokens));
        goOn(words("SECOND", tokens));
        goOn(words("THIRD", tokens));
    }
    std::string last() const { return model.requests.back().text(); }
    ptrdiff_t summaries() const { return std::ranges::count_if(model.requests, isSummary); }
};

/// A host in this process with one session, and a client attached to it.
struct Host : User
{
    explicit Host(std::vector<Reply> replies = {}, const std::string &choice = "scripted")
        : User(std::move(replies))
    {
        int ends[2];
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
            throw systemError("socketpair");
        tree.root.spawn("host", [this, end = ends[0]](Stop stop) {
            return tree.service<Remote>().attach(Descriptor(end), Descriptor(::dup(end)), stop);
        });
        tree.root.spawn("client", [this, end = ends[1]](Stop stop) {
            return client.attach(Descriptor(end), Descriptor(::dup(end)), stop);
        });
        tree.root.on<SessionAppended>(
            [&log = log](Session *, const api::SessionEvent &event) { log.push_back(event); });
        agent->session().append(api::ModelSelection{"deepseek", choice});
    }

    template<class M>
    typename M::Result call(typename M::Params params)
    {
        return wait(client.call<M>(std::move(params), {}));
    }
    void send(const std::string &text)
    {
        call<api::Prompt>({.sessionId = agent->id(), .message = api::userMessage(text)});
    }
    api::TurnEndReason ask(const std::string &text)
    {
        send(text);
        return wait(agent->whenIdle({}));
    }
    void addTool(const std::string &name, std::function<std::string()> result) const
    {
        tree.service<Tools>().add(
            tree.root, {{name, "A tool", R"({"type":"object"})"}, true, [result](ToolCallPtr, Stop) {
                            return ready(ToolResult::text(result()));
                        }});
    }
    std::string use(const std::string &tool, const Json &arguments = Json::object()) const
    {
        return api::textOf(
            wait(tree.service<Tools>().execute({"id", tool, dumpJson(arguments)}, agent, {})).content);
    }
    /// The types of the logged events that begin with one of these, in order.
    std::string logged(const std::vector<std::string> &starts) const
    {
        std::vector<std::string> types;
        for (const api::SessionEvent &event : log) {
            if (std::ranges::any_of(starts, [&](const auto &start) { return event.type.starts_with(start); }))
                types.push_back(event.type);
        }
        return join(types, " ");
    }

    std::vector<api::SessionEvent> log;
    Tree tree{Side::Host};
    Connection &client = tree.root.make<Connection>(tree.root);
    AgentPtr agent = wait(tree.service<Agents>().open(api::newId(), work.string(), {}));
};

} // namespace graft::test
