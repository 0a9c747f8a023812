#include "client/printable.h"
#include "client/turnwording.h"
#include "client/wording.h"
#include "tuikit/dialogs.h"

#include <QRegularExpression>

// The cards of commands, edits and lookups.
namespace graft::tui {
namespace {

constexpr size_t shownDiffLines = 16;

// A command's colours would only be noise as signs. Every other code is shown.
std::string withoutColors(const std::string &output)
{
    static const QRegularExpression color(R"(\e\[[0-9;]*m)");
    return qs(output).remove(color).toStdString();
}

CallCard commandCard(const ToolUse &use, bool isUnfolded)
{
    constexpr size_t headingBytes = 60;
    const auto report = use.report<api::CommandReport>();
    const std::string command = use.argument("command");
    const bool isLong = command.size() > headingBytes || command.contains('\n');
    CallCard card{report ? Tr::tr("Ran") : Tr::tr("Run"), isLong ? use.argument("description") : command};
    if (report && report->durationMs > 0)
        card.details = {{failureWordOf(*report), Ink::Error}, {durationText(report->durationMs), Ink::Muted}};
    const std::string &output = report && !isUnfolded ? report->output
                                : use.isOver()        ? use.result
                                                      : use.output;
    if (isLong || !output.empty())
        card.body =
            column({isLong ? excerpt("$ " + revealed(qs(command)).toStdString(), isUnfolded, false, Ink::Text)
                           : Node(),
                    excerpt(withoutColors(output), isUnfolded, true)});
    return card;
}

Node startOf(api::FileDiff diff)
{
    size_t room = shownDiffLines;
    size_t hidden = 0;
    for (api::DiffHunk &hunk : diff.hunks) {
        const size_t kept = std::min(room, hunk.lines.size());
        hidden += hunk.lines.size() - kept;
        room -= kept;
        hunk.lines.resize(kept);
    }
    std::erase_if(diff.hunks, [](const api::DiffHunk &hunk) { return hunk.lines.empty(); });
    return column({{std::move(diff)}, moreLines(int(hidden))});
}

CallCard editCard(const ToolUse &use, bool isUnfolded)
{
    const std::optional<api::FileDiff> diff = use.diff();
    if (!diff)
        return {use.name == "write" ? Tr::tr("Write") : Tr::tr("Edit"),
                use.argument("file_path"),
                {},
                excerpt(use.result, isUnfolded, false)};
    return {diff->created ? Tr::tr("Created") : Tr::tr("Edited"),
            diff->path,
            {{diff->added ? fill("+%1", diff->added) : "", Ink::Accent},
             {diff->removed ? fill("−%1", diff->removed) : "", Ink::Error}},
            isUnfolded ? fixed(use.callId, [&use] { return Node{use.diff().value_or(api::FileDiff())}; })
                       : startOf(*diff)};
}

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::ToolViews>(ctx, "bash", commandCard);
    for (const char *tool : {"edit", "write"})
        slots.fill<slot::ToolViews>(ctx, tool, editCard);
    for (const auto &[tool, wording] : lookupWordings()) {
        slots.fill<slot::ToolViews>(ctx, tool, [wording](const ToolUse &use, bool isUnfolded) {
            const auto report = use.report<api::LookupReport>();
            return CallCard{
                wording.verb,
                use.argument(wording.subjectKey),
                {{report && wording.count ? wording.count(int(report->count)) : QString(), Ink::Muted}},
                use.state == ToolUse::State::Failed || isUnfolded ? excerpt(use.result, isUnfolded, false)
                                                                  : Node()};
        });
    }
}

GRAFT_PLUGIN("tui-tools", apply)

} // namespace
} // namespace graft::tui
