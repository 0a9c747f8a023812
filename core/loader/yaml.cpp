#include "loader/yaml.h"

#include <yaml-cpp/yaml.h>

namespace graft {
namespace {

constexpr int maxYamlDepth = 64;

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

class YamlReader
{
public:
    explicit YamlReader(Expressions expressions)
        : m_expressions(expressions)
    {}

    Json read(const YAML::Node &node, const std::string &pointer, int depth)
    {
        m_size += 1 + pointer.size() + node.Scalar().size();
        if (depth > maxYamlDepth || m_size > 32 * maxYamlBytes)
            refuse(node, Tr::tr("the document is nested too deeply, or its aliases make it too large"));
        const std::string &tag = node.Tag();
        if (tag == "tag:yaml.org,2002:js" && node.IsScalar() && m_expressions == Expressions::Allow)
            return {{expressionKey, node.Scalar()}};
        if (tag.size() > 1 && tag != "tag:yaml.org,2002:str")
            refuse(node,
                   fill(Tr::tr("the tag %1 is not supported"), qs(tag).replace("tag:yaml.org,2002:", "!!")));
        if (node.IsScalar())
            return tag == "?" ? plainScalar(node.Scalar()) : Json(node.Scalar());
        if (node.IsNull())
            return {};

        Json value = node.IsMap() ? Json::object() : Json::array();
        lines[pointer] = node.Mark().line + 1;
        for (const auto &item : node) {
            if (node.IsSequence()) {
                value.push_back(read(item, fill("%1/%2", pointer, value.size()), depth + 1));
                continue;
            }
            const std::string &key = item.first.Scalar();
            if (value.contains(key))
                refuse(item.first, fill(Tr::tr("the key \"%1\" is given twice"), key));
            value[key] = read(item.second, fill("%1/%2", pointer, key), depth + 1);
        }
        return value;
    }

    std::map<std::string, int> lines;

private:
    [[noreturn]] static void refuse(const YAML::Node &node, const Text &problem)
    {
        throw YAML::Exception(node.Mark(), problem.value);
    }

    Expressions m_expressions;
    size_t m_size = 0;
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
        auto documents = YAML::LoadAll(qs(text).replace("\r\n", "\n").replace('\r', '\n').toStdString());
        std::erase_if(documents, [](const YAML::Node &document) { return document.IsNull(); });
        if (documents.size() > 1)
            throw YAML::Exception(documents[1].Mark(),
                                  fill(Tr::tr("only one document is allowed in a file")));
        YamlReader reader(expressions);
        Json value = documents.empty() ? Json() : reader.read(documents.front(), {}, 0);
        return {std::move(value), std::move(reader.lines)};
    } catch (const YAML::Exception &error) {
        throw Error("%1:%2: %3", name, std::max(error.mark.line, 0) + 1, error.msg);
    }
}

} // namespace graft
