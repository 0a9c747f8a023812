#include "mcp/protocol.h"

#include <QByteArray>

namespace graft::mcp {
namespace {

constexpr std::string_view opening = "=?base64?";
constexpr std::string_view closing = "?=";

bool isWrapped(std::string_view value)
{
    return value.starts_with(opening) && value.substr(opening.size()).ends_with(closing);
}

} // namespace

bool isLegacyVersion(std::string_view version)
{
    return std::ranges::count(legacyVersions, version) > 0;
}

Json implementation()
{
    return {{"name", "graft"}, {"title", "Graft"}, {"version", GRAFT_VERSION}};
}

const Json &at(const Json &value, std::initializer_list<std::string_view> path)
{
    static const Json none;
    const Json *place = &value;
    for (const std::string_view key : path) {
        const auto found = place->find(key);
        if (found == place->end())
            return none;
        place = &*found;
    }
    return *place;
}

std::string textAt(const Json &value, std::initializer_list<std::string_view> path)
{
    const Json &found = at(value, path);
    return found.is_string() ? found.get<std::string>() : "";
}

std::optional<std::string> routingName(std::string_view method, const Json &params)
{
    if (method == "tools/call" || method == "prompts/get")
        return textAt(params, {"name"});
    if (method == "resources/read")
        return textAt(params, {"uri"});
    if (method.starts_with("tasks/"))
        return textAt(params, {"taskId"});
    return {};
}

std::string encodeHeaderValue(std::string_view value)
{
    const bool isPrintable = std::ranges::all_of(value, [](char byte) { return byte >= ' ' && byte <= '~'; });
    // An empty header is not sent at all.
    if (isPrintable && !value.empty() && trimmed(value) == value && !isWrapped(value))
        return std::string(value);
    return fill("%1%2%3", opening, QByteArray(value.data(), qsizetype(value.size())).toBase64().toStdString(),
                closing);
}

std::string decodeHeaderValue(std::string_view value)
{
    if (!isWrapped(value))
        return std::string(value);
    value = value.substr(opening.size(), value.size() - opening.size() - closing.size());
    const auto decoded = QByteArray::fromBase64Encoding(QByteArray(value.data(), qsizetype(value.size())),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded)
        throw Error("the header's value is not Base64");
    return decoded.decoded.toStdString();
}

} // namespace graft::mcp
