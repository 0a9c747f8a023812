#include "search.h"

#include <QRegularExpression>

namespace graft::mcp {
namespace {

constexpr std::string_view aliasPrefix = "mcp__";
constexpr size_t maxDefinitions = 5;
constexpr size_t maxNames = 40;
constexpr qsizetype maxWords = 16;

struct Match
{
    api::ToolSchema tool;
    double score = 0;
};

// A word counts for more in a name than in a description, and the more the rarer it is.
void score(std::vector<Match> &matches, const QString &query)
{
    static const QRegularExpression gaps(R"([^\p{L}\p{N}]+)");
    std::vector<std::pair<QString, QString>> texts;
    for (const Match &match : matches)
        texts.emplace_back(qs(match.tool.name).mid(aliasPrefix.size()).toLower(),
                           qs(match.tool.description).toLower());
    for (QString word : query.toLower().split(gaps, Qt::SkipEmptyParts).mid(0, maxWords)) {
        if (word.size() > 3 && word.endsWith(u's'))
            word.chop(1);
        std::vector<int> weights;
        for (const auto &[name, description] : texts)
            weights.push_back((name.contains(word) ? 3 : 0) + (description.contains(word) ? 1 : 0));
        const auto holders = double(std::ssize(weights) - std::ranges::count(weights, 0));
        for (size_t index = 0; index < matches.size(); ++index)
            matches[index].score += weights[index] * std::log(1 + double(matches.size()) / (1 + holders));
    }
}

std::string search(std::vector<api::ToolSchema> tools, const std::string &query)
{
    std::vector<Match> matches;
    for (api::ToolSchema &tool : tools) {
        if (tool.name.starts_with(aliasPrefix))
            matches.push_back({std::move(tool)});
    }
    const size_t total = matches.size();
    const QStringList named = qs(query).replace(u',', u' ').simplified().split(u' ');
    const auto isNamed = [&](const Match &match) { return named.contains(qs(match.tool.name)); };
    if (std::ranges::any_of(matches, isNamed)) {
        std::erase_if(matches, std::not_fn(isNamed));
    } else {
        score(matches, qs(query));
        std::erase_if(matches, [](const Match &match) { return match.score == 0; });
        std::ranges::sort(matches, {}, [](const Match &match) {
            return std::tuple(-match.score, match.tool.name.size(), std::string_view(match.tool.name));
        });
    }
    if (matches.empty())
        return fill("None of the %1 tools matches. Try other words, or the name of a server.", total);

    std::string text;
    for (size_t index = 0; index < std::min(matches.size(), maxDefinitions + maxNames); ++index) {
        const api::ToolSchema &tool = matches[index].tool;
        if (index < maxDefinitions)
            text += fill("## %1\n%2\nArguments: %3\n\n", tool.name, tool.description, tool.parameters);
        else if (index == maxDefinitions)
            text += fill("%1 more match. Search for a name to see its definition: %2", matches.size() - index,
                         tool.name);
        else
            text += ", " + tool.name;
    }
    return std::string(trimmed(text));
}

} // namespace

Tool searchTool(const Context &ctx, const std::vector<std::string> &serverNames)
{
    return {
        {searchToolName,
         fill(
             "Find tools of the user's MCP servers, and get their definitions. Look here before you conclude that "
             "you cannot do something. The servers: %1",
             firstBytes(join(serverNames, ", "), 2000)),
         R"({"type":"object","properties":{"query":{"type":"string","description":"Keywords, or exact names of )"
         R"(tools"}},"required":["query"]})"},
        true,
        [ctx](const ToolCallPtr &call, const Stop &) {
            return ready(
                ToolResult::text(search(ctx.get<Tools>().schemas(call->agent->scope(), Exposure::Unlisted),
                                        call->arguments.at("query").get<std::string>())));
        }};
}

Tool callTool(const Context &ctx)
{
    return {{callToolName, "Call a tool whose definition mcp_search has given you.",
             R"({"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"object",)"
             R"("properties":{},"additionalProperties":true}},"required":["name"]})"},
            false,
            [ctx](const ToolCallPtr &call, Stop stop) {
                const auto name = call->arguments.at("name").get<std::string>();
                if (!name.starts_with(aliasPrefix) || !call->origin.app.empty())
                    throw Error("\"%1\" is not the name of an MCP tool. Get it from mcp_search.",
                                firstBytes(name, 100));
                // Under the same id, so that its question, its progress and its result are this call's.
                return ctx.get<Tools>().execute(
                    {call->id, name, dumpJson(call->arguments.value("arguments", Json::object()))},
                    call->agent, std::move(stop));
            }};
}

} // namespace graft::mcp
