#include "markdown.h"

#include "api/turns.h"

#include <QDateTime>
#include <QRegularExpression>

namespace graft {
namespace {

// The fence is longer than any run of backticks in the text, so the text cannot end it.
std::string fenced(std::string_view text, std::string_view language = {})
{
    size_t longest = 2;
    for (size_t at = 0, run = 0; at < text.size(); ++at) {
        run = text[at] == '`' ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    return fill("%1%2\n%3%4%1\n\n", std::string(longest + 1, '`'), language, text,
                text.ends_with('\n') ? "" : "\n");
}

std::string escaped(std::string_view text)
{
    static const QRegularExpression markup(R"(([\\`*_<>\[\]&#~]))");
    return qs(text).simplified().replace(markup, R"(\\1)").toStdString();
}

} // namespace

std::string markdownHeading(const api::SessionInfo &session)
{
    return fill("# %1\n\n%2, %3\n\n", escaped(session.title), escaped(session.cwd),
                QDateTime::fromMSecsSinceEpoch(session.createdAt).toString("yyyy-MM-dd HH:mm"));
}

std::string markdownOf(const api::SessionEvent &event)
{
    if (const auto user = event.as<api::UserMessage>(); user && user->source.kind == "user")
        return fill("## %1\n\n%2", Tr::tr("User"), fenced(api::textOf(user->content), "text"));
    if (const auto reply = event.as<api::AssistantMessage>()) {
        const std::string text = api::textOf(reply->message.content);
        return text.empty() ? "" : fill("## Graft\n\n%1\n\n", trimmed(text));
    }
    if (const auto call = event.as<api::ToolCall>())
        return fill("**%1**\n\n%2", escaped(call->name), fenced(call->arguments, "json"));
    if (const auto result = event.as<api::ToolResult>()) {
        const auto blocks = api::blocksOf<api::ToolResultBlock>(result->message.content);
        return blocks.empty() ? "" : fenced(api::textOf(blocks.front()->content));
    }
    if (const auto call = event.as<api::NestedCall>())
        return fill("- **%1** %2\n\n", escaped(call->name),
                    escaped(firstBytes(dumpJson(call->arguments), 200)));
    if (const auto result = event.as<api::NestedResult>(); result && result->isError)
        return fill("- **%1** ✗ %2\n\n", escaped(result->name),
                    escaped(firstBytes(api::textOf(result->content), 200)));
    if (const auto end = event.as<api::TurnEnd>(); end && end->reason.kind != api::TurnEndKind::Completed)
        return fill("> %1\n\n", escaped(api::describe(end->reason)));
    return {};
}

} // namespace graft
