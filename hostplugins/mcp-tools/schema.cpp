#include "schema.h"

#include "api/schema.h"
#include "mcp/protocol.h"

#include <QUrl>

namespace graft::mcp {
namespace {

constexpr int maxDepth = 24;
constexpr int maxNodes = 2000;
constexpr size_t maxSpentBytes = 1 << 20;

bool isTypeName(const Json &type)
{
    static const Json names{"string", "number", "integer", "boolean", "object", "array", "null"};
    return std::find(names.begin(), names.end(), type) != names.end();
}

Json distinct(Json values)
{
    Json kept = Json::array();
    std::set<std::string> seen;
    for (Json &value : values) {
        if (seen.insert(dumpJson(value)).second)
            kept.push_back(std::move(value));
    }
    return kept;
}

// Moves those of the keywords that it has into a schema of their own.
Json extract(Json &schema, std::initializer_list<const char *> keywords)
{
    Json part = Json::object();
    for (const char *keyword : keywords)
        part.get_ref<Json::object_t &>().insert(schema.get_ref<Json::object_t &>().extract(keyword));
    return part;
}

// The first to say a thing is believed, which admits at least what both together would.
void absorb(Json &schema, const Json &part)
{
    for (const auto &[keyword, value] : part.get_ref<const Json::object_t &>()) {
        if (!schema.contains(keyword))
            schema[keyword] = value;
        else if (keyword == "properties")
            schema[keyword].insert(value.begin(), value.end());
        else if (keyword == "required" || keyword == "propertyOrder")
            schema[keyword].insert(schema[keyword].end(), value.begin(), value.end());
    }
}

// Providers want an object's properties and an array's items, and no requirement of an unknown property.
void complete(Json &schema)
{
    const Json type = at(schema, {"type"});
    if (type != "object") {
        for (const char *keyword : {"properties", "required", "additionalProperties"})
            schema.erase(keyword);
    } else if (!schema.contains("properties")) {
        schema["properties"] = Json::object();
    }
    if (type != "array")
        schema.erase("items");
    else if (!schema.contains("items"))
        schema["items"] = Json::object();

    Json required = Json::array();
    for (const Json &name : distinct(at(schema, {"required"}))) {
        if (name.is_string() && schema["properties"].contains(name.get_ref<const std::string &>()))
            required.push_back(name);
    }
    schema.erase("required");
    if (!required.empty())
        schema["required"] = std::move(required);
}

class Simplifier
{
public:
    explicit Simplifier(const Json &root)
        : m_root(root)
    {}

    Json wholeSchema()
    {
        Json whole = flatten(m_root, 0);
        // Alternatives may not stand at the top, so there each of their properties is optional.
        Json choices = Json::object();
        for (const Json &choice : at(whole, {"anyOf"})) {
            for (const auto &property : at(choice, {"properties"}).items())
                choices[property.key()].push_back(property.value());
        }
        Json schema = extractOfObject(whole);
        schema["type"] = "object";
        for (const auto &property : choices.items())
            absorb(schema, {{"properties", {{property.key(), anyOf(distinct(property.value()))}}}});
        complete(schema);
        return schema;
    }

private:
    static Json extractOfObject(Json &schema)
    {
        return extract(schema, {"properties", "propertyOrder", "required", "additionalProperties"});
    }

    static Json anyOf(Json choices)
    {
        return choices.size() == 1 ? std::move(choices[0]) : Json{{"anyOf", std::move(choices)}};
    }

    Json simplify(const Json &original, int depth)
    {
        Json schema = flatten(original, depth);
        if (!schema.contains("type") && schema.contains("properties"))
            schema["type"] = "object";
        Json choices = std::move(extract(schema, {"anyOf"})["anyOf"]);
        // Some providers take no list of types, and no type beside alternatives.
        const bool hasManyTypes = at(schema, {"type"}).is_array();
        if (!hasManyTypes && (choices.empty() || schema.contains("properties"))) {
            complete(schema);
            return schema;
        }
        const Json notes = extract(schema, {"description", "default"});
        Json result = anyOf(hasManyTypes ? choiceForEachType(std::move(schema)) : std::move(choices));
        result.update(notes);
        return result;
    }

    Json choiceForEachType(Json schema)
    {
        const Json types = distinct(extract(schema, {"type"}).at("type"));
        Json own;
        own["object"] = extractOfObject(schema);
        own["array"] = extract(schema, {"items"});
        m_spentBytes += types.size() * dumpJson(schema).size();
        Json choices = Json::array();
        for (const Json &type : types) {
            Json choice = std::move(own[type.get<std::string>()]);
            if (type != "null")
                choice.update(schema);
            choice["type"] = type;
            complete(choice);
            choices.push_back(std::move(choice));
        }
        return choices;
    }

    // One schema for a node, what it refers to and what it must be all of.
    Json flatten(const Json &original, int depth)
    {
        if (!original.is_object() || depth > maxDepth || ++m_nodes > maxNodes || m_spentBytes > maxSpentBytes)
            return Json::object();
        Json schema = plainKeywords(original);
        m_spentBytes += dumpJson(schema).size();
        addParts(schema, original, depth + 1);
        if (const Json *target = targetOf(original)) {
            // All of it is read again for each reference, however little of it is kept.
            m_spentBytes += dumpJson(*target).size();
            m_path.push_back(target);
            absorb(schema, flatten(*target, depth + 1));
            m_path.pop_back();
        }
        if (const Json &parts = at(original, {"allOf"}); parts.is_array()) {
            for (const Json &part : parts)
                absorb(schema, flatten(part, depth + 1));
        }
        return schema;
    }

    static Json plainKeywords(const Json &original)
    {
        Json schema = Json::object();
        const auto keep = [&](std::initializer_list<const char *> keywords,
                              bool (Json::*isFit)() const noexcept) {
            for (const char *keyword : keywords) {
                if (const Json &value = at(original, {keyword}); (value.*isFit)() && !value.empty())
                    schema[keyword] = value;
            }
        };
        keep({"minimum", "maximum"}, &Json::is_number);
        keep({"minLength", "maxLength", "minItems", "maxItems"}, &Json::is_number_unsigned);
        keep({"enum", "required", "propertyOrder"}, &Json::is_array);
        keep({"default"}, &Json::is_primitive);
        if (original.contains("const"))
            schema["enum"] = Json::array({original["const"]});
        if (Json type = at(original, {"type"}); !type.empty() && std::ranges::all_of(type, isTypeName)) {
            if (type.is_string() && at(original, {"nullable"}) == true)
                type = Json::array({type, "null"});
            if (!type.is_object())
                schema["type"] = std::move(type);
        }
        // Each provider knows other formats and another dialect of patterns, but any model can read them.
        std::string description = textAt(original, {"description"});
        for (const std::string_view keyword : {"format", "pattern"}) {
            if (const std::string value = textAt(original, {keyword}); !value.empty() && value.size() < 120)
                description += fill(" (%1: %2)", keyword, value);
        }
        if (!description.empty())
            schema["description"] = trimmed(firstBytes(description, 2048));
        return schema;
    }

    void addParts(Json &schema, const Json &original, int depth)
    {
        if (const Json &properties = at(original, {"properties"}); properties.is_object()) {
            for (const auto &property : properties.items())
                schema["properties"][property.key()] = simplify(property.value(), depth);
        }
        const Json &others = at(original, {"additionalProperties"});
        if (!original.contains("patternProperties") && !original.contains("allOf")
            && !original.contains("$ref")) {
            if (others.is_boolean() || others.is_object())
                schema["additionalProperties"] = others.is_boolean() ? others : simplify(others, depth);
        }
        if (const Json &items = at(original, {"items"});
            items.is_object() && !original.contains("prefixItems"))
            schema["items"] = simplify(items, depth);
        if (const Json &choices = at(original, {original.contains("anyOf") ? "anyOf" : "oneOf"});
            choices.is_array() && !choices.empty()) {
            Json simplified;
            for (const Json &choice : choices)
                simplified.push_back(simplify(choice, depth));
            schema["anyOf"] = distinct(std::move(simplified));
        }
    }

    // Null for a reference that leads out of the schema, nowhere, or round in a circle.
    const Json *targetOf(const Json &original) const
    {
        const std::string reference = textAt(original, {"$ref"});
        if (!reference.starts_with("#/"))
            return nullptr;
        try {
            const Json &target = m_root.at(Json::json_pointer(
                QUrl::fromPercentEncoding(QByteArray::fromStdString(reference.substr(1))).toStdString()));
            return std::ranges::count(m_path, &target) > 0 ? nullptr : &target;
        } catch (const Json::exception &) {
            return nullptr;
        }
    }

    const Json &m_root;
    std::vector<const Json *> m_path;
    int m_nodes = 0;
    size_t m_spentBytes = 0;
};

// A model writes arguments in the order of the properties, which authors choose so that each leads to the
// next.
std::string inOrder(const Json &schema)
{
    if (!schema.is_object())
        return dumpJson(schema);
    std::vector<std::string> members;
    for (const auto &[keyword, value] : schema.get_ref<const Json::object_t &>()) {
        std::vector<std::string> parts;
        if (keyword == "properties") {
            for (const schema::Property &property : schema::propertiesOf(schema))
                parts.push_back(fill("%1:%2", dumpJson(property.key), inOrder(property.schema)));
            members.push_back(fill(R"("properties":{%1})", join(parts, ",")));
        } else if (keyword == "anyOf") {
            std::ranges::transform(value, std::back_inserter(parts), inOrder);
            members.push_back(fill(R"("anyOf":[%1])", join(parts, ",")));
        } else if (keyword != "propertyOrder") {
            members.push_back(fill("%1:%2", dumpJson(keyword), inOrder(value)));
        }
    }
    return fill("{%1}", join(members, ","));
}

} // namespace

std::string portableSchema(const Json &schema)
{
    return inOrder(Simplifier(schema).wholeSchema());
}

} // namespace graft::mcp
