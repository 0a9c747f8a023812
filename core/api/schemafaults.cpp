#include "api/schema.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <QUrl>

// These sentences appear under a form's fields, in the user's language, which a validator library's cannot.
namespace graft::schema {
namespace {

std::optional<double> limitOf(const Json &schema, const char *keyword)
{
    const Json &limit = valueAt(schema, {keyword});
    return limit.is_number() ? std::optional(limit.get<double>()) : std::nullopt;
}

QString shown(double number)
{
    return QLocale().toString(number, 'g', 15);
}

QString typeFault(const Json &type, const Json &value)
{
    if (type == "integer" && !(value.is_number() && std::trunc(value.get<double>()) == value.get<double>()))
        return Tr::tr("It must be a whole number.");
    if (type == "integer" || !type.is_string() || type == value.type_name())
        return {};
    if (type == "number")
        return Tr::tr("It must be a number.");
    if (type == "string")
        return Tr::tr("It must be text.");
    return Tr::tr("It must be of the JSON type %1.").arg(qs(type.get<std::string>()));
}

QString numberFault(const Json &schema, double value)
{
    const auto least = limitOf(schema, "minimum");
    const auto most = limitOf(schema, "maximum");
    if (least && most && (value < *least || value > *most))
        return Tr::tr("It must be from %1 to %2.").arg(shown(*least), shown(*most));
    if (least && value < *least)
        return Tr::tr("It must be at least %1.").arg(shown(*least));
    if (most && value > *most)
        return Tr::tr("It must be at most %1.").arg(shown(*most));
    if (const auto limit = limitOf(schema, "exclusiveMinimum"); limit && value <= *limit)
        return Tr::tr("It must be more than %1.").arg(shown(*limit));
    if (const auto limit = limitOf(schema, "exclusiveMaximum"); limit && value >= *limit)
        return Tr::tr("It must be less than %1.").arg(shown(*limit));
    if (const auto step = limitOf(schema, "multipleOf");
        step > 0 && std::abs(std::remainder(value / *step, 1)) > 1e-9)
        return Tr::tr("It must be a multiple of %1.").arg(shown(*step));
    return {};
}

QString formatFault(const std::string &format, const QString &value)
{
    const auto matches = [&](const char *pattern) {
        return QRegularExpression(pattern).match(value).hasMatch();
    };
    if (format == "email" && !matches(R"(^[^@\s]+@[^@\s]+$)"))
        return Tr::tr("It must be an email address.");
    if (format == "uri" && QUrl(value, QUrl::StrictMode).scheme().isEmpty())
        return Tr::tr("It must be a whole address, such as https://example.com.");
    if (format == "date" && !QDate::fromString(value, "yyyy-MM-dd").isValid())
        return Tr::tr("It must be a date, such as 2030-12-31.");
    if (format == "date-time"
        && !(matches(R"(T..:..:.*(Z|[-+]..:..)$)") && QDateTime::fromString(value, Qt::ISODate).isValid()))
        return Tr::tr("It must be a date and time with a zone, such as 2030-12-31T09:30:00Z.");
    return {};
}

QString textFault(const Json &schema, const QString &value)
{
    const auto length = double(value.toUcs4().size());
    if (const auto least = limitOf(schema, "minLength"); length < least)
        return Tr::tr("Its length must be at least %1.").arg(shown(*least));
    if (const auto most = limitOf(schema, "maxLength"); most && length > *most)
        return Tr::tr("Its length must be at most %1.").arg(shown(*most));
    const QRegularExpression pattern(qs(wordOf(schema, "pattern")));
    if (pattern.isValid() && !pattern.match(value).hasMatch())
        return Tr::tr("It must match the pattern %1.").arg(pattern.pattern());
    return formatFault(wordOf(schema, "format"), value);
}

QString listFault(const Json &schema, const Json &list)
{
    if (const auto least = limitOf(schema, "minItems"); double(list.size()) < least)
        return Tr::tr("The number of entries must be at least %1.").arg(shown(*least));
    if (const auto most = limitOf(schema, "maxItems"); most && double(list.size()) > *most)
        return Tr::tr("The number of entries must be at most %1.").arg(shown(*most));
    if (valueAt(schema, {"uniqueItems"}) == true && std::set(list.begin(), list.end()).size() < list.size())
        return Tr::tr("No entry may be there twice.");
    for (size_t index = 0; index < list.size(); ++index) {
        if (const std::string fault = faultOf(valueAt(schema, {"items"}), list[index]); !fault.empty())
            return qs(fill(Tr::tr("Entry %1: %2"), index + 1, fault));
    }
    return {};
}

QString objectFault(const Json &schema, const Json &object)
{
    for (const Json &key : valueAt(schema, {"required"})) {
        if (key.is_string() && !object.contains(key.get<std::string>()))
            return Tr::tr("It needs a value for %1.").arg(qs(key.get<std::string>()));
    }
    for (const auto &[key, value] : object.get_ref<const Json::object_t &>()) {
        const Json &own = valueAt(schema, {"properties", key});
        const Json &rule = own.is_null() ? valueAt(schema, {"additionalProperties"}) : own;
        if (rule == false)
            return Tr::tr("There is no setting called %1.").arg(qs(key));
        if (const std::string fault = faultOf(rule, value); !fault.empty())
            return qs(fill("%1: %2", key, fault));
    }
    return {};
}

QString unionFault(const Json &schema, const Json &value)
{
    if (const std::vector<Option> options = optionsOf(schema); !options.empty()) {
        std::vector<std::string> values;
        for (const Option &option : options) {
            if (option.value == value)
                return {};
            values.push_back(dumpJson(option.value));
        }
        return Tr::tr("It must be one of %1.").arg(qs(join(values, ", ")));
    }
    const auto fits = [&](const Json &branch) { return faultOf(branch, value).empty(); };
    for (const char *keyword : {"anyOf", "oneOf"}) {
        if (const Json &branches = valueAt(schema, {keyword});
            !branches.empty() && !std::ranges::any_of(branches, fits))
            return Tr::tr("It has none of the forms that are allowed.");
    }
    for (const Json &branch : valueAt(schema, {"allOf"})) {
        if (const std::string fault = faultOf(branch, value); !fault.empty())
            return qs(fault);
    }
    return {};
}

} // namespace

std::string faultOf(const Json &schema, const Json &value)
{
    QString fault;
    for (const Json &type : valueAt(schema, {"type"})) {
        if (fault = typeFault(type, value); fault.isEmpty())
            break;
    }
    if (fault.isEmpty())
        fault = unionFault(schema, value);
    if (!fault.isEmpty())
        return fill(fault);
    if (value.is_number())
        return fill(numberFault(schema, value.get<double>()));
    if (value.is_string())
        return fill(textFault(schema, qs(value.get_ref<const std::string &>())));
    if (value.is_array())
        return fill(listFault(schema, value));
    return value.is_object() ? fill(objectFault(schema, value)) : "";
}

} // namespace graft::schema
