#include "client/navigation.h"
#include "widgets/callcard.h"
#include "widgets/diffparts.h"

namespace graft {
namespace {

constexpr int shownLines = 16;

int firstChangedLine(const api::FileDiff &diff)
{
    if (diff.hunks.empty())
        return 0;
    const api::DiffHunk &hunk = diff.hunks.front();
    const auto isChange = [](const std::string &line) { return !line.starts_with(' '); };
    return hunk.newStart + int(std::ranges::find_if(hunk.lines, isChange) - hunk.lines.begin());
}

class EditCard : public CallCard
{
public:
    EditCard(Context ctx, Slots &slots)
        : CallCard(&slots)
        , m_ctx(std::move(ctx))
    {}

    void present(const ToolUse &use) override
    {
        setOutcome(use);
        const std::optional<api::FileDiff> diff = use.diff();
        const FileLocation file{diff ? diff->path : use.argument("file_path"),
                                diff ? firstChangedLine(*diff) : 0};
        subject()->setOpener([this, file] { m_ctx.emit<OpenFile>(file); });
        if (!diff) {
            setHeading(use.name == "write" ? Tr::tr("Write") : Tr::tr("Edit"), file.path);
            return setOutput(use.result);
        }
        setHeading(diff->created ? Tr::tr("Created") : Tr::tr("Edited"), file.path);
        addToHeader(lineCounts(diff->added, diff->removed));
        if (!diff->hunks.empty() || diff->truncated)
            addToBody(expandingDiffBody(*diff, shownLines));
    }

private:
    Context m_ctx;
};

void apply(Context ctx, Slots &slots)
{
    for (const char *tool : {"edit", "write"})
        slots.fill<slot::ToolViews>(ctx, tool, {[ctx, &slots] { return new EditCard(ctx, slots); }});
}

GRAFT_PLUGIN("ui-tool-edit", apply)

} // namespace
} // namespace graft
