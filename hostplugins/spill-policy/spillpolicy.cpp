#include "host/sandboxpolicy.h"
#include "host/shortening.h"
#include "host/spillfile.h"
#include "host/tools.h"
#include "kernel/plugin.h"

// Moves an oversized result to a file, and leaves the model its start, its end and the path.
namespace graft {
namespace {

// The longest line that the read tool shows whole.
constexpr size_t readableLineBytes = 2000;

struct Config
{
    /// Of a result's text. A longer one is cut to a quarter of this.
    size_t maxBytes = size_t(64) << 10;
};

std::string withShortLines(std::string_view text)
{
    std::string wrapped;
    while (!text.empty()) {
        const size_t end = text.substr(0, readableLineBytes + 1).find('\n');
        const std::string_view line =
            end == text.npos ? firstBytes(text, readableLineBytes) : text.substr(0, end + 1);
        text.remove_prefix(line.size());
        wrapped.append(line).append(end == text.npos && !text.empty() ? "\n" : "");
    }
    return wrapped;
}

std::string spilled(const std::string &text, const Path &folder, size_t keepBytes)
{
    const std::string wrapped = withShortLines(text);
    SpillFile file(folder);
    file.add(wrapped);
    return withoutMiddle(text, keepBytes,
                         (wrapped.size() > text.size() ? "; long lines are wrapped" : "") + file.remark());
}

Task<ToolResult> limit(Config config, SandboxPolicy *policies, ToolCallPtr call, Next<ToolResult> next, Stop)
{
    ToolResult result = co_await next();
    // Code and apps get all of it, and the model none.
    if (!call->origin.parentId.empty())
        co_return result;
    const std::string text = api::textOf(result.content);
    // Reading has limits of its own, and is how the model gets at a spill file. An app's result is not for
    // the model.
    if (text.size() <= config.maxBytes || call->name == "read" || !call->origin.app.empty())
        co_return result;
    const Path folder = policies->policyOf(call->agent)->scratch;
    std::string excerpt = co_await offThread([&] { return spilled(text, folder, config.maxBytes / 4); });
    std::erase_if(result.content,
                  [](const auto &block) { return std::holds_alternative<api::TextBlock>(block); });
    result.content.emplace(result.content.begin(), api::TextBlock{std::move(excerpt)});
    co_return result;
}

void apply(Context ctx, Config config, SandboxPolicy &policies)
{
    // Outermost, so that it also bounds what other listeners add.
    ctx.on<ToolsPostExecute>(std::bind_front(limit, config, &policies), {.prepend = true});
}

GRAFT_PLUGIN("spill-policy", apply)

} // namespace
} // namespace graft
