#include "remote/remote.h"

#include "host/agents.h"
#include "host/llm/failure.h"
#include "host/llm/jsonview.h"
#include "host/llm/lines.h"
#include "kernel/plugin.h"

#include <QUrl>

namespace graft {
namespace {

api::ModelCatalog catalogOf(Providers &providers)
{
    api::ModelCatalog catalog;
    for (const Provider &provider : providers.list())
        catalog.providers.push_back(providers.describe(provider));
    catalog.problems = providers.problems();
    if (std::ranges::any_of(catalog.providers, &api::ProviderInfo::ready))
        catalog.defaultModel = providers.defaultModel();
    return catalog;
}

Task<> followPull(HttpResponse *response, api::PullProgress progress, Sink<api::PullProgress> send, Stop stop)
{
    LineSplitter lines;
    JsonParser parser;
    const auto note = [&](std::string_view line) {
        const JsonView news = parser.parseLeniently(line);
        if (news["error"])
            throw Error("%1", news["error"].text());
        if (!news["status"])
            return;
        progress.status = news["status"].text();
        if (const auto total = news["total"].count()) {
            progress.totalBytes = *total;
            progress.completedBytes = news["completed"].count().value_or(0);
        }
    };
    while (progress.status != "success") {
        const std::string bytes = co_await response->read(stop);
        lines.feed(bytes, note);
        if (bytes.empty() && progress.status != "success")
            throw Error(Tr::tr("the download broke off; start it again to go on from there"));
        co_await send(progress);
    }
}

Task<> pull(Providers *providers, Http *http, api::PullParams params, Sink<api::PullProgress> send, Stop stop)
{
    const Provider provider = providers->find(params.provider);
    if (!provider.spec.pulls)
        throw Error(Tr::tr("%1 cannot download models"), provider.spec.name);
    const std::string model = params.model.empty() ? provider.spec.defaultModel : params.model;
    const std::string key = co_await providers->keyOf(provider, stop);
    try {
        const QUrl url = QUrl(qs(provider.spec.baseUrl)).resolved(QUrl("api/pull"));
        HttpRequest request = requestTo(provider, url.toEncoded().toStdString(), key);
        request.body = dumpJson({{"model", model}});
        const HttpResponsePtr response = co_await http->send(std::move(request), stop);
        co_await throwIfRefused(response.get(), stop);
        co_await followPull(response.get(), {model}, send, stop);
    } catch (const Error &) {
        rethrowExplained(provider, key);
    }
    co_await providers->save({.id = params.provider}, stop);
}

void apply(const Context &ctx, Remote &remote, Providers &providers, Http &http, Agents &agents)
{
    agents.allowSetting<api::ModelSelection>(ctx);

    const Condition changed;
    ctx.on<ProvidersChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchModels>(ctx, changed, [&] { return catalogOf(providers); });
    remote.handle<api::SetDefaultModel>(ctx, [&](api::ModelSelection model, Stop stop) {
        return providers.setDefaultModel(std::move(model), std::move(stop));
    });
    remote.handle<api::SaveProvider>(ctx, [&](api::ProviderSettings settings, Stop stop) {
        return providers.save(std::move(settings), std::move(stop));
    });
    remote.handle<api::RemoveProvider>(ctx, [&](api::ProviderRef provider, Stop stop) {
        return providers.remove(std::move(provider.id), std::move(stop));
    });
    remote.handle<api::FindLocalServers>(
        ctx, [&](Nothing, Stop stop) { return providers.findLocal(std::move(stop)); });
    remote.serve<api::PullModel>(ctx, std::bind_front(pull, &providers, &http));
}

GRAFT_PLUGIN("llm-remote", apply)

} // namespace
} // namespace graft
