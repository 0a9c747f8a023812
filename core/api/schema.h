#pragma once

#include "kernel/jsonfile.h"

// JSON Schema as settings and forms use it; docs/settings.md lists the keywords. JSON objects have no order,
// so a schema gives that of its properties in "propertyOrder". A malformed keyword is ignored.
namespace graft::schema {

struct Property
{
    std::string key;
    Text title;
    Text description;
    Json schema;
};
struct Option
{
    Json value;
    Text title;
};

Json object(const Text &title, const Text &description, const std::vector<Property> &properties);
Json flag(bool byDefault);
Json integer(std::optional<int64_t> byDefault, int64_t least, int64_t most);
Json number(std::optional<double> byDefault, double least, double most);
Json text(const std::string &byDefault = {});
Json multilineText(const std::string &byDefault = {});
Json secret();
Json choice(const Json &byDefault, const std::vector<Option> &options);
Json list(Json items);
Json map(Json values);

/// The keyword's value if it is a string; else empty.
std::string wordOf(const Json &schema, const std::string &keyword);
/// "string", "object" and so on, leaving "null" aside. Empty if it has none, or several.
std::string typeOf(const Json &schema);
/// In order. A property with no title has its key.
std::vector<Property> propertiesOf(const Json &schema);
/// Empty unless the schema allows only certain values.
std::vector<Option> optionsOf(const Json &schema);
/// Whether it is "writeOnly", has the format "password", or is a list, map or union that holds such a value.
bool isSecret(const Json &schema);
/// Where its secrets are.
std::vector<JsonPath> secretsOf(const Json &schema);
/// The schema of a property, or of one of its properties. Throws if there is none.
const Json &at(const Json &schema, const JsonPath &path);

/// Why the value does not fit, in a sentence that never quotes it; empty if it fits.
std::string faultOf(const Json &schema, const Json &value);
/// The value, with the default in place of each property that is absent or does not fit.
Json withDefaults(const Json &schema, const Json &value);

} // namespace graft::schema
