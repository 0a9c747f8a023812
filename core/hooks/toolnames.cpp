#include "hooks/toolnames.h"

#include <QDir>

namespace graft::hooks {
namespace {

struct Counterpart
{
    const std::vector<std::string> &namesIn(Dialect dialect) const
    {
        return dialect == Dialect::Claude ? claude : codex;
    }

    std::string tool;
    std::vector<std::string> claude;
    std::vector<std::string> codex;
    /// The arguments that Claude Code names otherwise: Graft's name, then its.
    std::map<std::string, std::string> renamed;
};

const std::vector<Counterpart> &counterparts()
{
    static const std::vector<Counterpart> table{
        {"bash",
         {"Bash"},
         {"Bash"},
         {{"timeoutMs", "timeout"}, {"unsandboxed", "dangerouslyDisableSandbox"}}},
        {"read", {"Read"}},
        {"read_image", {"Read"}, {"view_image"}},
        {"write", {"Write"}, {"apply_patch", "Write", "Edit"}},
        {"edit", {"Edit", "MultiEdit"}, {"apply_patch", "Write", "Edit"}},
        {"glob", {"Glob", "LS"}},
        {"grep", {"Grep"}, {}, {{"include", "glob"}}},
        {"web_fetch", {"WebFetch"}},
        {"web_search", {"WebSearch"}},
        {"todo_write", {"TodoWrite"}, {"update_plan"}},
        {"skill", {"Skill"}, {}, {{"name", "skill"}}},
        {"subagent", {"Agent", "Task"}, {"spawn_agent", "Agent"}},
        {"send_message", {"SendMessage"}, {}, {{"subagent_id", "to"}}},
        {"ask_user_question", {"AskUserQuestion"}},
        {"exit_plan_mode", {"ExitPlanMode"}},
        {"job_output", {"TaskOutput", "BashOutput"}, {}, {{"job_id", "task_id"}}},
        {"job_kill", {"TaskStop", "KillShell", "KillBash"}, {}, {{"job_id", "task_id"}}},
        {"mcp_list_resources", {"ListMcpResourcesTool"}, {"list_mcp_resources"}},
        {"mcp_read_resource", {"ReadMcpResourceTool"}, {"read_mcp_resource"}}};
    return table;
}

Counterpart counterpartOf(const std::string &tool)
{
    const auto found = std::ranges::find(counterparts(), tool, &Counterpart::tool);
    return found == counterparts().end() ? Counterpart() : *found;
}

void renameKey(Json &object, const std::string &from, const std::string &to)
{
    if (!object.contains(from))
        return;
    object[to] = std::move(object[from]);
    object.erase(from);
}

std::string markedLines(char mark, std::string text)
{
    if (text.ends_with('\n'))
        text.pop_back();
    return mark + qs(text).replace('\n', QString('\n') + mark).toStdString() + "\n";
}

// Codex changes files through one tool, whose one argument is a patch.
std::string patchOf(const std::string &tool, const Json &arguments)
{
    const std::string path = arguments.value("file_path", "");
    const std::string change =
        tool == "write"
            ? fill("Add File: %1\n%2", path, markedLines('+', arguments.value("content", "")))
            : fill("Update File: %1\n@@\n%2%3", path, markedLines('-', arguments.value("old_string", "")),
                   markedLines('+', arguments.value("new_string", "")));
    return "*** Begin Patch\n*** " + change + "*** End Patch\n";
}

bool changesFile(const std::string &tool)
{
    return tool == "write" || tool == "edit";
}

} // namespace

std::vector<std::string> foreignNames(Dialect dialect, const std::string &tool)
{
    const std::vector<std::string> names = counterpartOf(tool).namesIn(dialect);
    return names.empty() ? std::vector{tool} : names;
}

std::vector<std::string> toolsNamed(const std::string &foreignName)
{
    if (foreignName.starts_with("mcp__"))
        return {foreignName};
    // Claude Code's come first, since Codex's Write and Edit are one tool.
    for (const Dialect dialect : {Dialect::Claude, Dialect::Codex}) {
        std::vector<std::string> tools;
        for (const Counterpart &counterpart : counterparts()) {
            if (std::ranges::count(counterpart.namesIn(dialect), foreignName) > 0)
                tools.push_back(counterpart.tool);
        }
        if (!tools.empty())
            return tools;
    }
    return {};
}

Json foreignInput(Dialect dialect, const std::string &tool, Json arguments, const Path &workspace)
{
    if (dialect == Dialect::Codex)
        return changesFile(tool) ? Json{{"command", patchOf(tool, arguments)}} : arguments;
    const Counterpart counterpart = counterpartOf(tool);
    for (const auto &[own, foreign] : counterpart.renamed)
        renameKey(arguments, own, foreign);
    if (!counterpart.tool.empty() && arguments.value("file_path", Json()).is_string()) {
        auto path = fromJson<std::string>(arguments["file_path"]);
        if (path.starts_with("~/"))
            path.replace(0, 1, QDir::homePath().toStdString());
        arguments["file_path"] = (workspace / path).lexically_normal().string();
    }
    if (tool == "web_search") {
        arguments["query"] = join(fromJson<std::vector<std::string>>(arguments["queries"]), "\n");
        arguments.erase("queries");
    }
    return arguments;
}

Json ownArguments(Dialect dialect, const std::string &tool, Json input, const Json &original)
{
    if (!input.is_object())
        throw Error(Tr::tr("updatedInput is not an object"));
    if (dialect == Dialect::Codex && changesFile(tool))
        throw Error(Tr::tr("Graft's file tools cannot take a changed patch"));
    if (dialect == Dialect::Claude) {
        const Counterpart counterpart = counterpartOf(tool);
        for (const auto &[own, foreign] : counterpart.renamed)
            renameKey(input, foreign, own);
    }
    if (tool == "web_search" && input.contains("query")) {
        for (const QString &query : qs(fromJson<std::string>(input["query"])).split('\n'))
            input["queries"].push_back(query.toStdString());
        input.erase("query");
    }
    // Only Graft's tool requires it.
    if (tool == "bash")
        input.emplace("description", original.value("description", ""));
    return input;
}

} // namespace graft::hooks
