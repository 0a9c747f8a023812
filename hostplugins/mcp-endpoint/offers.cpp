#include "offers.h"

#include "mcp/protocol.h"
#include "mcp/serving.h"
#include "remote/peer.h"

#include <QRegularExpression>
#include <QUrl>

namespace graft {
namespace {

struct KindNames
{
    std::string_view listMethod;
    const char *listKey;
    std::string_view identity;
    std::string_view family;
};
// In the order of McpOffer::Kind.
constexpr std::array<KindNames, 4> kinds{{
    {"tools/list", "tools", "name", "tools"},
    {"prompts/list", "prompts", "name", "prompts"},
    {"resources/list", "resources", "uri", "resources"},
    {"resources/templates/list", "resourceTemplates", "uriTemplate", "resources"},
}};
constexpr size_t maxCompletions = 100;

std::optional<Json> variablesIn(const std::string &uri, const std::string &pattern)
{
    static const QRegularExpression variable(R"(\\\{(\w+)\\\})");
    const QRegularExpression expression(QRegularExpression::anchoredPattern(
        QRegularExpression::escape(qs(pattern)).replace(variable, R"((?<\1>[^/?#]+))")));
    const QRegularExpressionMatch match = expression.match(qs(uri));
    if (!match.hasMatch())
        return std::nullopt;
    Json values = Json::object();
    for (const QString &name : expression.namedCaptureGroups().mid(1))
        values[name.toStdString()] = QUrl::fromPercentEncoding(match.captured(name).toUtf8()).toStdString();
    return values;
}

RpcError notOffered(const std::string &name)
{
    return {RpcError::InvalidParams, Error("there is no \"%1\"", name)};
}

} // namespace

Offers::Offers()
{
    for (const KindNames &kind : kinds)
        m_registries.emplace_back(fill("MCP %1 entry", kind.listKey), [this, &kind] {
            announce(fill("notifications/%1/list_changed", kind.family));
        });
}

Effect Offers::add(const Context &ctx, McpOffer offer)
{
    const auto kind = size_t(offer.kind);
    std::string name = mcp::textAt(offer.definition, {kinds.at(kind).identity});
    if (name.empty())
        throw Error(Tr::tr("the definition has no %1"), kinds.at(kind).identity);
    return m_registries[kind].add(ctx, std::move(name), std::move(offer));
}

std::optional<Json> Offers::list(std::string_view method, const ScopePtr &scope) const
{
    const auto *kind = std::ranges::find(kinds, method, &KindNames::listMethod);
    if (kind == kinds.end())
        return std::nullopt;
    Json definitions = Json::array();
    for (const EntryPtr &entry : m_registries[size_t(kind - kinds.begin())].list(scope))
        definitions.push_back(entry->value.definition);
    return Json{{kind->listKey, std::move(definitions)}};
}

std::optional<Offers::Match> Offers::find(std::string_view method, const Json &params,
                                          const ScopePtr &scope) const
{
    using enum McpOffer::Kind;
    if (method == "resources/read")
        return findResource(params, scope);
    if (method != "tools/call" && method != "prompts/get")
        return std::nullopt;
    const std::string name = mcp::textAt(params, {"name"});
    const EntryPtr entry = registryOf(method == "tools/call" ? Tool : Prompt).find(name, scope);
    if (!entry)
        throw notOffered(name);
    const Json &arguments = mcp::at(params, {"arguments"});
    if (!arguments.is_null() && !arguments.is_object())
        throw RpcError(RpcError::InvalidParams, Error("arguments must be an object"));
    return Match{entry, arguments.is_null() ? Json::object() : arguments};
}

Offers::Match Offers::findResource(const Json &params, const ScopePtr &scope) const
{
    const std::string uri = mcp::textAt(params, {"uri"});
    if (const EntryPtr entry = registryOf(McpOffer::Kind::Resource).find(uri, scope))
        return {entry, Json::object()};
    for (const EntryPtr &entry : registryOf(McpOffer::Kind::ResourceTemplate).list(scope)) {
        if (auto variables = variablesIn(uri, entry->name))
            return {entry, std::move(*variables)};
    }
    throw RpcError(mcp::isModernRequest(params) ? int(RpcError::InvalidParams) : mcp::LegacyResourceNotFound,
                   notOffered(uri), {{"uri", uri}});
}

Json Offers::complete(const Json &params, const ScopePtr &scope) const
{
    using enum McpOffer::Kind;
    const bool isPrompt = mcp::textAt(params, {"ref", "type"}) == "ref/prompt";
    const std::string name = mcp::textAt(params, {"ref", isPrompt ? "name" : "uri"});
    const EntryPtr entry = registryOf(isPrompt ? Prompt : ResourceTemplate).find(name, scope);
    if (!entry)
        throw notOffered(name);
    std::vector<std::string> values;
    if (entry->value.complete)
        values = entry->value.complete(mcp::textAt(params, {"argument", "name"}),
                                       mcp::textAt(params, {"argument", "value"}));
    const size_t total = values.size();
    values.resize(std::min(total, maxCompletions));
    return {{"completion", {{"values", values}, {"total", total}, {"hasMore", total > values.size()}}}};
}

std::shared_ptr<void> Offers::listen(Listener listener)
{
    std::erase_if(m_listeners, [](const auto &weak) { return weak.expired(); });
    auto held = std::make_shared<Listener>(std::move(listener));
    m_listeners.push_back(held);
    return held;
}

void Offers::announce(const std::string &method, const std::string &uri)
{
    for (const auto &weak : std::vector(m_listeners)) {
        if (const auto listener = weak.lock())
            (*listener)(method, uri);
    }
}

} // namespace graft
