#include "client/currentsession.h"
#include "client/modellist.h"
#include "tuikit/dialogs.h"

// A first run, and /provider.
namespace graft::tui {
namespace {

void save(const Context &ctx, QObject *lifetime, api::ProviderSettings settings)
{
    ctx.emit<Toast>(fill(Tr::tr("Asking the provider for its models…")), false);
    callFor<api::SaveProvider>(
        ctx, lifetime, std::move(settings),
        [ctx](const api::ProviderInfo &saved) {
            ctx.emit<Toast>(fill(Tr::tr("%1 is ready."), saved.name), false);
        },
        toastFailure(ctx));
}

void setUp(const Context &ctx, QObject *lifetime, const api::ProviderInfo &provider)
{
    if (provider.key == api::KeySource::NotNeeded)
        return save(ctx, lifetime, {provider.id});
    askForText(
        ctx, qs(provider.name), Tr::tr("Paste the API key"),
        [ctx, lifetime, id = provider.id](const std::string &key) {
            if (!key.empty())
                save(ctx, lifetime, {.id = id, .apiKey = key});
        },
        true);
}

void apply(Context ctx, Slots &slots, CurrentSession &current, ModelList &models, Connection &)
{
    const auto rows = [ctx, &models, lifetime = &ctx.make<QObject>()] {
        std::vector<ListRow> rows;
        for (const api::ProviderInfo &provider : models.catalog().providers)
            rows.push_back({qs(provider.name), qs(provider.baseUrl),
                            provider.ready ? Tr::tr("Ready") : QString(),
                            std::bind_front(setUp, ctx, lifetime, provider)});
        return rows;
    };
    const QString title = Tr::tr("Set up a provider");
    slots.fill<slot::Actions>(ctx, "provider", {title, "provider", {}, [=] { showPicker(ctx, title, rows); }},
                              20);
    slots.fill<slot::WelcomeInfo>(ctx, "onboarding", [&] {
        if (!models.isLoaded() || models.orDefault(current.setting<api::ModelSelection>()))
            return Node();
        return framed(
            Tr::tr("Graft needs a model to work with"), Ink::Warning,
            {paragraph(Tr::tr(
                 "Type /provider to paste an API key or to use a local server, or /agent to use an external agent.")),
             column(nodesOf<slot::Panels<"onboarding.offer">>(slots)),
             column(nodesOf<slot::Onboarding>(slots))});
    });
}

GRAFT_PLUGIN("tui-onboarding", apply)

} // namespace
} // namespace graft::tui
