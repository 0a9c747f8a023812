#include "host/llm/wire.h"

namespace graft {
namespace {

Json::object_t propertiesOf(JsonView schema)
{
    const JsonView properties = schema["properties"];
    return properties.isObject() ? parseJson(properties.dump()).get<Json::object_t>() : Json::object_t();
}

// What a reference to a place in the schema leads to; otherwise the part itself.
JsonView targetOf(JsonView part, JsonView schema)
{
    const QStringList steps = qs(part["$ref"].text()).split('/');
    if (steps.front() != u"#")
        return part;
    for (const QString &step : steps.mid(1))
        schema = schema[step.toStdString()];
    return schema;
}

// Providers refuse the whole request unless a schema's top is a plain object with properties. The tool still
// checks its arguments against the original.
std::string plainObjectSchema(JsonView schema)
{
    constexpr auto refused = std::to_array({"anyOf", "oneOf", "allOf", "not", "enum"});
    if (schema["type"].text() == "object" && schema["properties"].isObject()
        && std::ranges::none_of(refused, [&](const char *keyword) { return bool(schema[keyword]); }))
        return schema.dump();
    Json plain = schema.isObject() ? parseJson(schema.dump()) : Json::object();
    Json properties = Json::object();
    std::set<std::string> required;
    const auto require = [&](JsonView part) {
        for (const JsonView &name : part["required"].items())
            required.emplace(name.text());
    };
    require(schema);
    std::set<std::string_view> followed;
    for (const char *keyword : refused) {
        for (const JsonView &written : schema[keyword].items()) {
            // Once each, or a short schema could make a vast one.
            if (written["$ref"] && !followed.insert(written["$ref"].text()).second)
                continue;
            const JsonView part = targetOf(written, schema);
            for (const auto &[name, choice] : propertiesOf(part))
                properties[name]["anyOf"].push_back(choice);
            if (std::string_view(keyword) == "allOf")
                require(part);
        }
        plain.erase(keyword);
    }
    if (!required.empty())
        plain["required"] = required;
    properties.update(propertiesOf(schema));
    plain["type"] = "object";
    plain["properties"] = std::move(properties);
    return dumpJson(plain);
}

} // namespace

size_t previousLength(std::span<const EncodedMessage> messages)
{
    const auto lastReply =
        std::ranges::find(messages.rbegin(), messages.rend(), api::Role::Assistant, &EncodedMessage::role);
    return size_t(messages.rend()
                  - std::ranges::find(lastReply, messages.rend(), api::Role::User, &EncodedMessage::role));
}

std::string jsonText(std::string_view text)
{
    return dumpJson(std::string(text));
}

void appendItem(std::string &list, std::string_view item)
{
    if (!item.empty() && !list.empty() && list.back() != '[')
        list += ',';
    list += item;
}

std::string dataUrlOf(const api::ImageBlock &image)
{
    return fill("data:%1;base64,%2", image.mediaType, image.data);
}

std::string encodeTools(const std::vector<api::ToolSchema> &tools, std::string_view pattern)
{
    JsonParser parser;
    std::string list;
    for (const api::ToolSchema &tool : tools) {
        appendItem(list, fill(pattern, jsonText(tool.name), jsonText(tool.description),
                              plainObjectSchema(parser.parseLeniently(tool.parameters))));
    }
    return list.empty() ? "" : fill(R"("tools":[%1],)", list);
}

api::TokenUsage usageWithin(JsonView prompt, JsonView cacheRead, JsonView cacheWrite, JsonView output,
                            JsonView reasoning)
{
    const auto tokens = [](JsonView value) { return value.count().value_or(0); };
    const int64_t fresh = std::max<int64_t>(0, tokens(prompt) - tokens(cacheRead) - tokens(cacheWrite));
    return {fresh, tokens(output), tokens(cacheRead), tokens(cacheWrite), tokens(reasoning)};
}

LlmError endedEarly(std::string_view reason)
{
    return LlmError({fill(Tr::tr("the server ended the reply early (%1)"), firstBytes(reason, 100)),
                     api::FailureCode::Server});
}

LlmError windowFilled()
{
    return LlmError({fill(Tr::tr("the reply filled the context window")), api::FailureCode::ContextOverflow});
}

LlmError refusal(std::string_view reason)
{
    return LlmError({fill(Tr::tr("the reply was refused (%1); reword the message or choose another model"),
                          firstBytes(reason, 400)),
                     api::FailureCode::InvalidRequest});
}

} // namespace graft
