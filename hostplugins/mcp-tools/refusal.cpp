#include "refusal.h"

#include <QRegularExpression>

namespace graft::mcp {
namespace {

// Providers name the tool, or give its place in the list. Empty if this one does neither.
std::string toolBlamedIn(const QString &message, const std::vector<api::ToolSchema> &tools)
{
    static const QRegularExpression gaps("[^A-Za-z0-9_-]+");
    static const QRegularExpression declaration(R"(function_?declarations\[(\d+))",
                                                QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression place(R"(\btools[.\[/](\d+))");
    const QStringList words = message.split(gaps);
    for (const api::ToolSchema &tool : tools) {
        if (tool.name.starts_with("mcp__") && words.contains(qs(tool.name)))
            return tool.name;
    }
    const auto match = (message.contains(declaration) ? declaration : place).match(message);
    const size_t index = match.hasMatch() ? match.captured(1).toULong() : tools.size();
    return index < tools.size() ? tools[index].name : "";
}

bool setAside(const std::vector<McpServerPtr> &servers, const std::string &alias, const std::string &words)
{
    for (const McpServerPtr &server : servers) {
        const McpTools tools = server->tools();
        if (const auto tool = std::ranges::find(*tools, alias, &McpTool::alias); tool != tools->end()) {
            server->setAside(tool->name, fill(Tr::tr("The provider refused its definition. %1"), words));
            return true;
        }
    }
    return false;
}

} // namespace

bool recoverFromRefusal(const Context &ctx, Offers &offers, const Step &step, api::LlmFailure failure,
                        int attempt)
{
    static const QRegularExpression aboutDefinitions(
        R"(schema|grammar|function_?declarations|\btools[.\[/]\d|function\W+(\S+\W+)?parameters|too many tools|'tools')",
        QRegularExpression::CaseInsensitiveOption);
    using enum api::FailureCode;
    // The name of a tool can make its refusal look like one of an image or a signature.
    const bool isRefusal =
        failure.code == InvalidRequest || failure.code == ImageRejected || failure.code == ReasoningRejected;
    if (!isRefusal || !qs(failure.message).contains(aboutDefinitions))
        return false;

    const std::string blamed = toolBlamedIn(qs(failure.message), step.request->prefix->tools);
    if (setAside(ctx.get<Mcp>().serversOf(*step.agent), blamed, failure.message))
        failure.message =
            fill(Tr::tr("The provider refused the definition of %1, so that tool is set aside."), blamed);
    else if (blamed.empty() && offers.stopListing(step.agent))
        failure.message =
            fill(Tr::tr("The provider refused the tools, so those of MCP servers are now found by search."));
    else
        return false;

    Session &session = step.agent->session();
    api::RequestPrefix prefix{step.request->prefix->system, ctx.get<Tools>().schemas(step.agent->scope())};
    if (prefix == *step.request->prefix)
        return false;
    session.append(api::LlmRetry{attempt, attempt + 1, 0, failure});
    session.append(api::RequestHeader{step.request->model, prefix});
    step.request->prefix = std::make_shared<const api::RequestPrefix>(std::move(prefix));
    return true;
}

} // namespace graft::mcp
