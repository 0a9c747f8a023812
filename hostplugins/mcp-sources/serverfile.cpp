#include "serverfile.h"

#include "kernel/jsonfile.h"

namespace graft {
namespace {

constexpr char blanks[] = " \t\r\n";

/// Just after the string that opens at `start`.
size_t endOfString(std::string_view text, size_t start)
{
    size_t at = start + 1;
    while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

std::string withoutComments(std::string text)
{
    for (size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view(text).substr(at);
        const size_t length = rest.starts_with("//")   ? std::min(rest.find('\n'), rest.size())
                              : rest.starts_with("/*") ? std::min(rest.find("*/", 2), rest.size() - 2) + 2
                                                       : 0;
        std::ranges::replace_if(std::span(text).subspan(at, length), [](char c) { return c != '\n'; }, ' ');
        at = text[at] == '"' ? endOfString(text, at) : at + std::max<size_t>(length, 1);
    }
    return text;
}

std::string withoutTrailingCommas(std::string text)
{
    for (size_t at = 0; at < text.size(); at = text[at] == '"' ? endOfString(text, at) : at + 1) {
        const size_t next = text[at] == ',' ? text.find_first_not_of(blanks, at + 1) : std::string::npos;
        if (next != std::string::npos && (text[next] == '}' || text[next] == ']'))
            text[at] = ' ';
    }
    return text;
}

/// Just after the value that begins at `start`, in valid JSON.
size_t endOfValue(std::string_view text, size_t start)
{
    size_t at = start;
    for (int depth = 0; depth > 0 || (text[at] != ',' && text[at] != '}');) {
        depth += int(text[at] == '{' || text[at] == '[') - int(text[at] == '}' || text[at] == ']');
        at = text[at] == '"' ? endOfString(text, at) : at + 1;
    }
    return text.find_last_not_of(blanks, at - 1) + 1;
}

} // namespace

ServerFile::ServerFile(std::string text)
    : m_text(std::move(text))
    , m_lineEnd(m_text.contains("\r\n") ? "\r\n" : "\n")
{
    if (trimmed(withoutComments(m_text)).empty())
        m_text += (m_text.empty() ? "{}" : m_lineEnd + "{}") + m_lineEnd;
    m_plain = withoutComments(m_text);
    Json whole;
    try {
        whole = parseJson(withoutTrailingCommas(m_plain));
    } catch (const Error &error) {
        const std::string_view problem = error.what();
        throw Error("%1", problem.substr(0, problem.find(':')));
    }
    if (!whole.is_object())
        throw Error(Tr::tr("it must hold a JSON object with \"mcpServers\""));

    size_t top = m_plain.find('{');
    for (const Member &member : membersOf(top)) {
        if (member.key == "mcp" && valueOf(member).contains("servers"))
            top = whole.contains("mcpServers") || whole.contains("servers") ? top : member.valueStart;
    }
    for (const Member &member : membersOf(top)) {
        if (member.key != "mcpServers" && member.key != "servers")
            continue;
        if (m_plain[member.valueStart] != '{')
            throw Error(Tr::tr("line %1: \"%2\" must be an object, with a key for each server"), member.line,
                        member.key);
        collect(member.valueStart);
    }
    if (!m_holder && std::ranges::any_of(whole, &Json::is_object))
        collect(top);
}

void ServerFile::collect(size_t object)
{
    m_holder = object;
    for (const Member &member : membersOf(object)) {
        // Such keys are how people comment in strict JSON.
        if (member.key.starts_with("//") || member.key.starts_with('$'))
            continue;
        m_members[member.key].push_back(member);
        m_entries[member.key] = valueOf(member);
    }
}

std::vector<ServerFile::Member> ServerFile::membersOf(size_t object) const
{
    std::vector<Member> members;
    int line = 1;
    for (size_t counted = 0, at = m_plain.find_first_of("\"}", object); m_plain[at] == '"';
         at = m_plain.find_first_of("\"}", members.back().end)) {
        line += int(std::ranges::count(std::string_view(m_plain).substr(counted, at - counted), '\n'));
        counted = at;
        const size_t keyEnd = endOfString(m_plain, at);
        const size_t value = m_plain.find_first_not_of(blanks, m_plain.find(':', keyEnd) + 1);
        members.push_back({parseJson(m_plain.substr(at, keyEnd - at)).get<std::string>(), line, at, value,
                           endOfValue(m_plain, value), object});
    }
    return members;
}

Json ServerFile::valueOf(const Member &member) const
{
    return parseJson(
        withoutTrailingCommas(m_plain.substr(member.valueStart, member.end - member.valueStart)));
}

std::string ServerFile::with(const std::string &name, const Json &entry) const
{
    ServerFile file = *this;
    if (!m_holder)
        file = ServerFile(inserted(m_plain.find('{'), "mcpServers", Json::object()));
    while (entry.is_null() ? file.m_members.contains(name) : valueAt(file.m_entries, {name}) != entry) {
        const auto known = file.m_members.find(name);
        const size_t holder =
            known == file.m_members.end() ? file.m_holder.value_or(0) : known->second.back().holder;
        ServerFile next(file.stepToward(holder, name, entry));
        if (!entry.is_null() && !next.m_members.contains(name))
            throw Error(Tr::tr("\"%1\" cannot be the name of a server"), name);
        file = std::move(next);
    }
    return file.m_text;
}

std::string ServerFile::stepToward(size_t object, const std::string &key, const Json &wanted) const
{
    const std::vector<Member> members = membersOf(object);
    const auto member = std::ranges::find(members.rbegin(), members.rend(), key, &Member::key);
    if (member == members.rend())
        return inserted(object, key, wanted);
    if (wanted.is_null())
        return removed(*member);
    if (const Json present = valueOf(*member); present.is_object() && wanted.is_object()) {
        for (const Json *side : {&present, &wanted}) {
            for (const auto &[inner, value] : side->get_ref<const Json::object_t &>()) {
                if (valueAt(present, {inner}) != valueAt(wanted, {inner}))
                    return stepToward(member->valueStart, inner, valueAt(wanted, {inner}));
            }
        }
    }
    return m_text.substr(0, member->valueStart) + printed(wanted, indentAt(member->start))
           + m_text.substr(member->end);
}

std::string ServerFile::inserted(size_t object, const std::string &key, const Json &value) const
{
    const std::vector<Member> members = membersOf(object);
    const size_t after = members.empty() ? object + 1 : members.back().end;
    const size_t closing = m_plain.find('}', after);
    const size_t place = m_text.find_last_not_of(blanks, closing - 1) + 1;
    const bool hasOwnLines = m_plain.find('\n', object) < (members.empty() ? closing : members.front().start);
    const std::string indent =
        hasOwnLines && !members.empty() ? indentAt(members.front().start) : indentAt(object) + "  ";
    const bool needsComma = !members.empty() && m_plain.find(',', after) > closing;
    const bool needsBreak = m_plain.find('\n', place) > closing;
    return m_text.substr(0, after) + (needsComma ? "," : "") + m_text.substr(after, place - after) + m_lineEnd
           + indent + dumpJson(key) + ": " + printed(value, indent)
           + (needsBreak ? m_lineEnd + indentAt(object) + m_text.substr(closing) : m_text.substr(place));
}

// It takes one comma with it: its own, or else the one before it, which other programs would not allow.
std::string ServerFile::removed(const Member &member) const
{
    std::string text = m_text;
    const size_t next = m_plain.find_first_not_of(blanks, member.end);
    const size_t previous = m_plain.find_last_not_of(blanks, member.start - 1);
    if (m_plain[next] == ',')
        text.erase(next, 1);
    // The line break before it may end a comment, so it goes only if another follows.
    const bool endsLine = text[text.find_first_not_of(" \t\r", member.end)] == '\n';
    const size_t start = endsLine ? text.find_last_not_of(blanks, member.start - 1) + 1 : member.start;
    text.erase(start, member.end - start);
    if (m_plain[next] != ',' && m_plain[previous] == ',')
        text.erase(previous, 1);
    return text;
}

std::string ServerFile::indentAt(size_t place) const
{
    const size_t line = m_text.rfind('\n', place) + 1;
    return m_text.substr(line, m_text.find_first_not_of(" \t", line) - line);
}

std::string ServerFile::printed(const Json &value, const std::string &indent) const
{
    return qs(dumpJson(value, 2)).replace('\n', qs(m_lineEnd + indent)).toStdString();
}

} // namespace graft
