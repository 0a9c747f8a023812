#include "api/rewind.h"
#include "api/turns.h"
#include "host/agentevents.h"
#include "host/presets.h"
#include "host/settings.h"
#include "host/tools.h"
#include "kernel/installation.h"
#include "loader/launch.h"
#include "loader/ondemand.h"

// Decides which composition a session has, and binds its agent's scope below that. What mounts rows is loaded
// only for a preset that has any.
namespace graft {
namespace {

using api::PresetChoice;
using api::PresetComposition;

// A session with one of these is not blank. The last stays in view when a rewind has hidden every turn.
constexpr std::array beginnings{PresetComposition::type, api::TurnStart::type, api::CommandRun::type,
                                api::SessionRewound::type};

struct Config
{
    /// How long rows stay mounted after their last agent has gone.
    int unmountAfterMs = 60'000;
};

bool hasRows(const std::string &text)
{
    return std::ranges::any_of(qs(text).split('\n'), [](const QString &line) {
        return !line.trimmed().isEmpty() && !line.trimmed().startsWith('#');
    });
}

// Nothing while the session is blank.
std::optional<PresetComposition> pinnedIn(const Session &session)
{
    if (std::ranges::none_of(beginnings, [&](std::string_view type) { return session.latestEvent(type); }))
        return std::nullopt;
    return session.latest<PresetComposition>().value_or(PresetComposition());
}

class PresetService final : public AgentPresets
{
public:
    PresetService(Context ctx, Config config)
        : m_ctx(std::move(ctx))
        , m_mounts(m_ctx, "preset-mounts", toJson(config))
    {}

    Path shippedFolder() const override { return privateFile("presets"); }
    Path ownFolder() const override { return m_ctx.get<Launch>().home / "presets"; }

    Path folderOf(const std::string &name) const override
    {
        // Of a supplied preset: nothing is there, and nothing can be saved there.
        if (name.contains(':') && !name.contains('/'))
            return shippedFolder() / name;
        if (name.empty() || name.size() > 64 || name.starts_with('-')
            || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
            throw Error(Tr::tr("\"%1\" cannot name a preset: use up to 64 small letters, digits and hyphens"),
                        firstBytes(name, 80));
        std::error_code absent;
        return (exists(shippedFolder() / name, absent) ? shippedFolder() : ownFolder()) / name;
    }

    std::string defaultPreset() const override
    {
        const Json name = valueAt(m_ctx.get<Settings>().get(settingsSection), {"default"});
        return name.is_string() ? name.get<std::string>() : std::string(api::standardPreset);
    }

    PresetComposition read(const std::string &name) const override
    {
        if (const auto entry = supplied.find(name))
            return {name, entry->value.rows};
        const Path file = folderOf(name) / rowsFile;
        auto text = readTextFile(file, maxRowsBytes);
        if (!text)
            throw Error(Tr::tr("There is no preset \"%1\": %2 does not exist."), name, file);
        return name == api::standardPreset && !hasRows(*text) ? PresetComposition()
                                                              : PresetComposition{name, std::move(*text)};
    }

    PresetComposition compositionOf(const Agent &agent) const override { return wantedBy(agent); }

    Task<> check(PresetComposition composition, Stop stop) override
    {
        return m_mounts.call(&PresetMounts::check, std::move(stop), std::move(composition));
    }

    Task<> choose(AgentPtr agent, std::string name, Stop stop) override
    {
        co_await join(agent, wantedBy(*agent, name), std::move(stop));
        agent->session().append(PresetChoice{std::move(name)});
    }

    Task<> preview(AgentPtr agent, std::string name, Stop stop) override
    {
        co_await join(agent, wantedBy(*agent, name), std::move(stop));
        m_previews[agent->id()] = std::move(name);
    }

    // Mounting now lets a failure refuse the prompt, which the user then gets back.
    Task<> vet(AgentPtr agent, std::vector<api::SessionSetting> settings, Stop stop)
    {
        std::optional<std::string> chosen;
        for (const api::SessionSetting &setting : settings) {
            if (setting.type == PresetChoice::type)
                chosen = fromJson<PresetChoice>(setting.data).agentPreset;
        }
        if (chosen || !agent->isRunning())
            co_await join(agent, wantedBy(*agent, chosen), std::move(stop));
    }

    Task<> prepare(AgentPtr agent, Stop stop)
    {
        const PresetComposition composition = wantedBy(*agent);
        co_await join(agent, composition, std::move(stop));
        if (agent->isRunning() && !pinnedIn(agent->session()) && composition != PresetComposition())
            agent->session().append(composition);
    }

    Task<std::optional<ScopePtr>> scopeAt(api::Whereabouts place, Stop stop)
    {
        for (const AgentPtr &agent : m_ctx.get<Agents>().list()) {
            if (agent->id() == place.sessionId && (pinnedIn(agent->session()) || !place.agentPreset)) {
                co_await join(agent, wantedBy(*agent), stop);
                co_return agent->scope();
            }
        }
        api::EventQuery query{.sessionId = place.sessionId.value_or(""),
                              .types = {beginnings.begin(), beginnings.end()}};
        std::optional<PresetComposition> pinned;
        for (const api::SessionEvent &event : co_await m_ctx.get<Sessions>().read(std::move(query), stop))
            pinned = event.as<PresetComposition>().value_or(pinned.value_or(PresetComposition()));
        co_return co_await mount(pinned ? *pinned : read(place.agentPreset.value_or(defaultPreset())), stop);
    }

    // A call between turns, such as an app's, must meet the preset's guards too.
    Task<ToolDecision> guard(ToolCallPtr call, Next<ToolDecision> next, Stop)
    {
        if (!m_members.contains(call->agent->id())
            && call->agent->session().latestEvent(PresetComposition::type))
            return ready(ToolDecision{ToolDecision::Kind::Deny, "the session's preset is not loaded"});
        return next();
    }

    void forget(const AgentPtr &agent)
    {
        m_members.erase(agent->id());
        m_previews.erase(agent->id());
    }

    // Without its preset's rows an agent would have other tools and fewer guards.
    void dismissMembers() const
    {
        for (const auto &[id, member] : m_members) {
            if (member.agent.isLive())
                member.agent.fiber().dispose();
        }
    }

private:
    struct Member
    {
        Context agent;
        Scope::Binding binding;
        /// Keeps the rows mounted.
        ScopePtr preset;
    };

    PresetComposition wantedBy(const Agent &agent, const std::optional<std::string> &chosen = {}) const
    {
        const Session &session = agent.session();
        if (auto pinned = pinnedIn(session)) {
            if (chosen.value_or(pinned->agentPreset) != pinned->agentPreset)
                throw Error(Tr::tr("This session began with the preset \"%1\", and keeps it. Start a new "
                                   "session to use another."),
                            pinned->agentPreset);
            return std::move(*pinned);
        }
        if (agent.parent())
            return wantedBy(*agent.parent());
        if (chosen)
            return read(*chosen);
        if (m_previews.contains(agent.id()))
            return read(m_previews.at(agent.id()));
        if (const auto logged = session.latest<PresetChoice>())
            return read(logged->agentPreset);
        return read(defaultPreset());
    }

    Task<> join(AgentPtr agent, PresetComposition composition, Stop stop)
    {
        const ScopePtr preset = co_await mount(composition, std::move(stop));
        // Another client may have begun the session meanwhile.
        if (pinnedIn(agent->session()).value_or(composition) != composition)
            throw Error(Tr::tr("The session has just begun with another preset. Try again."));
        if (!agent->context().isLive())
            throw Cancelled();
        if (!preset && !m_members.contains(agent->id()))
            co_return;
        if (!m_members.contains(agent->id()))
            m_members.emplace(agent->id(), Member{agent->context(), agent->scope()->bind({})});
        Member &member = m_members.at(agent->id());
        member.preset = preset;
        // A plain pointer, since a scope may outlast its agent and must not hold the rows.
        member.binding.rebind(preset ? preset->shared_from_this() : nullptr);
    }

    Task<ScopePtr> mount(PresetComposition composition, Stop stop)
    {
        if (composition == PresetComposition())
            return ready(ScopePtr());
        return m_mounts.call(&PresetMounts::mount, std::move(stop), std::move(composition));
    }

    Context m_ctx;
    OnDemand<PresetMounts> m_mounts;
    std::map<std::string, Member> m_members;
    std::map<std::string, std::string> m_previews;
};

void apply(Context ctx, Config config, Launch &, Agents &agents, Sessions &, Settings &)
{
    auto &presets = ctx.make<PresetService>(ctx, config);
    ctx.provide<AgentPresets>(presets);
    ctx.make<std::stop_callback<std::function<void()>>>(ctx.stop(), [&presets] { presets.dismissMembers(); });
    agents.allowSetting<PresetChoice>(ctx);
    ctx.on<AgentConfiguring>(std::bind_front(&PresetService::vet, &presets));
    ctx.on<AgentComposing>(std::bind_front(&PresetService::prepare, &presets));
    ctx.on<AgentScope>(std::bind_front(&PresetService::scopeAt, &presets));
    ctx.on<AgentDisposed>(std::bind_front(&PresetService::forget, &presets));
    ctx.on<ToolsPreExecute>(std::bind_front(&PresetService::guard, &presets));
}

GRAFT_PLUGIN("agent-presets", apply)

} // namespace
} // namespace graft
