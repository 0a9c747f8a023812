#include "paramheaders.h"

#include "mcp/protocol.h"

#include <set>

namespace graft::mcp {
namespace {

constexpr std::string_view markKey = "x-mcp-header";

bool isToken(std::string_view name)
{
    return !name.empty() && std::ranges::all_of(name, [](char next) {
        return next > ' ' && next <= '~' && !std::string_view("\"(),/:;<=>?@[\\]{}").contains(next);
    });
}

bool hasMark(const Json &schema)
{
    return schema.is_structured()
           && (at(schema, {markKey}).is_string() || std::ranges::any_of(schema, hasMark));
}

bool isPrimitive(const Json &type)
{
    return type.is_array() ? std::ranges::all_of(type, isPrimitive)
                           : type == "string" || type == "integer" || type == "boolean" || type == "null";
}

struct MarkReader
{
    void read(const Json &schema, const Json &value)
    {
        if (!schema.is_object())
            return;
        for (const auto &[keyword, part] : schema.get_ref<const Json::object_t &>()) {
            if (keyword == markKey) {
                add(textAt(schema, {markKey}), at(schema, {"type"}), value);
            } else if (keyword == "properties" && part.is_object()) {
                for (const auto &[name, property] : part.get_ref<const Json::object_t &>())
                    read(property, at(value, {name}));
            } else if (hasMark(part)) {
                throw Error(Tr::tr("Its schema has an x-mcp-header under %1."), keyword);
            }
        }
    }

    void add(const std::string &name, const Json &type, const Json &value)
    {
        if (!isToken(name) || !isPrimitive(type) || !names.insert(qs(name).toLower()).second)
            throw Error(Tr::tr("Its schema has an x-mcp-header that is not valid: \"%1\"."), name);
        if (!value.is_null())
            headers[paramHeaderPrefix + name] =
                encodeHeaderValue(value.is_string() ? value.get<std::string>() : dumpJson(value));
    }

    std::set<QString> names;
    std::map<std::string, std::string> headers;
};

} // namespace

std::map<std::string, std::string> paramHeaders(const Json &schema, const Json &arguments)
{
    MarkReader reader;
    reader.read(schema, arguments);
    return reader.headers;
}

} // namespace graft::mcp
