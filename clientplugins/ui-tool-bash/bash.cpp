#include "client/printable.h"
#include "client/wording.h"
#include "widgets/callcard.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"

// The cards of commands, and of the jobs that they become in the background.
namespace graft {
namespace {

/// A card that ends in what a command printed, and how it ended.
class ReportCard : public CallCard
{
protected:
    using CallCard::CallCard;

    void showReport(const ToolUse &use, const std::optional<api::CommandReport> &report)
    {
        // A report keeps the colours, but only of the end. The model was told more, and a note or two.
        constexpr size_t noteBytes = 500;
        if (!report)
            return setOutput(use.isOver() ? use.output + use.result : use.output);
        setOutput(report->output, use.result.size() > report->output.size() + noteBytes ? use.result : "");
        if (const QString failure = failureWordOf(*report); !failure.isEmpty())
            setFailure(failure);
    }
};

class CommandCard : public ReportCard
{
public:
    explicit CommandCard(Slots &slots)
        : ReportCard(&slots)
    {}

    void present(const ToolUse &use) override
    {
        constexpr size_t headerBytes = 72;
        const auto report = use.report<api::CommandReport>();
        const std::string command = use.argument("command");
        const bool isLong = command.size() > headerBytes || command.contains('\n');
        const bool isJob = report && !report->exitCode && report->durationMs == 0;
        setHeading(isJob    ? Tr::tr("Started")
                   : report ? Tr::tr("Ran")
                            : Tr::tr("Run"),
                   isLong ? use.argument("description") : command);
        if (isLong && !std::exchange(m_showsCommand, true))
            addCommand(command);
        setOutcome(use, isJob    ? Tr::tr("in the background")
                        : report ? durationText(report->durationMs)
                                 : QString());
        showReport(use, report);
    }

private:
    void addCommand(const std::string &command)
    {
        constexpr int shownLines = 6;
        auto *text = new GrowingEdit(themeFont(Face::Mono), shownLines);
        text->setAccessibleName(Tr::tr("Command"));
        text->setReadOnly(true);
        text->setPlainText("$ " + revealed(qs(trimmed(command))));
        addToBody(holding(row({text}, 0, {11, 6, 11, 4})));
    }

    bool m_showsCommand = false;
};

class JobCard : public ReportCard
{
public:
    explicit JobCard(Slots &slots)
        : ReportCard(&slots)
    {}

    void present(const ToolUse &use) override
    {
        setHeading(use.name == "job_list"   ? Tr::tr("List jobs")
                   : use.name == "job_kill" ? Tr::tr("Stop job")
                                            : Tr::tr("Check job"),
                   use.argument("job_id"));
        const auto report = use.report<api::CommandReport>();
        setOutcome(use, report && report->exitCode == 0 ? Tr::tr("finished") : QString());
        showReport(use, report);
    }
};

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::ToolViews>(ctx, "bash", {[&slots] { return new CommandCard(slots); }});
    for (const char *tool : {"job_list", "job_output", "job_kill"})
        slots.fill<slot::ToolViews>(ctx, tool, {[&slots] { return new JobCard(slots); }});
}

GRAFT_PLUGIN("ui-tool-bash", apply)

} // namespace
} // namespace graft
