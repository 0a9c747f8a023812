#include "host/scriptservice.h"
#include "host/secrets.h"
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

void apply(Context ctx, ScriptBridges &bridges, SystemPrompt &prompt, Agents &agents)
{
    bridges.accept(
        ctx, "prompt section", [&](const ScriptObject &object, const Json &params) -> ScriptRegistration {
            const auto [name, order] = fromJson<Definition>(params);
            return {{prompt.section(object.ctx, {name, order, std::bind_front(textOf, object, name)})},
                    {{api::Contribution::Kind::Prompt, name}}};
        });
    // The prompt holds the user's instruction files.
    bridges.handle(ctx, "prompt/assemble", [&, ctx](ScriptPtr script, Json params, Stop stop) -> Task<Json> {
        requireGrants(*script, {.sessions = true}, "systemPrompt.assemble");
        const AgentPtr agent = co_await agents.open(fromJson<std::string>(params), {}, stop);
        co_return withoutSecrets(ctx, co_await prompt.assemble(agent, stop));
    });
    ScriptOffer offer(ctx, "systemPrompt");
    offer.hasModule();
    offer.unsupported({"tools", "suppressRuntimeContext"});
    offer.publish();
}

} // namespace

GRAFT_PLUGIN("script-prompt", apply)

} // namespace graft
