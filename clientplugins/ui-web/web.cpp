#include "widgets/callcard.h"

namespace graft {
namespace {

class WebCard : public CallCard
{
public:
    void present(const ToolUse &use) override
    {
        const Json arguments = Json::parse(use.arguments, nullptr, false);
        const auto report = use.report<api::LookupReport>();
        if (arguments.contains("queries"))
            setHeading(Tr::tr("Web search"), queriesIn(arguments["queries"]));
        else
            setHeading(Tr::tr("Web page"), use.argument("url"));
        setOutcome(use, report ? Tr::tr("results: %1").arg(report->count) : QString());
        setOutput(use.state == ToolUse::State::Failed ? std::string(firstBytes(use.result, 500)) : "");
    }

private:
    static std::string queriesIn(const Json &queries)
    {
        std::vector<std::string> texts;
        for (const Json &query : queries)
            texts.push_back(query.is_string() ? query.get<std::string>() : dumpJson(query));
        return join(texts, " · ");
    }
};

void apply(Context ctx, Slots &slots)
{
    for (const char *tool : {"web_fetch", "web_search"})
        slots.fill<slot::ToolViews>(ctx, tool, {[] { return new WebCard; }});
}

GRAFT_PLUGIN("ui-web", apply)

} // namespace
} // namespace graft
