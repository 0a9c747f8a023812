#include "cards.h"

#include "api/toolname.h"
#include "host/approvalrule.h"
#include "host/diff.h"
#include "kernel/jsonfile.h"

#include <ranges>

namespace graft::external {
namespace {

constexpr size_t maxOutputBytes = 32 << 10;
constexpr size_t maxInputBytes = 64 << 10;
constexpr size_t maxDiffBytes = 128 << 10;

template<class Part>
std::vector<const Part *> partsOf(const acp::ToolCall &call)
{
    return call.content ? api::blocksOf<Part>(*call.content) : std::vector<const Part *>();
}

std::string shownIn(const Path &workspace, const Path &path)
{
    return path != workspace && isWithin(path, workspace) ? path.lexically_relative(workspace) : path;
}

// One diff for each "diff --git" section.
std::vector<api::FileDiff> readPatch(std::string_view patch, size_t maxBytes)
{
    std::vector<api::FileDiff> diffs;
    size_t bytes = 0;
    for (const auto range : std::views::split(patch, '\n')) {
        const std::string line(range.begin(), range.end());
        if (diffs.empty() || line.starts_with("diff --git ")) {
            diffs.emplace_back();
            bytes = 0;
        }
        api::FileDiff &diff = diffs.back();
        if (line.starts_with("@@ -") && line.contains('+')) {
            const auto numberAt = [&](size_t place) { return int(std::strtol(&line[place], nullptr, 10)); };
            if (!diff.truncated)
                diff.hunks.push_back({numberAt(4), numberAt(line.find('+'))});
        } else if (diff.hunks.empty()) {
            if ((line.starts_with("--- ") || line.starts_with("+++ ")) && !line.ends_with("/dev/null"))
                diff.path = line.substr(4);
        } else if (line.starts_with('+') || line.starts_with('-') || line.starts_with(' ')) {
            diff.added += line.starts_with('+');
            diff.removed += line.starts_with('-');
            diff.truncated = (bytes += line.size()) > maxBytes;
            if (!diff.truncated)
                diff.hunks.back().lines.push_back(line);
        }
    }
    return diffs;
}

std::string nameOf(const acp::ToolCall &call)
{
    std::string name(firstBytes(call.name.value_or(call.title.value_or("")), 64));
    std::ranges::replace_if(name, [](char letter) { return !api::isToolName({&letter, 1}); }, '_');
    return name.empty() ? "tool" : name;
}

} // namespace

std::string commandOf(const acp::ToolCall &call)
{
    if (call.kind != "execute")
        return {};
    const Json &command = valueAt(call.rawInput, {"command"});
    if (command.is_string())
        return command.get<std::string>();
    std::vector<std::string> words;
    for (const Json &word : command)
        words.push_back(shellWord(word.is_string() ? word.get<std::string>() : dumpJson(word)));
    return words.empty() ? call.title.value_or("") : join(words, " ");
}

std::vector<std::string> pathsOf(const acp::ToolCall &call)
{
    std::set<std::string> paths;
    for (const acp::Location &location : call.locations.value_or(std::vector<acp::Location>()))
        paths.insert(location.path);
    for (const acp::Diff *diff : partsOf<acp::Diff>(call)) {
        for (const acp::FileChange &change : diff->changes)
            paths.insert({change.path, change.oldPath.value_or(change.path)});
    }
    return {paths.begin(), paths.end()};
}

std::vector<api::FileDiff> diffsOf(const acp::ToolCall &call, const Path &workspace, bool isWhole)
{
    std::vector<api::FileDiff> diffs;
    for (const acp::Diff *diff : partsOf<acp::Diff>(call)) {
        const std::vector<api::FileDiff> patched =
            readPatch(diff->patch ? diff->patch->text : "", isWhole ? maxViewedDiffBytes : maxDiffBytes);
        for (const acp::FileChange &change : diff->changes) {
            const std::string path = shownIn(workspace, change.path);
            const auto section = std::ranges::find_if(patched, [&](const api::FileDiff &one) {
                return diff->changes.size() == 1 || one.path == change.path || one.path.ends_with("/" + path);
            });
            api::FileDiff made = section != patched.end() ? *section : api::FileDiff();
            if (const std::string before = diff->oldText.value_or(""); diff->newText)
                made = isWhole ? wholeDiffOf(before, *diff->newText) : diffOf(before, *diff->newText);
            made.path = path;
            made.created = change.operation == "add";
            // v1 sends a file's hunks as a diff each.
            if (diffs.empty() || diffs.back().path != path) {
                diffs.push_back(std::move(made));
                continue;
            }
            std::ranges::move(made.hunks, std::back_inserter(diffs.back().hunks));
            diffs.back().added += made.added;
            diffs.back().removed += made.removed;
            diffs.back().truncated |= made.truncated;
        }
    }
    return diffs;
}

api::ToolCallBlock blockOf(const acp::ToolCall &call, const Path &workspace)
{
    const bool isKept = call.rawInput.is_object() && dumpJson(call.rawInput).size() <= maxInputBytes;
    Json arguments = isKept ? call.rawInput : Json::object();
    const std::vector<std::string> paths = pathsOf(call);
    std::string name = nameOf(call);
    if (const std::string command = commandOf(call); !command.empty()) {
        name = "bash";
        arguments["command"] = command;
    } else if (!paths.empty() && (call.kind == "read" || call.kind == "edit")) {
        name = *call.kind;
        arguments["file_path"] = shownIn(workspace, paths.front());
    } else if (call.kind == "search" && call.title) {
        name = "grep";
        arguments.emplace("pattern", *call.title);
    }
    if (call.title && name != "read" && name != "edit" && name != "grep")
        arguments.emplace("description", *call.title);
    return {{}, name, dumpJson(arguments)};
}

std::string outputOf(const acp::ToolCall &call)
{
    std::vector<std::string> parts;
    for (const acp::ToolOutput *output : partsOf<acp::ToolOutput>(call))
        parts.push_back(textOf(output->content));
    if (parts.empty() && partsOf<acp::TerminalLink>(call).empty() && !call.rawOutput.is_null())
        parts.push_back(call.rawOutput.is_string() ? call.rawOutput.get<std::string>()
                                                   : dumpJson(call.rawOutput));
    return bounded(join(parts, "\n"));
}

std::string bounded(std::string_view text)
{
    if (text.size() <= maxOutputBytes)
        return std::string(text);
    return fill("%1\n[…]\n%2", firstBytes(text, maxOutputBytes / 2), lastBytes(text, maxOutputBytes / 2));
}

std::string textOf(const acp::Content &content)
{
    if (const auto *text = std::get_if<acp::TextContent>(&content))
        return text->text;
    if (const auto *link = std::get_if<acp::ResourceLink>(&content))
        return link->uri;
    if (const auto *embedded = std::get_if<acp::EmbeddedResource>(&content))
        return embedded->resource.text.value_or(embedded->resource.uri);
    return std::holds_alternative<acp::ImageContent>(content) ? "[image]"
                                                              : "[content that Graft cannot show]";
}

} // namespace graft::external
