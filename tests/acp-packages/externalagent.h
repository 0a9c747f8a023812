#pragma once

#include "acp-packages/packages.h"

namespace graft::test {

/// Configures externalagent.mjs as the user's agent "bot", behind a tap. A message of Graft's that breaks the
/// schema fails the test.
class ExternalAgent
{
public:
    explicit ExternalAgent(const Scratch &user, const std::vector<std::string> &arguments = {"1"},
                           Json entry = Json::object())
        : profile(user.graftHome / "acp-profiles/bot")
        , tap(user)
        , m_user(user)
    {
        // In its sandbox, the tap can write only to the profile.
        create_symlink(user.write(profile / "tap.jsonl", ""), user.root / "acp-tap.jsonl");
        std::vector<std::string> command{"node", ACP_PACKAGES "/externalagent.mjs", profile};
        command.insert(command.begin() + 2, arguments.begin(), arguments.end());
        entry.update({{"name", "Bot"}, {"command", "node"}, {"args", tap.around(command)}});
        user.write(user.graftHome / "acp-agents.json", dumpJson({{"agents", {{"bot", entry}}}}));
    }
    ~ExternalAgent() { QCOMPARE(tap.faults("client"), ""); }
    Q_DISABLE_COPY_MOVE(ExternalAgent)

    /// The params of Graft's requests of one method.
    std::vector<Json> got(const std::string &method) const
    {
        std::vector<Json> found;
        for (const Json &message : tap.messages("client")) {
            if (message.value("method", "") == method)
                found.push_back(message["params"]);
        }
        return found;
    }
    std::string lastPrompt() const { return dumpJson(got("session/prompt").back()["prompt"]); }

    int starts() const
    {
        return m_user.exists(profile / "starts")
                   ? int(std::ranges::count(m_user.read(profile / "starts"), '\n'))
                   : 0;
    }

    bool isRunning() const
    {
        for (const auto &process : std::filesystem::directory_iterator("/proc")) {
            std::string line;
            if (std::getline(std::ifstream(process.path() / "cmdline"), line)
                && line.contains("externalagent.mjs") && line.contains(profile.string()))
                return true;
        }
        return false;
    }

    Path profile;
    AcpTap tap;

private:
    const Scratch &m_user;
};

} // namespace graft::test
