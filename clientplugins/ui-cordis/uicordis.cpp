#include "actions.h"
#include "panel.h"
#include "remote/connection.h"
#include "widgets/callcard.h"
#include "widgets/callslots.h"
#include "widgets/pluginslots.h"

// What the window shows of creator mode: the cards of its tools, and the list of dynamic plugins.
namespace graft {
namespace {

bool namesVersion(const ToolUse &use)
{
    return use.name.starts_with("cordis_") && use.report<api::DynamicRef>();
}

class CreatorCard : public CallCard
{
public:
    CreatorCard(Slots &slots, QString verb, std::string subjectKey)
        : CallCard(&slots)
        , m_verb(std::move(verb))
        , m_subjectKey(std::move(subjectKey))
    {}

    void present(const ToolUse &use) override
    {
        setHeading(m_verb, use.argument(m_subjectKey));
        setOutcome(use, qs(use.report<api::DynamicRef>()
                               .value_or(api::DynamicRef{{}, use.argument("packageId")})
                               .packageId));
        setOutput(use.state == ToolUse::State::Failed ? use.result : "");
    }

private:
    QString m_verb;
    std::string m_subjectKey;
};

void apply(Context ctx, Slots &slots, Connection &)
{
    const auto addCard = [&](const std::string &tool, const QString &verb, const std::string &subjectKey) {
        slots.fill<slot::ToolViews>(
            ctx, tool, {[&slots, verb, subjectKey] { return new CreatorCard(slots, verb, subjectKey); }});
    };
    addCard("cordis_inspect", Tr::tr("Inspect"), "what");
    addCard("cordis_define", Tr::tr("Define plugin"), "name");
    addCard("cordis_run", Tr::tr("Run plugin"), "pluginId");
    addCard("cordis_stop", Tr::tr("Stop plugin"), "pluginId");
    addCard("cordis_undefine", Tr::tr("Delete plugin"), "pluginId");

    const auto addAction = [&](const std::string &key, const QString &text, auto act) {
        const auto run = [ctx, act](const ToolUse &use, int64_t) {
            act(ctx, use.report<api::DynamicRef>().value_or(api::DynamicRef()));
        };
        slots.fill<slot::CallActions>(ctx, key, {text, namesVersion, run});
    };
    addAction("dynamic-code", Tr::tr("Code"), reviewDynamic);
    addAction("dynamic-save", Tr::tr("Save as a package"), saveDynamic);
    slots.fill<slot::PluginsTab>(ctx, "dynamic", {Tr::tr("Dynamic"), std::bind_front(makeDynamicPanel, ctx)},
                                 5);
}

GRAFT_PLUGIN("ui-cordis", apply)

} // namespace
} // namespace graft
