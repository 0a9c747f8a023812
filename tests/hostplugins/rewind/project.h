#pragma once

#include "api/agents.h"
#include "api/archive.h"
#include "api/changes.h"
#include "api/permissions.h"
#include "api/rewinding.h"
#include "api/turns.h"
#include "loader/launch.h"
#include "remote/connection.h"
#include "remote/socket.h"
#include "support/scratch.h"

namespace graft::test {

inline Reply writing(const std::string &path, const std::string &content)
{
    return callTool("write", {{"file_path", path}, {"content", content}});
}

inline Reply holding()
{
    return {.text = {"Wait"}, .hold = true};
}

/// Such as "~a.txt +1 -1; +b.txt +2 -0 doubtful".
inline std::string summaryOf(const api::ChangedFiles &files)
{
    std::vector<std::string> parts;
    for (const api::ChangedFile &file : files.listed)
        parts.push_back(fill("%1%2 +%3 -%4%5", std::string(1, "~+-"[size_t(file.kind)]), file.key, file.added,
                             file.removed,
                             file.caveat == api::Caveat::None ? "" : " " + reflect::nameOf(file.caveat)));
    return join(parts, "; ");
}

/// A workspace, the real `graft host`, and a client of it with one session at a time.
class Project : public Scratch
{
public:
    explicit Project(const std::string &prepare = {}, std::string_view config = "{}")
    {
        write(profilePatch, fill("- { id: checkpoints, config: %1 }", config));
        write(home / ".gitconfig", "[user]\nname = t\nemail = t@example.org\n[init]\ndefaultBranch = main\n");
        asUser(prepare);
        startHost();
    }
    ~Project() { wait(kernel.shutDown()); }
    Q_DISABLE_COPY_MOVE(Project)

    /// Kills the one before.
    void startHost()
    {
        host.reset();
        host = start({"host"});
        Descriptor socket;
        const Path path = hostSocketPath(graftHome, Launch().layerArguments());
        QVERIFY(eventually([&] { return !connection.isConnected() && (socket = connectToSocket(path)); }));
        client.spawn("link",
                     [&](Stop stop) { return connection.attach(std::move(socket), Descriptor(), stop); });
        QVERIFY(eventually([&] { return connection.isConnected(); }));
    }

    /// Runs a command in the workspace outside Graft, clear of the last tick of the files' clock.
    std::string asUser(const std::string &command) const
    {
        Program shell;
        shell.setWorkingDirectory(qs(work.native()));
        shell.start("bash", {"-ec", qs("sleep 0.02\n" + command + "\nsleep 0.02")});
        const Outcome outcome = shell.finish();
        if (outcome.code != 0)
            qFatal("%s: %s", command.c_str(), outcome.err.c_str());
        return outcome.out;
    }

    /// Every name, type, mode, target and content below a folder.
    std::string picture(const std::string &folder = ".") const
    {
        return asUser(
            fill("cd %1; find . -printf '%y %m %p %l\\n' -type f -exec sha1sum {} + | sort", folder));
    }

    template<class M>
    auto call(typename M::Params params)
    {
        return wait(connection.call<M>(std::move(params), {}));
    }

    /// The first item of a stream for which `isWanted` holds.
    template<class S>
    S::Item first(typename S::Params params, const std::function<bool(const typename S::Item &)> &isWanted)
    {
        LinkedStop done({});
        typename S::Item found;
        const auto take = [&](typename S::Item item) {
            if (!done.stop().stop_requested() && isWanted(found = std::move(item)))
                done.cancel();
        };
        try {
            wait(connection.follow<S>([&] { return auto(params); }, take, done.stop()));
        } catch (const Cancelled &) {
        }
        return found;
    }

    void prompt(const std::string &text, std::vector<Reply> replies = {})
    {
        model.add(std::move(replies));
        const api::Message message = api::userMessage(text);
        m_lastPromptId = message.id;
        call<api::Prompt>({id,
                           cwd.string(),
                           {api::SessionSetting::of(api::ModelSelection{"deepseek", "scripted"}),
                            api::SessionSetting::of(api::PermissionChoice{permission})},
                           message});
    }

    /// Waits until the turn has ended and its changes are recorded.
    void finish()
    {
        first<api::FollowSession>({id}, [this, isOver = false](const api::EventPage &page) mutable {
            for (const api::SessionEvent &event : page.events)
                isOver = event.type == api::TurnEnd::type || (isOver && !leadsToTurn(event));
            return isOver && page.caughtUp;
        });
        report();
    }

    /// Returns the seq of its start.
    int64_t turn(const std::string &text, std::vector<Reply> replies = {})
    {
        prompt(text, std::move(replies));
        finish();
        return report().range.first;
    }

    api::ChangesReport report(std::optional<api::SeqRange> range = {})
    {
        return first<api::WatchChanges>({id, range}, [](const api::ChangesReport &) { return true; });
    }
    std::string changes(std::optional<api::SeqRange> range = {}) { return summaryOf(report(range).files); }
    std::string gaps() { return join(report(api::wholeSession).files.gaps, " "); }
    api::RewindPreview preview(api::RewindTarget target)
    {
        return call<api::PreviewRewind>({id, std::move(target)});
    }

    /// Previews it and goes ahead, with consent to every conflict or to none.
    api::RewindOutcome rewind(api::RewindTarget target, api::Restoring restoring = api::Restoring::Both,
                              bool overwrites = false)
    {
        const api::RewindPreview shown = preview(std::move(target));
        api::RewindParams params{id, shown.target, restoring};
        for (const api::ChangedFile &file : overwrites ? shown.files.listed : std::vector<api::ChangedFile>())
            params.overwrite[file.key] = file.version.value_or("");
        return call<api::Rewind>(params);
    }

    /// What the model is sent in a further turn.
    std::string nextRequest()
    {
        turn("Go on");
        return dumpJson(model.requests.back().history());
    }

    int64_t storedBytes() const
    {
        return std::stoll(
            asUser(fill("cat %1/checkpoints/*.db %1/checkpoints/*-wal 2>/dev/null | wc -c", graftHome)));
    }

    std::string id = api::newId();
    Path cwd = work;
    api::PermissionPreset permission = api::PermissionPreset::WorkspaceWrite;
    std::unique_ptr<Program> host;
    Kernel kernel;
    Context client = kernel.root();
    Connection &connection = client.make<Connection>(client);

private:
    // A prompt is answered once it is in the inbox, which may be well before its turn starts.
    bool leadsToTurn(const api::SessionEvent &event) const
    {
        const auto isLastPrompt = [&](const auto &queued) { return queued.message.id == m_lastPromptId; };
        const auto inbox = event.as<api::AgentInbox>();
        return event.type == api::TurnStart::type
               || (inbox && std::ranges::any_of(inbox->messages, isLastPrompt));
    }

    std::string m_lastPromptId;
};

} // namespace graft::test
