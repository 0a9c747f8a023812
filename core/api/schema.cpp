#include "api/schema.h"

namespace graft::schema {
namespace {

void collectSecrets(const Json &schema, JsonPath &path, std::vector<JsonPath> &found)
{
    if (!path.empty() && isSecret(schema))
        return found.push_back(path);
    for (const Property &property : propertiesOf(schema)) {
        path.push_back(property.key);
        collectSecrets(property.schema, path, found);
        path.pop_back();
    }
}

bool holdsSecret(const Json &schema)
{
    return schema.is_object() && (isSecret(schema) || !secretsOf(schema).empty());
}

} // namespace

Json object(const Text &title, const Text &description, const std::vector<Property> &properties)
{
    Json schema{{"type", "object"}, {"title", title.value}, {"description", description.value}};
    for (const Property &property : properties) {
        Json &own = schema["properties"][property.key] = property.schema;
        own["title"] = property.title.value;
        own["description"] = property.description.value;
        schema["propertyOrder"].push_back(property.key);
    }
    return schema;
}

Json flag(bool byDefault)
{
    return {{"type", "boolean"}, {"default", byDefault}};
}

Json integer(std::optional<int64_t> byDefault, int64_t least, int64_t most)
{
    return {{"type", "integer"}, {"default", toJson(byDefault)}, {"minimum", least}, {"maximum", most}};
}

Json number(std::optional<double> byDefault, double least, double most)
{
    return {{"type", "number"}, {"default", toJson(byDefault)}, {"minimum", least}, {"maximum", most}};
}

Json text(const std::string &byDefault)
{
    return {{"type", "string"}, {"default", byDefault.empty() ? Json() : Json(byDefault)}};
}

Json multilineText(const std::string &byDefault)
{
    Json schema = text(byDefault);
    schema["format"] = "textarea";
    return schema;
}

Json secret()
{
    return {{"type", "string"}, {"writeOnly", true}};
}

Json choice(const Json &byDefault, const std::vector<Option> &options)
{
    Json schema{{"default", byDefault}};
    for (const Option &option : options)
        schema["oneOf"].push_back({{"const", option.value}, {"title", option.title.value}});
    return schema;
}

Json list(Json items)
{
    return {{"type", "array"}, {"items", std::move(items)}};
}

Json map(Json values)
{
    return {{"type", "object"}, {"additionalProperties", std::move(values)}};
}

std::string wordOf(const Json &schema, const std::string &keyword)
{
    const Json &word = valueAt(schema, {keyword});
    return word.is_string() ? word.get<std::string>() : "";
}

std::string typeOf(const Json &schema)
{
    std::vector<std::string> types;
    for (const Json &type : valueAt(schema, {"type"})) {
        if (type.is_string() && type != "null")
            types.push_back(type.get<std::string>());
    }
    if (types.empty() && schema.contains("properties"))
        return "object";
    return types.size() == 1 ? types.front() : "";
}

std::vector<Property> propertiesOf(const Json &schema)
{
    const Json &all = valueAt(schema, {"properties"});
    if (!all.is_object())
        return {};
    std::vector<Property> properties;
    std::set<std::string> seen;
    const auto add = [&](const std::string &key) {
        if (!all.contains(key) || !seen.insert(key).second)
            return;
        const std::string title = wordOf(all[key], "title");
        properties.push_back({key, title.empty() ? key : title, wordOf(all[key], "description"), all[key]});
    };
    for (const Json &key : valueAt(schema, {"propertyOrder"})) {
        if (key.is_string())
            add(key.get<std::string>());
    }
    for (const auto &[key, own] : all.get_ref<const Json::object_t &>())
        add(key);
    return properties;
}

std::vector<Option> optionsOf(const Json &schema)
{
    std::vector<Option> options;
    const auto add = [&](const Json &value, const Json &title) {
        const Json &shown = title.is_string() ? title : value;
        options.push_back({value, shown.is_string() ? shown.get<std::string>() : dumpJson(shown)});
    };
    if (schema.contains("const"))
        add(schema["const"], valueAt(schema, {"title"}));
    const Json &names = valueAt(schema, {"enumNames"});
    for (const Json &value : valueAt(schema, {"enum"}))
        add(value, names.is_array() && options.size() < names.size() ? names[options.size()] : Json());
    for (const char *keyword : {"oneOf", "anyOf"}) {
        for (const Json &branch : options.empty() ? valueAt(schema, {keyword}) : Json()) {
            if (!branch.contains("const"))
                return {};
            add(branch["const"], valueAt(branch, {"title"}));
        }
    }
    return options;
}

bool isSecret(const Json &schema)
{
    return valueAt(schema, {"writeOnly"}) == true || wordOf(schema, "format") == "password"
           || holdsSecret(valueAt(schema, {"items"}))
           || holdsSecret(valueAt(schema, {"additionalProperties"}))
           || std::ranges::any_of(std::array{"items", "oneOf", "anyOf", "allOf"}, [&](const char *keyword) {
                  const Json &branches = valueAt(schema, {keyword});
                  return branches.is_array() && std::ranges::any_of(branches, holdsSecret);
              });
}

std::vector<JsonPath> secretsOf(const Json &schema)
{
    JsonPath path;
    std::vector<JsonPath> found;
    collectSecrets(schema, path, found);
    return found;
}

const Json &at(const Json &schema, const JsonPath &path)
{
    const Json *place = &schema;
    for (const std::string &key : path) {
        const bool isWhole = place != &schema && isSecret(*place);
        place = &valueAt(*place, {"properties", key});
        if (isWhole || place->is_null())
            throw Error(Tr::tr("There is no setting called %1."), join(path, "."));
    }
    return *place;
}

Json withDefaults(const Json &schema, const Json &value)
{
    const Json &byDefault = valueAt(schema, {"default"});
    const std::vector<Property> properties = propertiesOf(schema);
    if (properties.empty())
        return !value.is_null() && faultOf(schema, value).empty() ? value : byDefault;
    Json whole = byDefault.is_object() ? byDefault : Json::object();
    if (value.is_object())
        whole.update(value, true);
    for (const Property &property : properties)
        setValueAt(whole, {property.key}, withDefaults(property.schema, valueAt(whole, {property.key})));
    return whole;
}

} // namespace graft::schema
