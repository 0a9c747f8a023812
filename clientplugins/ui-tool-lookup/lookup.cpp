#include "client/navigation.h"
#include "client/turnwording.h"
#include "widgets/layouts.h"
#include "widgets/linkbutton.h"
#include "widgets/windowslots.h"

// One quiet line for each call that only looks something up.
namespace graft {
namespace {

class LookupLine : public slot::ToolCard
{
public:
    LookupLine(Context ctx, LookupWording wording)
        : m_ctx(std::move(ctx))
        , m_wording(std::move(wording))
    {
        auto *verb = new Label(m_wording.verb, Label::Muted);
        for (Label *label : {verb, m_count})
            label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        setLayout(column({row({verb, m_subject, m_count, stretch}), m_failure}, 2));
    }

    void present(const ToolUse &use) override
    {
        const auto report = use.report<api::LookupReport>();
        const std::string subject = use.argument(m_wording.subjectKey);
        m_subject->setLabel(qs(subject));
        if (m_wording.subjectKey == "file_path")
            m_subject->setOpener(
                [this, file = FileLocation{subject, firstLineOf(use)}] { m_ctx.emit<OpenFile>(file); });
        showText(m_count, report && m_wording.count ? m_wording.count(int(report->count)) : QString());
        showText(m_failure, use.state == ToolUse::State::Failed ? qs(use.result) : QString());
    }

private:
    static int firstLineOf(const ToolUse &use)
    {
        const Json arguments = Json::parse(use.arguments, nullptr, false);
        return arguments.contains("offset") && arguments["offset"].is_number_unsigned()
                   ? arguments["offset"].get<int>()
                   : 0;
    }

    Context m_ctx;
    LookupWording m_wording;
    LinkButton *m_subject = new LinkButton(Label::Mono);
    Label *m_count = new Label({}, Label::Small);
    Label *m_failure = paragraph({}, Label::Failure);
};

void apply(Context ctx, Slots &slots)
{
    using enum slot::ToolView::Lookup;
    for (const auto &[tool, wording] : lookupWordings()) {
        const auto kind = tool == "read" ? Read : wording.count ? Search : None;
        slots.fill<slot::ToolViews>(ctx, tool,
                                    {[ctx, wording] { return new LookupLine(ctx, wording); }, kind});
    }
}

GRAFT_PLUGIN("ui-tool-lookup", apply)

} // namespace
} // namespace graft
