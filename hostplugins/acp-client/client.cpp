#include "api/plan.h"
#include "foldersettings.h"
#include "guests.h"
#include "host/approval.h"
#include "host/fs.h"
#include "host/sandbox.h"
#include "host/shell.h"
#include "host/trust.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "probing.h"

// Graft as an ACP client: external agents run the turns of the sessions whose model they are.
namespace graft::external {
namespace {

class Prepared final : public AcpPrepared
{
public:
    using Adopt = std::function<void(const AgentPtr &, LinkPtr)>;

    Prepared(LinkPtr link, api::ModelSelection model, api::AcpValues options, Adopt adopt)
        : m_link(std::move(link))
        , m_model(std::move(model))
        , m_options(std::move(options))
        , m_adopt(std::move(adopt))
    {}

    const api::ModelSelection &model() const override { return m_model; }

    void handTo(const AgentPtr &child) override
    {
        child->session().append(m_model);
        if (!m_options.empty())
            child->session().append(
                api::AcpOptionChoices{{{api::AcpOptionChoices::keyOf(m_model), m_options}}});
        m_adopt(child, std::move(m_link));
    }

private:
    LinkPtr m_link;
    api::ModelSelection m_model;
    api::AcpValues m_options;
    Adopt m_adopt;
};

std::string firstVisibleModel(const api::AcpAgentConfig &config, const api::AcpDiscovery &live)
{
    for (const api::AcpModel &model : live.models) {
        if (!std::ranges::count(config.hiddenModels, model.id))
            return model.id;
    }
    throw Error(Tr::tr("All the models of %1 are hidden."), config.name);
}

class Client final : public AcpClient
{
public:
    Client(const Context &ctx, Limits limits)
        : m_ctx(ctx)
        , m_limits(limits)
        , m_catalog(ctx)
    {}

    Task<std::optional<api::AcpDiscovery>> discovered(std::string instance, Stop) override
    {
        co_return m_catalog.discovered(m_catalog.configOf(instance));
    }

    Task<std::vector<api::AcpAgentOffer>> offers(Stop) override { co_return m_catalog.offers(); }

    Task<AcpConnectionPtr> connect(std::string instance, AcpOwner owner, Stop stop) override
    {
        return openConnection(m_ctx, &m_catalog, m_catalog.configOf(instance), patience(), std::move(owner),
                              std::move(stop));
    }

    Task<AcpTerminalCommand> terminalCommandOf(std::string instance, Stop stop) override
    {
        const Placement placement = co_await Placement::alone(m_ctx, m_catalog.configOf(instance));
        if (placement.walls) {
            const SandboxStatus sandbox = co_await m_ctx.get<Sandbox>().status(stop);
            if (sandbox.kind == SandboxKind::Landlock)
                throw Error(Tr::tr(
                    "The sandbox of this machine has no terminals. Install bubblewrap, or sign in another way."));
        }
        ProcessSpec spec = co_await processSpecOf(m_ctx, placement, stop);
        co_return AcpTerminalCommand{std::move(spec), std::bind_front(startWithin, m_ctx, placement)};
    }

    Task<AcpPreparedPtr> prepare(AgentPtr parent, AcpRequest request, Stop stop) override
    {
        const api::AcpAgentConfig config = m_catalog.enabledConfigOf(request.instance);
        if (const auto why = whyUnconfined(config); why && request.isReadOnly)
            throw Error(Tr::tr("%1 So it cannot be held to reading only."), *why);
        const PolicyPtr inherited = m_ctx.get<SandboxPolicy>().policyOf(parent);
        const Policy policy = request.isReadOnly ? readOnly(*inherited) : *inherited;
        const Placement placement = Placement::of(config, &policy);
        co_await clearFolderSettings(m_ctx, parent, placement, stop);
        const LinkPtr link = co_await Link::open(m_ctx, placement, patience(), {}, stop);

        // The child's own session must wait for the child, since its MCP servers are bound to that.
        AgentSession trial(link);
        co_await trial.open({}, {}, stop);
        co_await m_catalog.merge(config, trial.describe(), stop);
        const api::ModelSelection model{api::acpProviderOf(config.id),
                                        request.model.empty() ? firstVisibleModel(config, trial.describe())
                                                              : request.model,
                                        request.effort};
        co_await trial.chooseModel(model.model, stop);
        co_await m_catalog.merge(config, trial.describe(), stop);
        if (model.effort)
            co_await trial.chooseEffort(*model.effort, stop);
        for (const auto &[id, value] : request.options)
            co_await trial.chooseOption(id, value, stop);
        co_await trial.close(stop);

        const auto adopt = [this, ctx = m_ctx](const AgentPtr &child, LinkPtr handed) {
            if (ctx.isLive())
                guestsOf(child).adopt(std::move(handed));
        };
        co_return AcpPreparedPtr(std::make_shared<Prepared>(link, model, request.options, adopt));
    }

    Task<> release(AgentPtr agent, Stop) override
    {
        if (m_guests.contains(agent->id()))
            co_await guestsOf(agent).release();
    }

    Task<> route(AgentPtr agent, Stop) override
    {
        guestsOf(agent).route();
        co_return;
    }

    void review()
    {
        for (auto &[id, guests] : m_guests)
            guests.review();
    }

    void forget(const AgentPtr &agent) { m_guests.erase(agent->id()); }
    void forgetAll() { m_guests.clear(); }

private:
    Milliseconds patience() const { return Milliseconds(m_limits.answerLimitMs); }

    Guests &guestsOf(const AgentPtr &agent)
    {
        return m_guests.try_emplace(agent->id(), m_ctx, m_limits, m_catalog, agent).first->second;
    }

    Context m_ctx;
    Limits m_limits;
    Catalog m_catalog;
    std::map<std::string, Guests> m_guests;
};

void apply(Context ctx, Limits limits, Launch &, AcpInstances &, Agents &, Sessions &, Commands &,
           Subprocess &, Sandbox &, SandboxPolicy &, Approval &, Trust &, Fs &, Shell &)
{
    auto &client = ctx.make<Client>(ctx, limits);
    ctx.defer("external agents", [&client] { client.forgetAll(); });
    ctx.on<AgentDisposed>(std::bind_front(&Client::forget, &client));
    ctx.on<AcpInstancesChanged>([&client] { client.review(); });
    ctx.on<SessionAppended>([&client](Session *, const api::SessionEvent &event) {
        if (event.type == api::PermissionChoice::type || event.type == api::SandboxModeChoice::type
            || event.type == api::PlanModeChoice::type)
            client.review();
    });
    ctx.provide<AcpClient>(client);
}

GRAFT_PLUGIN("acp-client", apply)

} // namespace
} // namespace graft::external
