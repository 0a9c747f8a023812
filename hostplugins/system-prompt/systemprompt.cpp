#include "host/systemprompt.h"

#include "host/agentevents.h"
#include "kernel/registry.h"

namespace graft {
namespace {

class PromptService final : public SystemPrompt
{
public:
    explicit PromptService(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Effect section(const Context &ctx, PromptSection section) override
    {
        std::string name = section.name;
        return m_sections.add(ctx, std::move(name), std::move(section));
    }

    Task<std::string> assemble(AgentPtr agent, Stop stop) override
    {
        const auto gatherAll = std::bind_front(&PromptService::gather, this, agent);
        std::vector<std::string> texts;
        for (auto &[name, text] :
             co_await m_ctx.within(agent->scope()).waterfall<SystemPromptAssemble>(agent, gatherAll, stop)) {
            if (!trimmed(text).empty())
                texts.emplace_back(trimmed(text));
        }
        co_return join(texts, "\n\n");
    }

    Task<> inspect(AgentPtr agent, std::vector<Offer> *offers, Stop stop) const
    {
        const PromptSections sections = co_await gather(agent, std::move(stop));
        for (const auto &entry : m_sections.listWithShadowed(agent->scope())) {
            const auto section = std::ranges::find(sections, entry->name, &PromptSections::value_type::first);
            if (section != sections.end() && !trimmed(section->second).empty())
                offers->push_back(
                    {Offer::Kind::Section, entry->name, section->second, section->second, entry->owner});
        }
    }

private:
    Task<PromptSections> gather(AgentPtr agent, Stop stop) const
    {
        auto entries = m_sections.list(agent->scope());
        std::ranges::sort(entries, {},
                          [](const auto &entry) { return std::tie(entry->value.order, entry->name); });
        PromptSections sections;
        for (const auto &entry : entries) {
            if (!entry->owner.isLive())
                continue;
            const Work work(entry->owner, "prompt section " + entry->name, stop);
            try {
                sections.emplace_back(entry->name, co_await entry->value.text(agent, work.stop()));
            } catch (const Cancelled &) {
                // A section whose plugin is leaving is left out.
                throwIfStopped(stop);
            }
        }
        co_return sections;
    }

    Context m_ctx;
    Registry<PromptSection> m_sections{"prompt section"};
};

void apply(Context ctx)
{
    auto &prompt = ctx.make<PromptService>(ctx);
    ctx.provide<SystemPrompt>(prompt);
    ctx.on<AgentInspect>(std::bind_front(&PromptService::inspect, &prompt));
}

GRAFT_PLUGIN("system-prompt", apply)

} // namespace
} // namespace graft
