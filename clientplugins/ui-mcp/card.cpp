#include "kernel/jsonfile.h"
#include "servers.h"
#include "widgets/callcard.h"

namespace graft {
namespace {

std::string briefly(const Json &arguments)
{
    constexpr size_t longest = 300;
    std::vector<std::string> parts;
    for (const auto &[key, value] :
         arguments.is_object() ? arguments.get<Json::object_t>() : Json::object_t())
        parts.push_back(
            fill("%1: %2", key,
                 firstBytes(value.is_string() ? value.get<std::string>() : dumpJson(value), longest)));
    return join(parts, ", ");
}

class McpCard : public CallCard
{
public:
    McpCard(Slots &slots, const api::McpOverview &overview)
        : CallCard(&slots)
        , m_overview(overview)
    {}

    void present(const ToolUse &use) override
    {
        const bool isIndirect = use.name == "mcp_call";
        const api::McpCall call = callOf(use, isIndirect ? use.argument("name") : use.name);
        Json arguments;
        try {
            arguments = parseJson(use.arguments);
        } catch (const Error &) {
            // The call fails, and its result says why.
        }
        const QString title = qs(call.title).simplified();
        setHeading(call.server.empty() ? title : qs(call.server).left(20) + " · " + title,
                   briefly(isIndirect ? valueAt(arguments, {"arguments"}) : arguments));
        setOutcome(use);
        setOutput(use.isOver() ? use.result : use.output);
        addImages(use, title);
    }

private:
    // Only a result names its server and tool.
    api::McpCall callOf(const ToolUse &use, const std::string &alias) const
    {
        if (const auto meta = use.report<api::McpResultMeta>(); meta && meta->mcp)
            return *meta->mcp;
        for (const api::McpServerEntry &entry : m_overview.servers) {
            const auto tool = std::ranges::find(entry.status.tools, alias, &api::McpToolStatus::alias);
            if (tool != entry.status.tools.end())
                return {entry.status.name, tool->name, tool->title};
        }
        return {.title = alias.empty() ? use.name : alias};
    }

    const api::McpOverview &m_overview;
};

} // namespace

void addCallCards(const Context &ctx, const api::McpOverview &overview)
{
    auto &slots = ctx.get<Slots>();
    for (const char *tool : {"mcp__*", "mcp_call"})
        slots.fill<slot::ToolViews>(ctx, tool, {[&] { return new McpCard(slots, overview); }});
}

} // namespace graft
