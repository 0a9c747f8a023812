#include "api/mcpresources.h"
#include "api/presets.h"
#include "servers.h"
#include "widgets/attachfetched.h"
#include "widgets/composerslots.h"
#include "widgets/decodeimage.h"

namespace graft {
namespace {

/// The files on the list wait no longer than this for the servers.
constexpr Milliseconds listPatience(100);

Task<Fetched> fetchResource(Connection *connection, api::McpResourceRef resource, Stop stop)
{
    const api::McpResourceContent content = co_await connection->call<api::ReadMcpResource>(resource, stop);
    if (content.text)
        co_return {Fetched::Kind::Text, QByteArray::fromStdString(*content.text)};
    const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(content.blob));
    if (content.mediaType.starts_with("text/"))
        co_return {Fetched::Kind::Text, bytes};
    const bool isImage =
        QStringList(imageMediaTypes.begin(), imageMediaTypes.end()).contains(qs(content.mediaType));
    co_return {isImage ? Fetched::Kind::Image : Fetched::Kind::File, bytes};
}

slot::Completion completionOf(const Context &ctx, const api::Whereabouts &place,
                              const api::McpResourceOffer &offer)
{
    const QString name = qs(offer.server + ':' + offer.uri);
    if (!offer.isWhole)
        return {{qs(offer.title), qs(offer.uri) + "…", qs(offer.server)}, {}, mentionOf(name, true)};
    const Fetch fetch = std::bind_front(fetchResource, &ctx.get<Connection>(),
                                        api::McpResourceRef{place, offer.server, offer.uri});
    const auto attach = [ctx, name, fetch] { ctx.emit<AttachFetched>(name, fetch); };
    return {{qs(offer.title), qs(offer.uri), qs(offer.server), attach}, mentionOf(name) + ' '};
}

Task<> findResources(Context ctx, const api::McpOverview *overview, Condition changed,
                     slot::CompletionQuery query, slot::OfferCompletions offer, Stop stop)
{
    const auto &current = ctx.get<CurrentSession>();
    const auto hasResources = [](const auto &named) { return named.second->resourceCount > 0; };
    // A server that is still starting adds its resources to the open list.
    while (std::ranges::none_of(serversIn(*overview, current.folder()), hasResources)) {
        offer({});
        co_await changed.wait(stop);
    }
    QTimer patience;
    patience.setSingleShot(true);
    patience.callOnTimeout([&] { offer({}); });
    patience.start(listPatience);
    const api::Whereabouts place{current.folder(), current.id(),
                                 current.setting<api::PresetChoice>().transform(
                                     [](const auto &choice) { return choice.agentPreset; })};
    const auto present = [&](const std::vector<api::McpResourceOffer> &found) {
        patience.stop();
        slot::Completions completions;
        for (const api::McpResourceOffer &one : found)
            completions.items.push_back(completionOf(ctx, place, one));
        offer(std::move(completions));
    };
    co_await ctx.get<Connection>().stream<api::FindMcpResources>({place, query.text}, present, stop);
}

} // namespace

void addResources(const Context &ctx, const api::McpOverview &overview)
{
    const Condition changed;
    ctx.on<OverviewChange>([changed] { changed.notifyAll(); });
    ctx.get<Slots>().fill<slot::CompletionSources>(
        ctx, "mcp-resources", {'@', std::bind_front(findResources, ctx, &overview, changed)}, 20);
}

} // namespace graft
