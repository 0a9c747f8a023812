#pragma once

#include "api/elicitation.h"
#include "api/messages.h"
#include "api/schema.h"

#include <QUrl>

// MCP and ACP ask the user alike. This is inline so that only the plugins that use it carry it.
namespace graft::elicitation {

inline Json fieldOf(const Json &given)
{
    constexpr size_t maxChoices = 500;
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

/// JSON keeps no order of properties, so without a `propertyOrder` the required ones come first.
inline Json formOf(const Json &requested)
{
    constexpr size_t maxFields = 100;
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
    form["propertyOrder"] =
        requested.contains("propertyOrder") ? requested["propertyOrder"] : valueAt(form, {"required"});
    return form;
}

/// Reads the params of "elicitation/create". Its errors are for the asker.
inline api::Elicitation requestOf(const std::string &asker, const Json &params)
{
    constexpr size_t maxRequestBytes = 128 << 10;
    if (dumpJson(params).size() > maxRequestBytes)
        throw Error("the request is over %1 bytes", maxRequestBytes);
    api::Elicitation request{api::newId(), asker, {}, schema::wordOf(params, "message")};
    const std::string mode = schema::wordOf(params, "mode");
    if (mode == "url") {
        const QUrl url(qs(schema::wordOf(params, "url")));
        if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
            throw Error("only http and https addresses are opened");
        request.url = url.toEncoded().toStdString();
    } else if (mode.empty() || mode == "form") {
        request.schema = formOf(valueAt(params, {"requestedSchema"}));
    } else {
        throw Error("the mode is not known");
    }
    return request;
}

/// What the asker is sent. Throws if the content does not fit.
inline Json resultOf(const api::Elicitation &request, const api::ElicitationAnswer &answer)
{
    Json result{{"action", toJson(answer.action)}};
    if (answer.action == api::ElicitationAction::Accept && !request.url) {
        result["content"] = schema::withDefaults(request.schema, {});
        result["content"].update(answer.content.is_null() ? Json::object() : answer.content);
        if (const std::string fault = schema::faultOf(request.schema, result["content"]); !fault.empty())
            throw Error("%1", fault);
    }
    return result;
}

} // namespace graft::elicitation
