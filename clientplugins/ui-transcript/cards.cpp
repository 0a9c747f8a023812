#include "cards.h"

#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft {
namespace {

QString countsOf(const std::vector<Lookup> &lookups)
{
    std::set<std::string> files;
    int searches = 0;
    int failures = 0;
    for (const auto &[use, kind] : lookups) {
        if (use->state == ToolUse::State::Failed)
            ++failures;
        else if (kind == slot::ToolView::Read)
            files.insert(use->argument("file_path"));
        else
            ++searches;
    }
    QStringList counts;
    if (!files.empty())
        counts << (files.size() == 1 ? Tr::tr("1 file") : Tr::tr("%1 files").arg(files.size()));
    if (searches > 0)
        counts << (searches == 1 ? Tr::tr("1 search") : Tr::tr("%1 searches").arg(searches));
    if (failures > 0)
        counts << Tr::tr("%1 failed").arg(failures);
    return counts.join(Tr::tr(", "));
}

} // namespace

QWidget *makeExplored(const Slots &slots, const std::function<std::vector<Lookup>()> &lookups, bool isOpen,
                      const std::function<void(bool)> &toggled)
{
    const std::vector<Lookup> run = lookups();
    const bool isOver = std::ranges::all_of(run, &ToolUse::isOver, &Lookup::use);
    auto *fold = new FoldButton(isOver ? Tr::tr("Explored") : Tr::tr("Exploring"), countsOf(run), isOpen);
    QBoxLayout *cards = column({}, 4, {FoldButton::indent, 0, 0, 0});
    QWidget *explored = holding(column({fold, cards}, 4));
    const auto unfold = [=, &slots](bool isNowOpen) {
        toggled(isNowOpen);
        clearLayout(cards);
        for (const Lookup &lookup : isNowOpen ? lookups() : std::vector<Lookup>())
            cards->addWidget(new ToolHolder(slots, *lookup.use));
    };
    QObject::connect(fold, &FoldButton::toggled, explored, unfold);
    unfold(isOpen);
    return explored;
}

QWidget *makeNotice(const Slots &slots, const Notice &notice)
{
    QBoxLayout *box = column({});
    for (const Contribution &view : slots.list<slot::NoticeView>())
        box->addWidget(makeWidget(view, [&] { return valueOf<slot::NoticeView>(view)(notice); }));
    return holding(box);
}

QWidget *makeTurnEnd(const api::TurnEndReason &reason)
{
    const QString text = printable(qs(api::describe(reason)));
    if (reason.kind == api::TurnEndKind::Aborted)
        return paragraph(text);
    auto *card = new Card;
    card->setBorder(reason.kind == api::TurnEndKind::Error ? Ink::Error : Ink::Warning);
    card->body()->setContentsMargins(12, 10, 12, 10);
    card->body()->addWidget(paragraph(text, Label::Body));
    return card;
}

} // namespace graft
