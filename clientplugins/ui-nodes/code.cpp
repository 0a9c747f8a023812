#include "client/unifieddiff.h"
#include "kinds.h"
#include "widgets/card.h"
#include "widgets/diffview.h"
#include "widgets/layouts.h"
#include "widgets/sourceview.h"

namespace graft {
namespace {

constexpr int shownCodeLines = 16;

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
