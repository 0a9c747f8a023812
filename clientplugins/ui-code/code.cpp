#include "api/code.h"

#include "calllist.h"
#include "client/currentsession.h"
#include "client/lifetime.h"
#include "client/wording.h"
#include "kernel/jsonfile.h"
#include "widgets/callcard.h"
#include "widgets/expander.h"
#include "widgets/foldbutton.h"
#include "widgets/layouts.h"
#include "widgets/sourceview.h"
#include "widgets/subagentslots.h"
#include "widgets/toast.h"

#include <QApplication>
#include <ranges>

// The cards of run_code and workflow.
namespace graft {
namespace {

/// A card for a call that runs code, which unfolds on demand.
class SourceCard : public CallCard
{
protected:
    void addSource(const QString &heading, const std::string &code)
    {
        constexpr int shownLines = 30;
        const QString text = qs(code).replace("\r\n", "\n");
        const int lines = int(text.count('\n') + !text.endsWith('\n'));
        auto *fold = new FoldButton(heading, Tr::tr("%n line(s)", nullptr, lines), false);
        QBoxLayout *unfolded = column({});
        addToBody(holding(column({row({fold}, 0, {12, 5, 12, 4}), unfolded}, 0)));
        connect(fold, &FoldButton::toggled, this, [=, this](bool isOpen) {
            holdTranscriptAround(this);
            clearLayout(unfolded);
            if (!isOpen)
                return;
            auto *view = new SourceView;
            view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
            view->setSource("code.js", text, 1);
            view->setAccessibleName(heading);
            unfolded->addWidget(new Expander(view, shownLines));
        });
    }

    void showEnd(const ToolUse &use)
    {
        const auto report = use.report<api::CodeReport>();
        setOutcome(use, report ? durationText(report->durationMs) : QString());
        setOutput(use.isOver() ? use.result : use.output);
    }
};

class CodeCard : public SourceCard
{
public:
    explicit CodeCard(const Slots &slots)
        : m_calls(new CallList(slots, m_summary, [this] {
            const auto *place = dynamic_cast<slot::CallPlace *>(parentWidget());
            return place ? *place : slot::CallPlace();
        }))
    {
        m_summary->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        addToHeader(m_summary);
    }

    void present(const ToolUse &use) override
    {
        if (!m_isBuilt || use.isOver())
            setHeading(use.isOver() ? Tr::tr("Ran code") : Tr::tr("Run code"), use.argument("description"));
        if (!std::exchange(m_isBuilt, true)) {
            addSource(Tr::tr("Code"), use.argument("code"));
            addToBody(m_calls);
        }
        m_calls->present(use);
        showEnd(use);
    }

private:
    Label *m_summary = new Label({}, Label::Small);
    CallList *m_calls;
    bool m_isBuilt = false;
};

std::optional<api::Workflow> workflowOf(const ToolUse &use)
{
    try {
        const Json arguments = parseJson(use.arguments);
        auto workflow = fromJson<api::Workflow>(valueAt(arguments, {"meta"}));
        workflow.script = fromJson<std::string>(valueAt(arguments, {"script"}));
        workflow.args = valueAt(arguments, {"args"});
        return workflow;
    } catch (const Error &) {
        return std::nullopt;
    }
}

void save(const Context &ctx, const api::Workflow &workflow, bool mayReplace)
{
    const auto tell = [=](bool isSaved) {
        const QString command = '/' + qs(workflow.name);
        if (isSaved)
            showToast(ctx, {Tr::tr("Saved. Type %1 to run it again.").arg(command)});
        else
            showToast(ctx, {Tr::tr("You have another workflow called %1.").arg(command), Tr::tr("Replace it"),
                            [=] { save(ctx, workflow, true); }, true});
    };
    callFor<api::SaveWorkflow>(ctx, qApp, {workflow, mayReplace}, tell,
                               toastFailure(ctx, Tr::tr("The workflow was not saved: %1")));
}

class WorkflowCard : public SourceCard
{
public:
    explicit WorkflowCard(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    void present(const ToolUse &use) override
    {
        if (!std::exchange(m_isBuilt, true))
            build(use);
        showEnd(use);
    }

private:
    void build(const ToolUse &use)
    {
        const std::optional<api::Workflow> workflow = workflowOf(use);
        setHeading(Tr::tr("Workflow"), workflow ? workflow->name : "");
        if (!workflow)
            return;
        auto *button = new Button(Tr::tr("Save as command"), Button::Flat);
        connect(button, &Button::clicked, this, [this, saved = *workflow] { save(m_ctx, saved, false); });
        addToBody(
            holding(row({{paragraph(qs(workflow->description), Label::Body), 1}, button}, 8, {12, 6, 6, 0})));
        addSource(Tr::tr("Script"), workflow->script);
        addToBody(slot::subagentsOfCall(m_ctx.get<Slots>(), use.callId));
    }

    Context m_ctx;
    bool m_isBuilt = false;
};

void saveLatest(const Context &ctx)
{
    for (const ConversationEntry &entry :
         ctx.get<CurrentSession>().conversation().entries() | std::views::reverse) {
        const auto *use = std::get_if<ToolUse>(&entry);
        if (const auto workflow = use && use->name == "workflow" ? workflowOf(*use) : std::nullopt)
            return save(ctx, *workflow, false);
    }
    showToast(ctx, {Tr::tr("The last turn ran no workflow.")});
}

void apply(Context ctx, Slots &slots, Connection &, CurrentSession &)
{
    slots.fill<slot::ToolViews>(ctx, "run_code", {[&slots] { return new CodeCard(slots); }});
    slots.fill<slot::ToolViews>(ctx, "workflow", {[ctx] { return new WorkflowCard(ctx); }});
    slots.fill<slot::Actions>(
        ctx, "save-workflow",
        {Tr::tr("Save the last workflow as a command"), {}, [ctx] { saveLatest(ctx); }});
}

GRAFT_PLUGIN("ui-code", apply)

} // namespace
} // namespace graft
