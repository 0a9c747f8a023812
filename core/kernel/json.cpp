#include "kernel/json.h"

namespace graft {
namespace {

// The parser itself does not recurse, but copying, comparing and printing a value do.
void checkDepth(std::string_view text)
{
    int depth = 0;
    bool inString = false;
    for (size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (character == '"')
            inString = !inString;
        else if (inString)
            at += size_t(character == '\\');
        else if (character == ']' || character == '}')
            --depth;
        else if ((character == '[' || character == '{') && ++depth > maxJsonDepth)
            throw Error(Tr::tr("the JSON is nested more than %1 deep"), maxJsonDepth);
    }
}

std::string_view problemOf(const Json::exception &error)
{
    const std::string_view message = error.what();
    return firstBytes(message.substr(message.find("] ") + 2), 300);
}

// What people write from habit, and the parser would only call unexpected.
QString habitAt(std::string_view text, size_t place)
{
    if (place >= text.size())
        return {};
    if ((text[place] == '}' || text[place] == ']') && trimmed(text.substr(0, place)).ends_with(','))
        return Tr::tr("JSON allows no comma after the last entry");
    const std::string_view start = text.substr(place, 2);
    return start == "//" || start == "/*" ? Tr::tr("JSON allows no comments") : QString();
}

std::string pathOf(const detail::Place &place)
{
    if (!place.parent)
        return {};
    const std::string outer = pathOf(*place.parent);
    if (place.key.empty())
        return fill("%1[%2]", outer, place.index);
    return fill(outer.empty() ? "%2" : "%1.%2", outer, place.key);
}

} // namespace

Json parseJson(std::string_view text)
{
    checkDepth(text);
    try {
        return Json::parse(text);
    } catch (const Json::parse_error &error) {
        const std::string_view problem = problemOf(error);
        const QString habit = habitAt(text, error.byte - 1);
        // Before the colon, where callers that must quote nothing cut the message.
        throw habit.isEmpty() ? Error("%1", problem)
                              : Error("%1 (%2)", problem.substr(0, problem.find(':')), habit);
    } catch (const Json::exception &error) {
        throw Error("%1", problemOf(error));
    }
}

std::string dumpJson(const Json &value, int indent)
{
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::vector<std::string> reflect::detail::wordsOf(const char *names)
{
    std::vector<std::string> words;
    for (; *names > '9'; ++names) {
        for (std::string &word = words.emplace_back(); *names; ++names) {
            const bool isCapital = *names >= 'A' && *names <= 'Z';
            if (isCapital && !word.empty())
                word += '-';
            word += isCapital ? char(*names - 'A' + 'a') : *names;
        }
    }
    return words;
}

void detail::Place::fail(const std::string &problem) const
{
    throw Error(parent ? "%1: %2" : "%2", pathOf(*this), problem);
}

void detail::Place::expect(const Json &value, Json::value_t type) const
{
    if (value.type() != type && !(type == Json::value_t::number_float && value.is_number()))
        fail(fill(Tr::tr("expected %1, found %2"), Json(type).type_name(), value.type_name()));
}

int64_t detail::Place::integer(const Json &value, int64_t least, int64_t most) const
{
    expect(value, Json::value_t::number_float);
    const auto number = value.get<long double>();
    if (number < least || number > most || number != int64_t(number))
        fail(fill(Tr::tr("expected a whole number from %1 to %2"), least, most));
    return int64_t(number);
}

size_t detail::Place::choice(const Json &value, const std::vector<std::string> &words) const
{
    expect(value, Json::value_t::string);
    const auto found = std::ranges::find(words, value.get_ref<const std::string &>());
    if (found == words.end())
        fail(fill(Tr::tr("expected one of %1, found %2"), join(words, ", "), dumpJson(value)));
    return size_t(found - words.begin());
}

void detail::Place::checkKeys(const Json &object, const std::vector<std::string_view> &known) const
{
    for (const auto &[name, value] : object.get_ref<const Json::object_t &>()) {
        if (std::ranges::find(known, name) != known.end() || (isTagged && name == "type"))
            continue;
        fail(known.empty() ? fill(Tr::tr("unknown key \"%1\""), name)
                           : fill(Tr::tr("unknown key \"%1\"; the keys are %2"), name,
                                  join({known.begin(), known.end()}, ", ")));
    }
}

void detail::decodeFields(const Json &json, const char *names, std::initializer_list<FieldToDecode> fields,
                          const Place &place)
{
    if (json.is_null())
        return;
    place.expect(json, Json::value_t::object);
    std::vector<std::string_view> known;
    for (const FieldToDecode &field : fields) {
        const std::string_view name = names;
        names += name.size() + 1;
        if (const auto found = json.find(name); found != json.end() && !found->is_null())
            field.decode(*found, field.address, place[name]);
        if (place.unknownKeys == UnknownKeys::Refuse)
            known.push_back(name);
    }
    if (place.unknownKeys == UnknownKeys::Refuse)
        place.checkKeys(json, known);
}

Json detail::encodeFields(const char *names, std::initializer_list<FieldToEncode> fields)
{
    Json::object_t object;
    for (const FieldToEncode &field : fields) {
        if (Json item = field.encode(field.address); !item.is_null())
            object.emplace(names, std::move(item));
        names += std::strlen(names) + 1;
    }
    return object;
}

bool detail::hasType(const Json &json, std::string_view type)
{
    const auto found = json.find("type");
    return found != json.end() && found->is_string() && found->get_ref<const std::string &>() == type;
}

} // namespace graft
