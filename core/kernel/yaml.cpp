#include "kernel/yaml.h"

#include <bit>
#include <sstream>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace graft {
namespace {

constexpr size_t maxYamlDepth = 64;
constexpr size_t maxYamlValues = 100'000;
constexpr size_t maxExpandedBytes = 16 * maxYamlBytes;
constexpr size_t maxMarksAhead = 100'000;
constexpr size_t maxOpenBracketsAhead = 10'000;

[[noreturn]] void refuse(const YAML::Mark &mark, const Text &problem)
{
    throw YAML::Exception(mark, problem.value);
}

Text tooDeep()
{
    return fill(Tr::tr("the document is nested too deeply; the limit is %1 levels"), maxYamlDepth);
}

// Plain scalars have the types of YAML 1.2, where "no" and "on" are only words.
Json plainScalar(const std::string &text)
{
    if (text == "true" || text == "True" || text == "TRUE")
        return true;
    if (text == "false" || text == "False" || text == "FALSE")
        return false;
    const bool mayBeNumber = !text.empty() && text.find_first_not_of("0123456789+-.eE") == std::string::npos;
    return mayBeNumber && Json::accept(text) ? parseJson(text) : Json(text);
}

// For the escapes \_ and \N, yaml-cpp gives only the second byte of UTF-8.
std::string withWholeCharacters(std::string_view text)
{
    std::string whole;
    int following = 0;
    for (const char byte : text) {
        const int ones = std::countl_one(uint8_t(byte));
        if (ones == 1 && following == 0)
            whole += '\xC2';
        following = std::max(ones == 1 ? following - 1 : ones - 1, 0);
        whole += byte;
    }
    return whole;
}

// Takes the parser's events, so that a limit holds before anything large is built.
class YamlReader final : public YAML::EventHandler
{
public:
    explicit YamlReader(Expressions expressions)
        : m_expressions(expressions)
    {}

    void OnDocumentStart(const YAML::Mark &mark) override
    {
        // At a stray comma, yaml-cpp finds empty documents without end.
        if (std::exchange(m_documentStart, mark.pos) == mark.pos)
            refuse(mark, Tr::tr("a value cannot begin here"));
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override { add({}, mark, anchor); }

    void OnScalar(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                  const std::string &text) override
    {
        if (tag == "tag:yaml.org,2002:js" && m_expressions == Expressions::Allow)
            return add({{{expressionKey, text}}, text.size()}, mark, anchor);
        checkTag(mark, tag);
        add({tag == "?" && !wantsKey() ? plainScalar(text) : Json(withWholeCharacters(text)), text.size()},
            mark, anchor);
    }

    void OnAlias(const YAML::Mark &mark, YAML::anchor_t anchor) override
    {
        const auto known = m_anchored.find(anchor);
        // One that is not known is inside its own anchor.
        checkDepth(mark, known == m_anchored.end() ? maxYamlDepth + 1 : known->second.depth);
        charge(mark, known->second.bytes, known->second.count);
        add(known->second, mark, YAML::NullAnchor);
    }

    void OnSequenceStart(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override
    {
        open(Json::array(), mark, tag, anchor);
    }
    void OnMapStart(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override
    {
        open(Json::object(), mark, tag, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    size_t valueCount() const { return m_count; }

    YamlDocument document;

private:
    struct Value
    {
        Json json;
        size_t bytes = 0;
        size_t count = 1;
        size_t depth = 0;
    };
    struct Level
    {
        Value value;
        YAML::Mark mark;
        YAML::anchor_t anchor = YAML::NullAnchor;
        std::string pointer;
        std::optional<std::string> key;
    };

    static void checkTag(const YAML::Mark &mark, const std::string &tag)
    {
        if (tag.size() > 1 && tag != "tag:yaml.org,2002:str")
            refuse(mark,
                   fill(Tr::tr("the tag %1 is not supported"), qs(tag).replace("tag:yaml.org,2002:", "!!")));
    }

    void checkDepth(const YAML::Mark &mark, size_t more) const
    {
        if (m_levels.size() + more > maxYamlDepth)
            refuse(mark, tooDeep());
    }

    void charge(const YAML::Mark &mark, size_t bytes, size_t count)
    {
        m_bytes += bytes;
        m_count += count;
        if (m_bytes > maxExpandedBytes || m_count > maxYamlValues)
            refuse(
                mark,
                fill(Tr::tr("the document is too large; with its aliases it may have %1 values and %2 MiB"),
                     maxYamlValues, maxExpandedBytes >> 20));
    }

    bool wantsKey() const
    {
        return !m_levels.empty() && m_levels.back().value.json.is_object() && !m_levels.back().key;
    }

    std::string nextPointer() const
    {
        if (m_levels.empty())
            return {};
        const Level &outer = m_levels.back();
        return outer.pointer + '/' + outer.key.value_or(std::to_string(outer.value.json.size()));
    }

    void open(Json empty, const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor)
    {
        checkTag(mark, tag);
        checkDepth(mark, 1);
        m_levels.push_back({{.json = std::move(empty), .depth = 1}, mark, anchor, nextPointer()});
    }

    void close()
    {
        Level level = std::move(m_levels.back());
        m_levels.pop_back();
        add(std::move(level.value), level.mark, level.anchor);
    }

    void add(Value value, const YAML::Mark &mark, YAML::anchor_t anchor)
    {
        const std::string pointer = value.json.is_structured() ? nextPointer() : "";
        charge(mark, pointer.size(), 1);
        if (value.json.is_structured())
            document.lines[pointer] = mark.line + 1;
        if (anchor != YAML::NullAnchor) {
            charge(mark, value.bytes, value.count);
            m_anchored[anchor] = value;
        }
        if (!m_levels.empty())
            return insert(std::move(value), mark);
        m_anchored.clear();
        if (value.json.is_null())
            return;
        if (!document.value.is_null())
            refuse(mark, Tr::tr("only one document is allowed in a file"));
        document.value = std::move(value.json);
    }

    void insert(Value value, const YAML::Mark &mark)
    {
        auto &[outer, start, anchor, pointer, key] = m_levels.back();
        outer.bytes += value.bytes;
        outer.count += value.count;
        outer.depth = std::max(outer.depth, value.depth + 1);
        if (outer.json.is_array()) {
            outer.json.push_back(std::move(value.json));
        } else if (key) {
            outer.json[*key] = std::move(value.json);
            key.reset();
        } else {
            key = value.json.is_string() ? value.json.get<std::string>() : "";
            if (outer.json.contains(*key))
                refuse(mark, fill(Tr::tr("the key \"%1\" is given twice"), *key));
        }
    }

    Expressions m_expressions;
    std::vector<Level> m_levels;
    std::map<YAML::anchor_t, Value> m_anchored;
    int m_documentStart = -1;
    size_t m_bytes = 0;
    size_t m_count = 0;
};

// What is in brackets may prove to be a key, so yaml-cpp holds all its tokens, at up to 250 bytes for each
// mark of punctuation, before the reader sees one. This bounds how far it gets ahead of the reader.
class YamlSource final : public std::stringbuf
{
public:
    YamlSource(std::string text, const YamlReader &reader)
        : std::stringbuf(std::move(text), std::ios::in)
        , m_reader(reader)
    {}

protected:
    std::streamsize xsgetn(char *bytes, std::streamsize wanted) override
    {
        if (std::exchange(m_valueCount, m_reader.valueCount()) != m_reader.valueCount())
            m_marks = m_openBrackets = 0;
        const std::streamsize size = std::stringbuf::xsgetn(bytes, wanted);
        for (const char byte : std::string_view(bytes, size))
            count(byte);
        return size;
    }

private:
    void count(char byte)
    {
        m_place.line += byte == '\n';
        if (!std::string_view(R"([]{},:?&*!"')").contains(byte))
            return;
        if ((byte == '[' || byte == '{') && ++m_openBrackets > maxOpenBracketsAhead)
            refuse(m_place, tooDeep());
        if ((byte == ']' || byte == '}') && m_openBrackets > 0)
            --m_openBrackets;
        if (++m_marks > maxMarksAhead)
            refuse(m_place,
                   fill(Tr::tr("a value is too large; it may have %1 marks of punctuation"), maxMarksAhead));
    }

    const YamlReader &m_reader;
    YAML::Mark m_place;
    size_t m_valueCount = 0;
    size_t m_marks = 0;
    size_t m_openBrackets = 0;
};

} // namespace

int YamlDocument::lineOf(const std::string &pointer) const
{
    const auto found = lines.find(pointer);
    return found == lines.end() ? 1 : found->second;
}

YamlDocument parseYaml(const std::string &text, const std::string &name, Expressions expressions)
{
    try {
        YamlReader reader(expressions);
        YamlSource source(qs(text).replace("\r\n", "\n").replace('\r', '\n').toStdString(), reader);
        std::istream stream(&source);
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(reader)) {
        }
        return std::move(reader.document);
    } catch (const YAML::Exception &error) {
        throw Error("%1:%2: %3", name, std::max(error.mark.line, 0) + 1, error.msg);
    }
}

} // namespace graft
