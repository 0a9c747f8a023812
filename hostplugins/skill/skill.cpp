#include "host/agentevents.h"
#include "host/commands.h"
#include "host/settings.h"
#include "host/skills.h"
#include "host/workspace.h"
#include "loader/commandline.h"
#include "remote/remote.h"

// The registry of skill providers.
namespace graft {
namespace {

using ProviderEntry = Registry<SkillProvider>::EntryPtr;

Task<SkillCatalog> catalogOf(ProviderEntry provider, Path cwd, Stop stop)
{
    if (!provider->owner.isLive())
        co_return {};
    const Work work(provider->owner, "listing skills", stop);
    try {
        co_return co_await provider->value.list(std::move(cwd), work.stop());
    } catch (const std::exception &error) {
        throwIfStopped(stop);
        co_return {.skipped = {{provider->name, error.what()}}};
    }
}

class SkillService final : public Skills
{
public:
    explicit SkillService(Settings &settings)
        : m_settings(settings)
    {}

    Effect addProvider(const Context &ctx, SkillProvider provider) override
    {
        std::string name = provider.name;
        return m_providers.add(ctx, std::move(name), std::move(provider));
    }

    Task<SkillCatalog> list(Path cwd, ScopePtr scope, Stop stop) override
    {
        std::map<std::string, Skill> winners;
        std::map<std::string, ScopePtr> scopes;
        SkillCatalog all;
        for (const ProviderEntry &provider : providersIn(scope)) {
            SkillCatalog catalog = co_await catalogOf(provider, cwd, stop);
            std::ranges::move(catalog.skipped, std::back_inserter(all.skipped));
            for (Skill &skill : catalog.skills) {
                const api::SkillInfo info = skill.info;
                const auto [winner, isNew] = winners.try_emplace(info.name, std::move(skill));
                // One that a nearer scope shadows is no mistake.
                if (scopes.try_emplace(info.name, provider->owner.scope()).first->second
                        == provider->owner.scope()
                    && !isNew)
                    all.skipped.push_back(
                        {info.source, fill(Tr::tr("%1 has the same name"), winner->second.info.source)});
            }
        }
        const Json switches = m_settings.get("skills");
        for (auto &[name, skill] : winners) {
            if (valueAt(switches, {name}) == false)
                all.disabled.push_back(skill.info);
            else
                all.skills.push_back(std::move(skill));
        }
        for (const auto &[source, reason] : all.skipped) {
            const std::string warning = fill(Tr::tr("the skill %1 was skipped: %2"), source, reason);
            if (m_warnings.insert(warning).second)
                logWarning(withoutControls(warning));
        }
        co_return all;
    }

    Task<> inspect(AgentPtr agent, std::vector<Offer> *offers, Stop stop) const
    {
        const Json switches = m_settings.get("skills");
        std::vector<Offer> found;
        for (const ProviderEntry &provider : providersIn(agent->scope())) {
            const SkillCatalog catalog = co_await catalogOf(provider, agent->cwd(), stop);
            for (const auto &[info, body, folder] : catalog.skills) {
                if (valueAt(switches, {info.name}) != false)
                    found.push_back({Offer::Kind::Skill, info.name, info.description,
                                     info.modelInvocable ? info.name + info.description : "",
                                     provider->owner});
            }
        }
        offers->insert(offers->end(), found.rbegin(), found.rend());
    }

private:
    /// Those whose skills win a name come first.
    std::vector<ProviderEntry> providersIn(const ScopePtr &scope) const
    {
        auto providers = m_providers.list(scope);
        std::ranges::sort(providers, {}, [](const auto &entry) {
            return std::tuple(-std::ssize(Scope::chainTo(entry->owner.scope().get())), entry->value.rank,
                              std::string_view(entry->name));
        });
        return providers;
    }

    Settings &m_settings;
    Registry<SkillProvider> m_providers{"skill provider"};
    std::set<std::string> m_warnings;
};

void apply(Context ctx, Agents &, Settings &settings, Remote &remote)
{
    auto &skills = ctx.make<SkillService>(settings);
    ctx.provide<Skills>(skills);
    ctx.on<AgentInspect>(std::bind_front(&SkillService::inspect, &skills));
    remote.handle<api::SwitchSkill>(ctx, [&settings](const api::SkillSwitch &skill, Stop stop) {
        return settings.set({"skills", skill.name}, skill.isOn ? Json() : Json(false), std::move(stop));
    });
    remote.handle<api::ListSkills>(
        ctx, [ctx, &skills](api::Whereabouts place, Stop stop) -> Task<api::SkillList> {
            const Path cwd = co_await offThread([&] { return resolveWorkspace(place.cwd); });
            const ScopePtr scope = co_await scopeOf(ctx, std::move(place), stop);
            SkillCatalog catalog = co_await skills.list(cwd, scope, stop);
            api::SkillList list{.skipped = std::move(catalog.skipped),
                                .disabled = std::move(catalog.disabled)};
            std::ranges::transform(catalog.skills, std::back_inserter(list.skills), &Skill::info);
            co_return list;
        });
}

GRAFT_PLUGIN("skill", apply)

} // namespace
} // namespace graft
