#include "cards.h"

#include "widgets/callcard.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft {
namespace {

constexpr int chevronSize = 12;
constexpr int foldIndent = 16;

class PlainCard : public CallCard
{
public:
    void present(const ToolUse &use) override
    {
        setHeading(qs(use.name), use.arguments);
        setOutcome(use);
        setOutput(use.isOver() ? use.result : use.output);
    }
};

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

FoldButton::FoldButton(QString heading, QString detail, bool isOpen)
    : m_heading(std::move(heading))
    , m_detail(std::move(detail))
{
    setAccessibleName((m_heading + ' ' + m_detail).trimmed());
    setCheckable(true);
    setChecked(isOpen);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
}

void FoldButton::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    if (hasFocus())
        paintBox(painter, rect(), controlRadius, Ink::Selected);
    themeIcon(isChecked() ? "chevron-down" : "chevron-right")
        .paint(&painter, -1, (height() - chevronSize) / 2, chevronSize, chevronSize);
    QRect room = rect().adjusted(foldIndent, 0, 0, 0);
    if (!m_heading.isEmpty()) {
        painter.setFont(themeFont(Face::Medium));
        painter.setPen(themeColor(Ink::Text));
        painter.drawText(room, Qt::AlignVCenter, m_heading);
        room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(m_heading) + 8);
    }
    painter.setFont(themeFont(Face::Body));
    painter.setPen(themeColor(Ink::Muted));
    painter.drawText(room, Qt::AlignVCenter, m_detail);
}

ToolHolder::ToolHolder(const Slots &slots, const ToolUse &use, CallPlace place)
    : CallPlace(place)
    , m_view(slots.find<slot::ToolViews>(use.name))
{
    setLayout(column({}));
    if (m_view)
        attempt(m_view, [this] { m_card = valueOf<slot::ToolViews>(m_view).make(); });
    if (m_card) {
        m_view->value.made->add(m_card);
        layout()->addWidget(m_card);
    }
    present(use);
}

void ToolHolder::present(const ToolUse &use)
{
    if (m_view && m_card && attempt(m_view, [&] { m_card->present(use); }).empty())
        return;
    if (std::exchange(m_view, nullptr) || !m_card) {
        delete m_card;
        layout()->addWidget(m_card = new PlainCard);
    }
    m_card->present(use);
}

QWidget *makeExplored(const Slots &slots, const std::function<std::vector<Lookup>()> &lookups, bool isOpen,
                      const std::function<void(bool)> &toggled)
{
    const std::vector<Lookup> run = lookups();
    const bool isOver = std::ranges::all_of(run, &ToolUse::isOver, &Lookup::use);
    auto *fold = new FoldButton(isOver ? Tr::tr("Explored") : Tr::tr("Exploring"), countsOf(run), isOpen);
    QBoxLayout *cards = column({}, 4, {foldIndent, 0, 0, 0});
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
