#include "hooks/hookfile.h"

#include <set>

namespace graft::hooks {
namespace {

constexpr size_t maxHookFileBytes = 1 << 20;
constexpr double maxHookSeconds = 24 * 3600;

struct WrittenHook
{
    std::string type = "command";
    std::string command;
    std::optional<std::vector<std::string>> args;
    std::string shell = "bash";
    std::optional<double> timeout;
    std::string onFailure;
    bool once = false;
    bool async = false;
    bool asyncRewake = false;
};

struct WrittenGroup
{
    std::string matcher;
    std::optional<std::vector<Json>> hooks;
};

// The event that this names in any letter case; empty if there is none.
std::string spellingOf(const std::string &event)
{
    static const std::set<std::string> events{
        "PreToolUse", "PostToolUse",   "PostToolUseFailure", "PermissionRequest", "UserPromptSubmit",
        "Stop",       "SessionStart",  "SessionEnd",         "StopFailure",       "Interrupt",
        "PreCompact", "SubagentStart", "SubagentStop",       "PostCompact",       "Notification"};
    const auto found = std::ranges::find_if(
        events, [&](const std::string &known) { return qstricmp(known.c_str(), event.c_str()) == 0; });
    return found == events.end() ? "" : *found;
}

// Plain names match whole. Anything else is a regular expression, which matches anywhere.
QRegularExpression matcherOf(Dialect dialect, const std::string &written)
{
    static const QRegularExpression claudeNames("^[\\w|, -]+$");
    static const QRegularExpression codexNames("^[\\w|]+$");
    static const QRegularExpression separator(" *[|,] *");
    QString pattern = qs(written == "*" ? "" : trimmed(written));
    if ((dialect == Dialect::Claude ? claudeNames : codexNames).match(pattern).hasMatch())
        pattern = QRegularExpression::anchoredPattern(pattern.replace(separator, "|"));
    const QRegularExpression matcher(pattern);
    if (!matcher.isValid())
        throw Error(Tr::tr("its matcher %1 is not a regular expression"), written);
    return matcher;
}

Hook hookOf(const std::string &event, const QRegularExpression &matcher, const Json &entry)
{
    const auto written = fromJson<WrittenHook>(entry);
    if (written.type != "command")
        throw Error(Tr::tr("Graft runs hooks of the type command, and this is of the type %1"), written.type);
    if (written.shell != "bash")
        throw Error(Tr::tr("it needs the shell %1"), written.shell);
    if (trimmed(written.command).empty())
        throw Error(Tr::tr("it has no command"));
    Hook hook{.event = event,
              .matcher = matcher,
              .command = written.command,
              .args = written.args,
              .condition = fromJson<std::string>(entry.value("if", Json(""))),
              .blocksOnFailure = written.onFailure == "block",
              .runsOnce = written.once,
              .isAsync = written.async || written.asyncRewake,
              .wakes = written.asyncRewake};
    if (!hook.args && hook.command.contains("${user_config."))
        throw Error(Tr::tr("a line for the shell takes an option only as $CLAUDE_PLUGIN_OPTION_KEY"));
    if (written.timeout > 0)
        hook.timeout = std::chrono::milliseconds(int64_t(std::min(*written.timeout, maxHookSeconds) * 1000));
    return hook;
}

} // namespace

bool Hook::matches(const std::vector<std::string> &subjects) const
{
    const auto isMatch = [&](const std::string &subject) { return matcher.match(qs(subject)).hasMatch(); };
    return subjects.empty() || std::ranges::any_of(subjects, isMatch);
}

std::string Hook::text() const
{
    return args && !args->empty() ? command + " " + join(*args, " ") : command;
}

HookFile HookFile::parse(Dialect dialect, const Json &document)
{
    const Json &events = document.contains("hooks") ? document["hooks"] : document;
    if (!events.is_object())
        throw Error(Tr::tr("hooks must be an object with a key for each event"));
    HookFile file;
    for (const auto &[event, groups] : events.get_ref<const Json::object_t &>()) {
        const auto notingFaults = [&](const std::function<void()> &read) {
            try {
                read();
            } catch (const Error &error) {
                file.notCarried.push_back(fill(Tr::tr("A %1 hook does not run: %2."), event, error.what()));
            }
        };
        const auto readGroup = [&](const Json &json) {
            const auto group = fromJson<WrittenGroup>(json);
            if (!group.hooks)
                throw Error(Tr::tr("its group has no list named hooks"));
            const QRegularExpression matcher = matcherOf(dialect, group.matcher);
            for (const Json &entry : *group.hooks)
                notingFaults([&] { file.hooks.push_back(hookOf(event, matcher, entry)); });
        };
        // Events have capitals, unlike other settings and a description.
        const std::string spelling = spellingOf(event);
        if (event.empty() || (spelling.empty() && !QChar::isUpper(uchar(event.front()))))
            continue;
        notingFaults([&] {
            if (spelling.empty())
                throw Error(Tr::tr("Graft has no such event"));
            if (spelling != event)
                throw Error(Tr::tr("the event is spelt %1"), spelling);
            for (const Json &group : fromJson<std::vector<Json>>(groups))
                notingFaults([&] { readGroup(group); });
        });
    }
    return file;
}

HookFile HookFile::read(Dialect dialect, const Path &file)
{
    const auto text = readTextFile(file, maxHookFileBytes);
    if (!text)
        throw Error(Tr::tr("%1 does not exist"), file);
    try {
        return parse(dialect, parseJson(*text));
    } catch (const Error &error) {
        throw Error("%1: %2", file, error.what());
    }
}

} // namespace graft::hooks
