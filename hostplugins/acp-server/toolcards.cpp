#include "toolcards.h"

#include "api/callsubject.h"
#include "host/paths.h"
#include "kernel/jsonfile.h"

namespace graft::acp {
namespace {

std::string kindOf(std::string_view tool)
{
    static const std::map<std::string_view, std::string_view> kinds{{"read", "read"},
                                                                    {"read_image", "read"},
                                                                    {"write", "edit"},
                                                                    {"edit", "edit"},
                                                                    {"glob", "search"},
                                                                    {"grep", "search"},
                                                                    {"bash", "execute"},
                                                                    {"run_code", "execute"},
                                                                    {"session_search", "search"},
                                                                    {"web_fetch", "fetch"},
                                                                    {"web_search", "fetch"},
                                                                    {"todo_write", "think"},
                                                                    {"subagent", "think"},
                                                                    {"exit_plan_mode", "switch_mode"}};
    const auto found = kinds.find(tool);
    return std::string(found == kinds.end() ? "other" : found->second);
}

/// A hunk's text before the change, if `mark` is '-', or after it.
std::string sideOf(const api::DiffHunk &hunk, char mark)
{
    std::string text;
    for (const std::string &line : hunk.lines) {
        if (line.starts_with(' ') || line.starts_with(mark))
            text.append(line, 1).push_back('\n');
    }
    return text;
}

std::string patchOf(const api::FileDiff &diff, const std::string &path)
{
    const auto range = [](int start, const std::string &side) {
        return fill("%1,%2", side.empty() ? 0 : start, std::ranges::count(side, '\n'));
    };
    std::string text = fill(diff.created ? "diff --git %1 %1\nnew file mode 100644\n--- /dev/null\n+++ %1\n"
                                         : "diff --git %1 %1\n--- %1\n+++ %1\n",
                            path);
    for (const api::DiffHunk &hunk : diff.hunks) {
        text += fill("@@ -%1 +%2 @@\n%3\n", range(hunk.oldStart, sideOf(hunk, '-')),
                     range(hunk.newStart, sideOf(hunk, '+')), join(hunk.lines, "\n"));
    }
    return text;
}

// Any plugin's tool may have a meta of its own.
std::optional<api::FileDiff> diffIn(const Json &meta)
{
    try {
        return meta.contains("hunks") && meta.contains("path") ? std::optional(fromJson<api::FileDiff>(meta))
                                                               : std::nullopt;
    } catch (const Error &) {
        return std::nullopt;
    }
}

} // namespace

ToolOutput verbatim(std::string_view text)
{
    size_t longest = 2;
    size_t run = 0;
    for (const char character : text) {
        run = character == '`' ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    const char *pattern = text.ends_with('\n') ? "%1\n%2%1" : "%1\n%2\n%1";
    return {TextContent{fill(pattern, std::string(longest + 1, '`'), text)}};
}

ToolCall describeCall(const std::string &name, const std::string &arguments, const Path &cwd)
{
    const std::string subject = api::subjectOfCall(arguments);
    ToolCall call{.title = name == "bash" ? subject
                                          : fill(subject.starts_with('{') ? "%1" : "%1 %2", name, subject),
                  .name = name,
                  .kind = kindOf(name)};
    try {
        call.rawInput = parseJson(arguments);
    } catch (const Error &) {
        call.rawInput = arguments;
    }
    if (const Json &file = valueAt(call.rawInput, {"file_path"}); file.is_string()) {
        Location location{expandPath(file.get<std::string>(), cwd).lexically_normal()};
        if (const Json &line = valueAt(call.rawInput, {"offset"}); line.is_number_integer() && line > 0)
            location.line = int(std::min<int64_t>(line.get<int64_t>(), INT32_MAX));
        call.locations = {location};
    }
    return call;
}

// The log has hunks rather than whole files, so v1, which wants texts, gets each hunk by itself.
std::vector<ToolContent> describeDiff(const api::FileDiff &diff, const Path &cwd, Version version)
{
    const std::string path = cwd / diff.path;
    const Diff file{.changes = {{diff.created ? "add" : "modify", path}}};
    std::vector<ToolContent> content;
    if (version == Version::V2) {
        content.emplace_back(Diff{file.changes, Patch{.text = patchOf(diff, path)}});
    } else {
        for (const api::DiffHunk &hunk : diff.hunks) {
            const auto before = diff.created ? std::nullopt : std::optional(sideOf(hunk, '-'));
            content.emplace_back(Diff{file.changes, {}, before, sideOf(hunk, '+')});
        }
    }
    if (diff.truncated)
        content.emplace_back(
            ToolOutput{TextContent{fill(Tr::tr("(The change is too large to show in full.)"))}});
    return content;
}

ToolCall describeResult(const std::vector<api::ResultBlock> &blocks, const Json &meta, const Path &cwd,
                        Version version)
{
    if (const auto diff = diffIn(meta); diff && !diff->hunks.empty()) {
        const Location change{cwd / diff->path, std::max(1, diff->hunks.front().newStart)};
        return {.content = describeDiff(*diff, cwd, version), .locations = std::vector{change}};
    }
    std::vector<ToolContent> content;
    if (const std::string text = api::textOf(blocks); !text.empty())
        content.emplace_back(verbatim(text));
    for (const auto *image : api::blocksOf<api::ImageBlock>(blocks))
        content.emplace_back(ToolOutput{ImageContent{image->data, image->mediaType}});
    return {.content = std::move(content)};
}

} // namespace graft::acp
