#include "argumentchecker.h"

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace graft {

namespace {

// With these, a plugin's schema could make the validator recurse or backtrack without end.
bool hasUnboundedKeyword(const Json &schema)
{
    const auto hasText = [&](const char *keyword) {
        return schema.contains(keyword) && schema[keyword].is_string();
    };
    return schema.is_structured()
           && (hasText("pattern") || hasText("$ref") || schema.contains("patternProperties")
               || std::any_of(schema.begin(), schema.end(), hasUnboundedKeyword));
}

// What is left out, the tool checks for itself.
Json boundedSchema(Json schema)
{
    if (!hasUnboundedKeyword(schema))
        return schema;
    Json bounded{{"required", schema.value("required", Json::array())}, {"properties", Json::object()}};
    for (const auto &[name, property] : schema["properties"].items()) {
        if (!hasUnboundedKeyword(property))
            bounded["properties"][name] = property;
    }
    return bounded;
}

// The validator knows draft 7, and takes `format` for a check: of null too, with a recursive expression.
void fitToValidator(Json &schema)
{
    if (!schema.is_structured())
        return;
    if (schema.contains("format") && schema["format"].is_string())
        schema.erase("format");
    if (schema.contains("prefixItems") && schema["prefixItems"].is_array()) {
        schema["additionalItems"] = schema.value("items", Json(true));
        schema["items"] = std::exchange(schema["prefixItems"], {});
    }
    for (auto &[keyword, part] : schema.items()) {
        if (keyword != "enum" && keyword != "const")
            fitToValidator(part);
    }
}

} // namespace

Json ArgumentChecker::check(std::string_view text) const
{
    Json arguments = Json::object();
    try {
        if (!trimmed(text).empty())
            arguments = parseJson(text);
    } catch (const Error &error) {
        throw Error(
            "The call was not run: its arguments are not valid JSON, perhaps because they were cut off (%1). "
            "Send it again whole, or in smaller pieces.",
            error.what());
    }
    if (!arguments.is_object())
        throw Error("The call was not run: its arguments must be a JSON object.");
    if (faultsOf(arguments).empty())
        return arguments;

    // Many models write null for an optional argument that they mean to leave out.
    std::erase_if(arguments.get_ref<Json::object_t &>(),
                  [](const auto &entry) { return entry.second.is_null(); });
    if (const std::string faults = faultsOf(arguments); !faults.empty())
        throw Error("The call was not run: its arguments do not fit the tool's schema.\n%1", faults);
    return arguments;
}

std::string ArgumentChecker::faultsOf(const Json &arguments) const
{
    using Adapter = valijson::adapters::NlohmannJsonAdapter;
    if (!m_schema) {
        Json document = boundedSchema(parseJson(m_text));
        fitToValidator(document);
        auto schema = std::make_shared<valijson::Schema>();
        valijson::SchemaParser().populateSchema(Adapter(document), *schema);
        m_schema = std::move(schema);
    }
    valijson::ValidationResults results;
    if (valijson::Validator().validate(*m_schema, Adapter(arguments), &results))
        return {};

    constexpr size_t mostFaults = 8;
    std::vector<std::string> faults;
    for (const auto &fault : results) {
        // Each fault is followed by such a line for every level that contains it.
        if (faults.size() < mostFaults
            && (faults.empty() || !fault.description.starts_with("Failed to validate")))
            faults.push_back(fill("arguments%1: %2",
                                  join({fault.context.begin() + 1, fault.context.end()}, ""),
                                  fault.description));
    }
    return join(faults, "\n");
}

} // namespace graft
