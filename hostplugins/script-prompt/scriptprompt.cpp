#include "host/scriptbridge.h"
#include "host/systemprompt.h"
#include "kernel/plugin.h"

// Offers `systemPrompt` to scripts.
namespace graft {
namespace {

constexpr size_t maxSectionBytes = 256 << 10;

struct Definition
{
    std::string name;
    int order = 0;
};

// A section that fails is left out, so that the turn goes on.
Task<std::string> textOf(ScriptObject object, std::string name, AgentPtr agent, Stop stop)
{
    try {
        auto text =
            fromJson<std::string>(co_await object.call("text", describeForScript(*agent), std::move(stop)));
        if (text.size() > maxSectionBytes)
            throw Error(Tr::tr("it is longer than %1 KiB"), maxSectionBytes >> 10);
        co_return text;
    } catch (const Error &error) {
        object.script->note(fill(Tr::tr("The prompt section %1 is left out: %2"), name, error.what()));
    }
    co_return {};
}

void apply(Context ctx, ScriptBridges &bridges, SystemPrompt &prompt)
{
    bridges.accept(
        ctx, "prompt section", [&](const ScriptObject &object, const Json &params) -> ScriptRegistration {
            const auto [name, order] = fromJson<Definition>(params);
            return {{prompt.section(object.ctx, {name, order, std::bind_front(textOf, object, name)})},
                    {{api::Contribution::Kind::Prompt, name}}};
        });
    bridges.offer(ctx, "systemPrompt");
}

} // namespace

GRAFT_PLUGIN("script-prompt", apply)

} // namespace graft
