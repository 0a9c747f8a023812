#include "kinds.h"
#include "widgets/card.h"
#include "widgets/diffview.h"
#include "widgets/layouts.h"
#include "widgets/sourceview.h"

#include <charconv>

namespace graft {
namespace {

constexpr int shownCodeLines = 16;

std::vector<DiffView::Hunk> hunksOf(const std::string &diff)
{
    std::vector<DiffView::Hunk> hunks;
    for (const auto part :
         std::views::split(std::string_view(diff).substr(0, diff.size() - diff.ends_with('\n')), '\n')) {
        std::string line(part.begin(), part.end());
        if (line.ends_with('\r'))
            line.pop_back();
        if (line.starts_with("@@ -")) {
            DiffView::Hunk &hunk = hunks.emplace_back();
            const char *const end = line.data() + line.size();
            std::from_chars(line.data() + line.find('-') + 1, end, hunk.oldStart);
            std::from_chars(line.data() + line.find('+') + 1, end, hunk.newStart);
        } else if (!hunks.empty()) {
            hunks.back().lines.push_back(std::move(line));
        }
    }
    return hunks;
}

Card *cardAround(LinesView *view)
{
    auto *card = new Card;
    card->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    card->body()->addLayout(column({view}, 0, {2, 2, 2, 2}));
    view->setMaximumLines(shownCodeLines);
    view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    return card;
}

} // namespace

NodeWidget makeCode(const NodePlace &)
{
    auto *view = new SourceView;
    return {cardAround(view), [view](const Json &given) {
                const auto code = fromJson<node::Code>(given);
                view->keepingPlace([&] { view->setCode(qs(code.language), qs(code.text).remove('\r')); });
            }};
}

NodeWidget makeDiff(const NodePlace &)
{
    auto *view = new DiffView;
    return {cardAround(view), [view](const Json &given) {
                const auto diff = fromJson<node::Diff>(given);
                view->keepingPlace([&] { view->setDiff(diff.path, hunksOf(diff.text)); });
            }};
}

} // namespace graft
