#pragma once

#include "acp/codec.h"

// What the codec's own files share.
namespace graft::acp::wire {

/// Null if there is none, or `json` is not an object.
inline const Json &at(const Json &json, std::string_view key)
{
    static const Json null;
    const auto found = json.find(key);
    return found == json.end() ? null : *found;
}

/// Its default if it is absent or null.
template<class T = std::string>
T field(const Json &json, std::string_view key)
{
    T value{};
    if (const Json &found = at(json, key); !found.is_null()) {
        const detail::Place root{UnknownKeys::Ignore};
        detail::decode(found, value, root[key]);
    }
    return value;
}

inline std::vector<Json> items(const Json &json, std::string_view key)
{
    return field<std::vector<Json>>(json, key);
}

/// An object without its nulls.
inline Json object(std::initializer_list<std::pair<const char *, Json>> fields)
{
    Json json = Json::object();
    for (const auto &[key, value] : fields) {
        if (!value.is_null())
            json[key] = value;
    }
    return json;
}

using Pairs = std::map<std::string, std::string>;

inline Json encodePairs(const Pairs &pairs)
{
    Json list = Json::array();
    for (const auto &[name, value] : pairs)
        list.push_back({{"name", name}, {"value", value}});
    return list;
}

inline Pairs decodePairs(const Json &json, std::string_view key)
{
    Pairs pairs;
    for (const Json &pair : items(json, key))
        pairs[field(pair, "name")] = field(pair, "value");
    return pairs;
}

Json encodeToolContent(const ToolContent &content, Version version);
ToolContent decodeToolContent(const Json &json, Version version);

} // namespace graft::acp::wire
