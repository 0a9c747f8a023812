#include "kernel/plugin.h"
#include "lines.h"
#include "replace.h"

namespace graft {
namespace {

constexpr int64_t defaultLineLimit = 2000;

// NOLINTBEGIN(readability-identifier-naming): the names that the model writes
struct ReadArguments
{
    std::string file_path;
    int64_t offset = 1;
    int64_t limit = 0;
};

struct WriteArguments
{
    std::string file_path;
    std::string content;
};

struct EditArguments
{
    std::string file_path;
    std::string old_string;
    std::string new_string;
    bool replace_all = false;
};
// NOLINTEND(readability-identifier-naming)

const api::ToolSchema readSchema{
    "read",
    "Read a text file as numbered lines, up to 2000 at a time. Paths may be relative to the workspace. Read "
    "several files in one step when you know that you need them.",
    R"({"type":"object","properties":{"file_path":{"type":"string"},)"
    R"("offset":{"type":"integer","description":"First line, from 1"},)"
    R"("limit":{"type":"integer","description":"Number of lines"}},"required":["file_path"]})"};

const api::ToolSchema writeSchema{
    "write",
    "Create a file, with any missing folders, or replace one that you have read. To change part of a file, use "
    "edit.",
    R"({"type":"object","properties":{"file_path":{"type":"string"},"content":{"type":"string"}},)"
    R"("required":["file_path","content"]})"};

const api::ToolSchema editSchema{
    "edit",
    "Replace exact text in a file that you have read. old_string must occur once, indentation included and "
    "without read's line numbers; keep it as short as is unique. Line ends and encoding are preserved.",
    R"({"type":"object","properties":{"file_path":{"type":"string"},"old_string":{"type":"string"},)"
    R"("new_string":{"type":"string"},"replace_all":{"type":"boolean","description":"Replace every occurrence"}},)"
    R"("required":["file_path","old_string","new_string"]})"};

Task<ToolResult> readFile(Fs *fs, ToolCallPtr call, Stop stop)
{
    const auto arguments = call->as<ReadArguments>();
    const bool isForCode = !call->origin.parentId.empty();
    const int64_t limit = arguments.limit > 0 ? arguments.limit : isForCode ? INT64_MAX : defaultLineLimit;
    Excerpt excerpt;
    const OpenFile file = co_await fs->open(call, arguments.file_path, stop, [&](const OpenFile &opened) {
        if (opened.isFolder)
            throw Error("%1 is a folder. Use glob to see what is in it.", opened.shown);
        excerpt = isForCode ? plainLinesOf(opened, arguments.offset, limit)
                            : excerptOf(opened, arguments.offset, limit, stop);
    });
    if (excerpt.version)
        call->agent->context().emit<FsObserved>(call->agent, file.path, *excerpt.version);
    co_return ToolResult::text(std::move(excerpt.text), toJson(api::LookupReport{excerpt.lineCount}));
}

Task<ToolResult> changeFile(Fs *fs, ToolCallPtr call, std::string path, TextChange change, Stop stop)
{
    const api::FileDiff diff =
        co_await fs->change(std::move(call), std::move(path), std::move(change), std::move(stop));
    auto result = ToolResult::text(fill("%1 %2 (+%3 -%4 lines).", diff.created ? "Created" : "Changed",
                                        diff.path, diff.added, diff.removed),
                                   toJson(diff));
    result.value = {
        {"path", diff.path}, {"created", diff.created}, {"added", diff.added}, {"removed", diff.removed}};
    co_return result;
}

Task<ToolResult> writeFile(Fs *fs, ToolCallPtr call, Stop stop)
{
    const auto arguments = call->as<WriteArguments>();
    const auto change = [arguments](const std::optional<std::string> &before) {
        return before ? replaceWholeText(*before, arguments.content) : arguments.content;
    };
    return changeFile(fs, std::move(call), arguments.file_path, change, std::move(stop));
}

Task<ToolResult> editFile(Fs *fs, ToolCallPtr call, Stop stop)
{
    const auto arguments = call->as<EditArguments>();
    const auto change = [arguments](const std::optional<std::string> &before) {
        if (!before)
            throw Error("%1 does not exist. Use write to create it.", arguments.file_path);
        return replaceInText(*before, arguments.old_string, arguments.new_string, arguments.replace_all);
    };
    return changeFile(fs, std::move(call), arguments.file_path, change, std::move(stop));
}

void apply(Context ctx, Tools &tools, Fs &fs)
{
    tools.add(ctx, {readSchema, true, std::bind_front(readFile, &fs)});
    tools.add(ctx, {writeSchema, false, std::bind_front(writeFile, &fs)});
    tools.add(ctx, {editSchema, false, std::bind_front(editFile, &fs)});
}

} // namespace

GRAFT_PLUGIN("tool-fs", apply)

} // namespace graft
