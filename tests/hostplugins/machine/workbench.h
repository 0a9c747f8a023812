#pragma once

#include "host/approval.h"
#include "host/tools.h"
#include "support/scratch.h"

#include <QRegularExpression>

namespace graft::test {

/// A host tree in this process with one agent, whose tools a test calls as the model would and whose
/// questions it answers as the user would.
class Workbench : public Scratch
{
public:
    /// `patch` is the profile's. The workspace is `cwd`, relative to the usual one, once `prepare` has run.
    explicit Workbench(std::string_view patch = {}, const std::string &prepare = {}, const Path &cwd = ".")
    {
        write(profilePatch, patch);
        write(home / ".gitconfig", "[user]\nname = t\nemail = t@example.org\n[protocol]\nallow = always\n");
        if (!prepare.empty())
            asUser(prepare);
        tree.emplace(Side::Host);
        answering = tree->root.on<ApprovalRequest>(
            [this](AgentPtr, api::ApprovalAsked request, Next<api::ApprovalAnswer>,
                   Stop) -> Task<api::ApprovalAnswer> {
                asked.push_back(request);
                whileAsking();
                co_return api::ApprovalAnswer(answer);
            },
            {.prepend = true});
        openSession(canonical(work / cwd));
    }

    void openSession(const Path &cwd)
    {
        agent = wait(tree->service<Agents>().open(api::newId(), cwd.string(), {}));
    }
    void allow(api::ApprovalOutcome outcome = api::ApprovalOutcome::AllowedOnce) { answer = {outcome}; }
    void refuse() { answer = {}; }

    Task<ToolResult> begin(const std::string &tool, const Json &arguments, const Stop &stop = {}) const
    {
        return tree->service<Tools>().execute({api::newId(), tool, dumpJson(arguments)}, agent, stop);
    }

    /// What the model would see. The whole result is in `last`.
    std::string call(const std::string &tool, const Json &arguments)
    {
        last = wait(begin(tool, arguments));
        return api::textOf(last.content);
    }

    std::string sh(const std::string &command, Json more = Json::object())
    {
        more.update({{"command", command}, {"description", "Run a command"}});
        return call("bash", more);
    }
    std::string readFile(const Path &path) { return call("read", {{"file_path", path.string()}}); }
    std::string writeFile(const Path &path, const std::string &content)
    {
        return call("write", {{"file_path", path.string()}, {"content", content}});
    }
    std::string editFile(const Path &path, const std::string &from, const std::string &to, bool all = false)
    {
        return call(
            "edit",
            {{"file_path", path.string()}, {"old_string", from}, {"new_string", to}, {"replace_all", all}});
    }

    /// Runs a command in the workspace outside Graft, and returns what it prints.
    std::string asUser(const std::string &command) const
    {
        Program shell;
        shell.setWorkingDirectory(qs(work.native()));
        shell.start("bash", {"-ec", qs(command)});
        const Outcome outcome = shell.finish();
        if (outcome.code != 0)
            qFatal("%s: %s", command.c_str(), outcome.err.c_str());
        return outcome.out;
    }

    std::optional<Tree> tree;
    Effect answering;
    AgentPtr agent;
    ToolResult last;
    std::vector<api::ApprovalAsked> asked;
    api::ApprovalAnswer answer;
    std::function<void()> whileAsking = [] {};
};

/// A command that says `ready` in the workspace and then stays, with children that hide from their parent.
/// Each holds a lock on the file `alive`.
inline const std::string stubbornTree = "exec 9>alive; flock 9; (trap '' TERM; setsid sleep 600 &) ; "
                                        "sleep 600 | (touch ready; cat)";

inline bool hasEnded(const Scratch &scratch)
{
    return bool(tryLockFile(scratch.work / "alive"));
}

inline constexpr std::string_view localShell = "- { id: bash-sandbox, disabled: true }\n"
                                               "- insert: [{ id: bash-local, name: bash-local }]";
inline constexpr std::string_view onlyLandlock = "- { id: sandbox, config: { bubblewrap: /missing/bwrap } }";
inline constexpr std::string_view noSandbox =
    "- { id: sandbox, config: { bubblewrap: /missing/bwrap, landlock: false } }";

inline const std::string firstCommit = "git init -q; git commit -qm first --allow-empty; ";

inline void addSandboxes()
{
    QTest::addColumn<QString>("patch");
    QTest::newRow("bubblewrap") << "";
    QTest::newRow("landlock") << qs(onlyLandlock);
}

inline std::string patchOfRow()
{
    QFETCH(QString, patch);
    return patch.toStdString();
}

inline std::string captured(const std::string &text, const char *pattern)
{
    return QRegularExpression(pattern).match(qs(text)).captured(1).toStdString();
}

inline std::string jobIn(const std::string &text)
{
    return captured(text, "job (bash-\\w+)");
}

} // namespace graft::test
