#include "api/elicitation.h"

#include "api/schema.h"
#include "host/mcp.h"
#include "host/waiting.h"
#include "mcp/protocol.h"
#include "remote/remote.h"

#include <QUrl>

// Holds the servers' questions until a window answers, so one may attach, or attach again, at any time.
namespace graft {
namespace {

constexpr size_t maxOpenPerServer = 10;
constexpr size_t maxRequestBytes = 128 << 10;
constexpr size_t maxFields = 100;
constexpr size_t maxChoices = 500;

Json fieldOf(const Json &given)
{
    Json field = Json::object();
    for (const char *keyword :
         {"type", "title", "description", "default", "format", "pattern", "minLength", "maxLength", "minimum",
          "maximum", "enum", "enumNames", "oneOf", "items", "minItems", "maxItems"}) {
        if (given.contains(keyword))
            field[keyword] = given[keyword];
    }
    const bool isList = schema::typeOf(field) == "array";
    if (schema::optionsOf(isList ? valueAt(field, {"items"}) : field).size() > maxChoices)
        throw Error("a field has more than %1 choices", maxChoices);
    if (isList)
        field["uniqueItems"] = true;
    return field;
}

// JSON keeps no order of properties, so the required ones come first.
Json formOf(const Json &requested)
{
    Json form{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
    const std::vector<schema::Property> properties = schema::propertiesOf(requested);
    if (properties.size() > maxFields)
        throw Error("the form has more than %1 fields", maxFields);
    for (const schema::Property &property : properties)
        form["properties"][property.key] = fieldOf(property.schema);
    for (const Json &key : valueAt(requested, {"required"})) {
        if (key.is_string() && form["properties"].contains(key.get<std::string>()))
            form["required"].push_back(key);
    }
    form["propertyOrder"] = Json(valueAt(form, {"required"}));
    return form;
}

// These errors are for the server.
api::Elicitation requestOf(const McpServer &server, const Json &params)
{
    if (dumpJson(params).size() > maxRequestBytes)
        throw Error("the request is over %1 bytes", maxRequestBytes);
    api::Elicitation request{api::newId(), server.name(), {}, mcp::textAt(params, {"message"})};
    const std::string mode = mcp::textAt(params, {"mode"});
    if (mode == "url") {
        const QUrl url(qs(mcp::textAt(params, {"url"})));
        if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
            throw Error("only http and https addresses are opened");
        request.url = url.toEncoded().toStdString();
    } else if (mode.empty() || mode == "form") {
        request.schema = formOf(mcp::at(params, {"requestedSchema"}));
    } else {
        throw Error("the mode is not known");
    }
    return request;
}

class Elicitations
{
public:
    explicit Elicitations(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Task<std::optional<Json>> ask(McpServerPtr server, Json params, McpCaller caller, Stop stop)
    {
        Open asked;
        try {
            asked.request = requestOf(*server, params);
            if (std::ranges::count(list(), server->name(), &api::Elicitation::server)
                >= int(maxOpenPerServer))
                throw Error("%1 requests are open already", maxOpenPerServer);
        } catch (const Error &error) {
            throw RpcError(RpcError::InvalidParams, error);
        }
        for (AgentPtr agent = caller.agent; agent; agent = agent->parent()) {
            asked.request.sessionIds.push_back(agent->id());
            m_ctx.emit<WaitingBegan>(agent->session().info(),
                                     fill("%1: %2", server->name(), asked.request.message));
        }
        const auto place = m_open.insert(m_open.end(), asked);
        const auto close = qScopeGuard([&] {
            m_open.erase(place);
            m_changed.notifyAll();
            for (const std::string &id : asked.request.sessionIds)
                m_ctx.emit<WaitingEnded>(id);
        });
        m_changed.notifyAll();
        co_return std::make_optional(co_await asked.result.wait(stop));
    }

    void answer(const api::ElicitationAnswer &answer) const
    {
        const auto open =
            std::ranges::find_if(m_open, [&](const Open &one) { return one.request.id == answer.id; });
        if (open == m_open.end() || open->result.isSettled())
            throw Error(Tr::tr("The server no longer waits for this answer."));
        Json result{{"action", toJson(answer.action)}};
        if (answer.action == api::ElicitationAction::Accept && !open->request.url) {
            result["content"] = schema::withDefaults(open->request.schema, {});
            result["content"].update(answer.content.is_null() ? Json::object() : answer.content);
            if (const std::string fault = schema::faultOf(open->request.schema, result["content"]);
                !fault.empty())
                throw Error("%1", fault);
        }
        open->result.resolve(std::move(result));
    }

    void cancelFor(const AgentPtr &agent) const
    {
        for (const Open &open : m_open) {
            if (std::ranges::count(open.request.sessionIds, agent->id()) > 0)
                open.result.resolve({{"action", "cancel"}});
        }
    }

    std::vector<api::Elicitation> list() const
    {
        std::vector<api::Elicitation> requests;
        std::ranges::transform(m_open, std::back_inserter(requests), &Open::request);
        return requests;
    }
    const Condition &changed() const { return m_changed; }

private:
    struct Open
    {
        api::Elicitation request;
        Promise<Json> result;
    };

    Context m_ctx;
    std::list<Open> m_open;
    Condition m_changed;
};

void apply(Context ctx, Mcp &mcp, Remote &remote)
{
    auto &elicitations = ctx.make<Elicitations>(ctx);
    mcp.addCapabilities(ctx, {{"elicitation", {{"form", Json::object()}, {"url", Json::object()}}}});
    ctx.on<McpElicit>(std::bind_front(&Elicitations::ask, &elicitations));
    ctx.on<AgentCancelled>(std::bind_front(&Elicitations::cancelFor, &elicitations));
    remote.serveValue<api::WatchElicitations>(ctx, elicitations.changed(),
                                              [&] { return elicitations.list(); });
    remote.handle<api::AnswerElicitation>(ctx, std::bind_front(&Elicitations::answer, &elicitations));
}

GRAFT_PLUGIN("mcp-elicitation", apply)

} // namespace
} // namespace graft
