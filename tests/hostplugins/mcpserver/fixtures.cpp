#include "host/mcpendpoint.h"
#include "kernel/plugin.h"

// What the server scenarios of MCP's conformance suite call, by the names that it gives them.
namespace graft {
namespace {

using enum McpOffer::Kind;
using Handler = std::function<Task<Json>(McpRequestPtr, Stop)>;

const std::string pixel =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const std::string silence = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=";

Json text(const std::string &words)
{
    return {{"type", "text"}, {"text", words}};
}

Json image()
{
    return {{"type", "image"}, {"data", pixel}, {"mimeType", "image/png"}};
}

Json embedded(const Json &uri)
{
    return {{"type", "resource"},
            {"resource", {{"uri", uri}, {"mimeType", "text/plain"}, {"text", "Embedded"}}}};
}

Json content(const std::vector<Json> &blocks)
{
    return {{"content", blocks}};
}

Json messages(const std::vector<Json> &blocks)
{
    Json list = Json::array();
    for (const Json &block : blocks)
        list.push_back({{"role", "user"}, {"content", block}});
    return {{"messages", list}};
}

Handler giving(const Json &result)
{
    return [result](const McpRequestPtr &, const Stop &) { return ready(result); };
}

Json form(const char *properties = R"({"name": {"type": "string"}})")
{
    const Json schema{{"type", "object"}, {"properties", parseJson(properties)}};
    return {{"method", "elicitation/create"},
            {"params", {{"message", "Fill this in"}, {"requestedSchema", schema}}}};
}

Json sampling()
{
    Json params = messages({text("Say something")});
    params["maxTokens"] = 100;
    return {{"method", "sampling/createMessage"}, {"params", params}};
}

Json roots()
{
    return {{"method", "roots/list"}, {"params", Json::object()}};
}

Task<Json> askInRounds(std::vector<Json> rounds, McpRequestPtr request, Stop stop)
{
    Json answers;
    for (const Json &questions : rounds)
        answers.update(co_await request->ask(questions, stop));
    co_return content({text("state-ok " + dumpJson(answers))});
}

Handler asking(std::vector<Json> rounds)
{
    return std::bind_front(askInRounds, std::move(rounds));
}

Handler askingFor(const char *key, const Json &question)
{
    return asking(std::vector<Json>(1, Json{{key, question}}));
}

Task<Json> askWhatIsOffered(McpRequestPtr request, Stop stop)
{
    const Json questions{{"one", request->canAsk("elicitation/create") ? form() : sampling()}};
    co_return content({text(dumpJson(co_await request->ask(questions, stop)))});
}

Task<Json> report(McpRequestPtr request, Stop stop)
{
    for (const int done : {0, 50, 100}) {
        request->progress(done, 100, "");
        request->log("info", done);
        co_await sleep(Milliseconds(50), stop);
    }
    co_return content({text("Reported")});
}

McpOffer named(McpOffer::Kind kind, const std::string &name, Handler handler)
{
    Json definition{{"name", name}, {"description", "A fixture"}};
    if (kind == Tool)
        definition["inputSchema"] = {{"type", "object"}};
    else if (kind != Prompt)
        definition[kind == Resource ? "uri" : "uriTemplate"] = name;
    return {kind, definition, std::move(handler)};
}

void addTools(const Context &ctx, McpEndpoint &endpoint)
{
    const auto changing = [ctx, &endpoint](McpOffer::Kind kind) -> Handler {
        return [=, &endpoint](const McpRequestPtr &, const Stop &) {
            endpoint.add(ctx, named(kind, "passing", {})).dispose();
            endpoint.resourceChanged("test://watched-resource");
            return ready(content({text("Changed")}));
        };
    };
    const std::map<std::string, Handler> tools{
        {"simple_text", giving(content({text("Simple")}))},
        {"image_content", giving(content({image()}))},
        {"audio_content",
         giving(content({{{"type", "audio"}, {"data", silence}, {"mimeType", "audio/wav"}}}))},
        {"embedded_resource", giving(content({embedded("test://embedded")}))},
        {"multiple_content_types", giving(content({text("Mixed"), image(), embedded("test://mixed")}))},
        {"error_handling",
         [](const McpRequestPtr &, const Stop &) -> Task<Json> { throw Error("It fails"); }},
        {"tool_with_logging", report},
        {"tool_with_progress", report},
        {"logging_tool", report},
        {"trigger_tool_change", changing(Tool)},
        {"trigger_prompt_change", changing(Prompt)},
        {"sampling", askingFor("one", sampling())},
        {"missing_capability", askingFor("one", sampling())},
        {"elicitation",
         askingFor("one", form(R"({"username": {"type": "string"}, "email": {"type": "string"}})"))},
        {"streaming_elicitation", askingFor("one", form())},
        {"elicitation_sep1034_defaults", askingFor("one", form(R"({
            "name": {"type": "string", "default": "John Doe"},
            "age": {"type": "integer", "default": 30},
            "score": {"type": "number", "default": 95.5},
            "status": {"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
            "verified": {"type": "boolean", "default": true}})"))},
        {"elicitation_sep1330_enums", askingFor("one", form(R"({
            "untitledSingle": {"type": "string", "enum": ["option1", "option2"]},
            "titledSingle": {"type": "string", "oneOf": [{"const": "value1", "title": "One"}]},
            "legacyEnum": {"type": "string", "enum": ["opt1"], "enumNames": ["One"]},
            "untitledMulti": {"type": "array", "items": {"type": "string", "enum": ["option1", "option2"]}},
            "titledMulti": {"type": "array", "items": {"anyOf": [
                {"const": "value1", "title": "One"}, {"const": "value2", "title": "Two"}]}}})"))},
        {"input_required_result_elicitation", askingFor("user_name", form())},
        {"input_required_result_sampling", askingFor("one", sampling())},
        {"input_required_result_list_roots", askingFor("one", roots())},
        {"input_required_result_request_state", askingFor("one", form())},
        {"input_required_result_tampered_state", askingFor("one", form())},
        {"input_required_result_multiple_inputs",
         asking(std::vector<Json>(1, Json{{"one", form()}, {"two", sampling()}, {"three", roots()}}))},
        {"input_required_result_multi_round", asking({Json{{"one", form()}}, Json{{"two", form()}}})},
        {"input_required_result_capabilities", askWhatIsOffered},
    };
    for (const auto &[name, handler] : tools)
        endpoint.add(ctx, named(Tool, "test_" + name, handler));
}

void addPrompts(const Context &ctx, McpEndpoint &endpoint)
{
    endpoint.add(ctx, named(Prompt, "test_simple_prompt", giving(messages({text("Simple")}))));
    endpoint.add(ctx, named(Prompt, "test_prompt_with_image", giving(messages({image(), text("Look")}))));
    endpoint.add(ctx,
                 named(Prompt, "test_prompt_with_embedded_resource", [](const McpRequestPtr &request, auto) {
                     return ready(messages({embedded(request->arguments().at("resourceUri"))}));
                 }));
    endpoint.add(ctx, named(Prompt, "test_input_required_result_prompt",
                            [](McpRequestPtr request, Stop stop) -> Task<Json> {
                                const Json questions{{"one", form()}};
                                co_return messages({text(dumpJson(co_await request->ask(questions, stop)))});
                            }));
    McpOffer echo = named(Prompt, "test_prompt_with_arguments", [](const McpRequestPtr &request, auto) {
        return ready(messages({text(dumpJson(request->arguments()))}));
    });
    echo.complete = [](const std::string &argument, const std::string &typed) {
        return std::vector{typed + argument};
    };
    endpoint.add(ctx, echo);
}

void addResources(const Context &ctx, McpEndpoint &endpoint)
{
    const auto reading = [](const char *key, const char *type) -> Handler {
        return [=](const McpRequestPtr &request, const Stop &) {
            const std::string body = key == std::string_view("blob") ? pixel : dumpJson(request->arguments());
            const Json item{{"uri", request->params().at("uri")}, {"mimeType", type}, {key, body}};
            return ready(Json{{"contents", Json::array({item})}});
        };
    };
    endpoint.add(ctx, named(Resource, "test://static-text", reading("text", "text/plain")));
    endpoint.add(ctx, named(Resource, "test://watched-resource", reading("text", "text/plain")));
    endpoint.add(ctx, named(Resource, "test://static-binary", reading("blob", "image/png")));
    endpoint.add(ctx,
                 named(ResourceTemplate, "test://template/{id}/data", reading("text", "application/json")));
}

void apply(const Context &ctx, McpEndpoint &endpoint)
{
    addTools(ctx, endpoint);
    addPrompts(ctx, endpoint);
    addResources(ctx, endpoint);
}

GRAFT_PLUGIN("mcp-fixtures", apply)

} // namespace
} // namespace graft
