#include "exchange.h"

#include "host/secrets.h"

namespace graft {
namespace {

struct Answer
{
    std::optional<std::vector<api::ResultBlock>> content;
    std::optional<bool> isError;
    Json meta;
    Json value;
    std::vector<std::string> contexts;
};

} // namespace

Json describeCall(const ToolCall &call)
{
    return {{"callId", call.id},
            {"rootCallId", call.origin.parentId.empty() ? call.id : call.origin.parentId},
            {"name", call.name},
            {"arguments", call.arguments},
            {"agent", describeForScript(*call.agent)}};
}

Json describeResult(const Context &ctx, const ToolResult &result)
{
    return withoutSecrets(ctx, toJson(ToolResult{result.content, result.isError, result.meta}));
}

ToolResult resultFrom(const Json &json, ToolResult original, const ScriptObject &source, Agent &agent)
{
    auto answer = fromJson<Answer>(json);
    if (answer.content) {
        // A provider that refuses a block would refuse every later request, so only text may be new here.
        const Json known = toJson(original.content);
        for (api::ResultBlock &block : *answer.content) {
            if (!std::holds_alternative<api::TextBlock>(block)
                && std::count(known.begin(), known.end(), toJson(block)) == 0)
                block = api::TextBlock{
                    "[A block that is not text was left out: Graft cannot take it from a script plugin.]"};
        }
        original.content = std::move(*answer.content);
        // What a listener has taken out of the text must not reach code as data.
        original.value = std::move(answer.value);
    }
    original.isError = answer.isError.value_or(original.isError);
    if (!answer.meta.is_null())
        original.meta = std::move(answer.meta);
    for (const std::string &text : answer.contexts)
        agent.inject(api::pluginMessage(source.script->package(), withoutSecrets(source.ctx, text)));
    return original;
}

} // namespace graft
