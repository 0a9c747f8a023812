#include "diffparts.h"

#include "diffview.h"
#include "expander.h"
#include "layouts.h"

namespace graft {
namespace {

DiffView *viewOf(const api::FileDiff &diff)
{
    std::vector<DiffView::Hunk> hunks;
    for (const api::DiffHunk &hunk : diff.hunks)
        hunks.push_back({hunk.oldStart, hunk.newStart, hunk.lines});
    auto *view = new DiffView;
    view->setDiff(diff.path, hunks);
    return view;
}

QWidget *withNote(QWidget *view, const api::FileDiff &diff)
{
    QBoxLayout *body = column({view}, 0);
    if (diff.truncated)
        body->addLayout(row({new Label(Tr::tr("This change is too large to show in full."), Label::Small)}, 0,
                            {12, 6, 12, 6}));
    return holding(body);
}

} // namespace

QWidget *lineCounts(int added, int removed)
{
    QBoxLayout *counts = row({});
    for (const auto &[sign, count, ink] :
         {std::tuple("+", added, Ink::Accent), std::tuple("−", removed, Ink::Error)}) {
        if (count == 0)
            continue;
        auto *label = new Label(sign + QString::number(count));
        label->setInk(ink);
        counts->addWidget(label);
    }
    QWidget *widget = holding(counts);
    widget->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    return widget;
}

QWidget *diffBody(const api::FileDiff &diff, int maximumLines)
{
    DiffView *view = viewOf(diff);
    view->setMaximumLines(maximumLines);
    return withNote(view, diff);
}

QWidget *expandingDiffBody(const api::FileDiff &diff, int collapsedLines)
{
    return withNote(new Expander(viewOf(diff), collapsedLines), diff);
}

} // namespace graft
