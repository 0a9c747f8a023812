#pragma once

#include "kernel/reflect.h"
#include "kernel/text.h"

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <variant>

// JSON for plain C++ types, with no code written for each:
// - a struct is an object, whose absent fields keep their defaults and whose empty optionals are left out;
// - a scoped enum is a kebab-case word;
// - a variant is told apart by its alternatives' static `type`; a last alternative of Json keeps unknown
// ones.
namespace graft {

using Json = nlohmann::json;

inline constexpr int maxJsonDepth = 200;

/// Throws Error for text that is not JSON or nests deeper than maxJsonDepth.
Json parseJson(std::string_view text);

/// Bytes that are not UTF-8 become U+FFFD, so this never fails.
std::string dumpJson(const Json &value, int indent = -1);

/// What people write is checked for misspelt keys; what another version wrote may have more fields.
enum class UnknownKeys { Ignore, Refuse };

namespace detail {

template<class T, template<class...> class Template>
inline constexpr bool isA = false;
template<template<class...> class Template, class... Arguments>
inline constexpr bool isA<Template<Arguments...>, Template> = true;

struct Place;

// A struct only lists its fields. The loops over them are compiled once, and not for each struct.
struct FieldToDecode
{
    void *address;
    void (*decode)(const Json &json, void *address, const Place &place);
};
struct FieldToEncode
{
    const void *address;
    Json (*encode)(const void *address);
};
void decodeFields(const Json &json, const char *names, std::initializer_list<FieldToDecode> fields,
                  const Place &place);
Json encodeFields(const char *names, std::initializer_list<FieldToEncode> fields);
bool hasType(const Json &json, std::string_view type);

/// A place in a document, which is spelt out only for an error.
struct Place
{
    Place operator[](std::string_view child) const { return {unknownKeys, this, child}; }
    Place operator[](size_t child) const { return {unknownKeys, this, {}, child}; }
    [[noreturn]] void fail(const std::string &problem) const;
    void expect(const Json &value, Json::value_t type) const;
    int64_t integer(const Json &value, int64_t least, int64_t most) const;
    size_t choice(const Json &value, const std::vector<std::string> &words) const;
    void checkKeys(const Json &object, const std::vector<std::string_view> &known) const;

    UnknownKeys unknownKeys;
    const Place *parent = nullptr;
    std::string_view key;
    size_t index = 0;
    /// Its "type" names an alternative, and is not a field.
    bool isTagged = false;
};

template<class T>
void decode(const Json &json, T &value, const Place &place);

template<class Alternative, class Variant>
bool decodeAlternative(const Json &json, Variant &value, const Place &place)
{
    if constexpr (!std::is_same_v<Alternative, Json>) {
        if (!hasType(json, Alternative::type))
            return false;
    }
    Place tagged = place;
    tagged.isTagged = true;
    decode(json, value.template emplace<Alternative>(), tagged);
    return true;
}

template<class T>
void decodeAt(const Json &json, void *address, const Place &place)
{
    decode(json, *static_cast<T *>(address), place);
}

template<class T>
void decode(const Json &json, T &value, const Place &place)
{
    if constexpr (std::is_same_v<T, Json>) {
        value = json;
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::filesystem::path>) {
        place.expect(json, Json::value_t::string);
        value = json.get_ref<const std::string &>();
    } else if constexpr (std::is_same_v<T, bool> || std::is_floating_point_v<T>) {
        place.expect(json, std::is_same_v<T, bool> ? Json::value_t::boolean : Json::value_t::number_float);
        value = json.get<T>();
    } else if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        value = T(place.integer(json, Limits::min(), int64_t(std::min<uint64_t>(Limits::max(), INT64_MAX))));
    } else if constexpr (std::is_enum_v<T>) {
        value = T(place.choice(json, reflect::valueNames<T>()));
    } else if constexpr (isA<T, std::optional>) {
        if (!json.is_null())
            decode(json, value.emplace(), place);
    } else if constexpr (isA<T, std::vector>) {
        place.expect(json, Json::value_t::array);
        value = T(json.size());
        for (size_t index = 0; index < json.size(); ++index)
            decode(json[index], value[index], place[index]);
    } else if constexpr (isA<T, std::map>) {
        place.expect(json, Json::value_t::object);
        value.clear();
        for (const auto &[key, item] : json.get_ref<const Json::object_t &>())
            decode(item, value[key], place[key]);
    } else if constexpr (isA<T, std::variant>) {
        [&]<class... Alternative>(std::variant<Alternative...> &) {
            if (!(decodeAlternative<Alternative>(json, value, place) || ...))
                place.fail(fill(Tr::tr("its type is not known")));
        }(value);
    } else {
        reflect::withFields(value, [&]<class... Field>(Field &...field) {
            decodeFields(json, reflect::fieldNames<T>.text, {{&field, decodeAt<Field>}...}, place);
        });
    }
}

} // namespace detail

/// Throws an Error that names the path of the first value that does not fit.
template<class T>
T fromJson(const Json &json, UnknownKeys unknownKeys = UnknownKeys::Ignore)
{
    T value{};
    detail::decode(json, value, {unknownKeys});
    return value;
}

template<class T>
Json toJson(const T &value);

namespace detail {

template<class T>
Json encodeAt(const void *address)
{
    return toJson(*static_cast<const T *>(address));
}

} // namespace detail

template<class T>
Json toJson(const T &value)
{
    using detail::isA;
    Json json;
    if constexpr (std::is_same_v<T, Json> || std::is_same_v<T, std::string> || std::is_arithmetic_v<T>) {
        json = value;
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
        json = value.string();
    } else if constexpr (std::is_enum_v<T>) {
        json = reflect::nameOf(value);
    } else if constexpr (isA<T, std::optional>) {
        if (value)
            json = toJson(*value);
    } else if constexpr (isA<T, std::vector>) {
        json = Json::array();
        for (const auto &item : value)
            json.push_back(toJson(item));
    } else if constexpr (isA<T, std::map>) {
        json = Json::object();
        for (const auto &[key, item] : value)
            json[key] = toJson(item);
    } else if constexpr (isA<T, std::variant>) {
        std::visit(
            [&]<class Alternative>(const Alternative &alternative) {
                json = toJson(alternative);
                if constexpr (!std::is_same_v<Alternative, Json>)
                    json["type"] = std::string(Alternative::type);
            },
            value);
    } else {
        json = reflect::withFields(value, []<class... Field>(const Field &...field) {
            return detail::encodeFields(reflect::fieldNames<T>.text, {{&field, detail::encodeAt<Field>}...});
        });
    }
    return json;
}

} // namespace graft
