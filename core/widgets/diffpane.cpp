#include "diffpane.h"

#include "card.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "composerslots.h"
#include "diffparts.h"
#include "diffview.h"
#include "layouts.h"
#include "paint.h"
#include "stateview.h"

#include <QScrollBar>

namespace graft {
namespace {

using DiffPaneOpened = Emit<"client/diff-pane-opened", const DiffPane *>;

// It gives way by closing, whereas a page that it covers stays open.
constexpr int overOtherPages = -20;
// As a stretch factor, beside the 1 of a spacer.
constexpr int allSpareRoom = 1000;
// Unlike the lines of one view, cards cost something while they are out of sight.
constexpr size_t maxHunkCards = 200;

/// The cards are used again, so that the scrolling and the keyboard's place outlast a new diff.
class HunkCards : public QWidget
{
public:
    HunkCards() { setLayout(column({m_column, stretch})); }

    void setHunks(const std::string &path, const std::vector<DiffView::Hunk> &hunks,
                  std::vector<slot::Action> actions)
    {
        m_actions = std::move(actions);
        for (; m_cards.size() > hunks.size(); m_cards.pop_back())
            delete m_cards.back().card;
        while (m_cards.size() < hunks.size())
            addCard();
        for (size_t index = 0; index < hunks.size(); ++index) {
            m_cards[index].place->setText(Tr::tr("Hunk %1 of %2").arg(index + 1).arg(hunks.size()));
            m_cards[index].button->setText(m_actions[index].text);
            m_cards[index].view->setDiff(path, {hunks[index]});
        }
    }

private:
    struct Parts
    {
        Card *card;
        Label *place;
        Button *button;
        DiffView *view;
    };

    void addCard()
    {
        const Parts parts{new Card, new Label({}, Label::Muted), new Button({}, Button::Flat), new DiffView};
        parts.view->setMaximumLines(1000);
        parts.view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        parts.view->setFocusPolicy(Qt::ClickFocus);
        parts.card->header()->addLayout(row({parts.place, stretch, parts.button}));
        parts.card->body()->addWidget(parts.view);
        connect(parts.button, &Button::clicked, this,
                [this, index = m_cards.size()] { std::function(m_actions[index].run)(); });
        m_column->addWidget(parts.card);
        m_cards.push_back(parts);
    }

    QBoxLayout *m_column = column({}, 10);
    std::vector<Parts> m_cards;
    std::vector<slot::Action> m_actions;
};

} // namespace

class DiffPane::Page : public QWidget
{
public:
    explicit Page(DiffPane &pane)
        : m_pane(pane)
    {
        setAccessibleName(Tr::tr("Diff"));
        m_title->setElideMode(Qt::ElideLeft);
        m_view->setMaximumLines(1000);
        m_card->body()->addWidget(m_view);
        auto *back = new Button(Tr::tr("Back to the chat"), Button::Flat);
        back->setIcon(themeIcon("close"));
        connect(back, &Button::clicked, this, &Page::leave);
        setLayout(column({row({m_title, m_counts, stretch, m_buttons, back}),
                          m_notes,
                          {m_state, 1},
                          m_card,
                          {m_hunkArea, allSpareRoom},
                          stretch},
                         8, {20, 10, 20, 10}));
        connect(m_state, &StateView::triggered, this, &Page::load);
        connect(&pane, &DiffPane::changed, this, &Page::load);
        load();
    }

protected:
    void keyPressEvent(QKeyEvent *event) override
    {
        event->setAccepted(event->key() == Qt::Key_Escape);
        if (event->isAccepted())
            leave();
    }

private:
    void leave()
    {
        m_pane.m_ctx.emit<FocusComposer>();
        m_pane.close();
    }

    void load()
    {
        m_request = std::make_unique<QObject>();
        if (!m_pane.m_subject)
            return;
        const Subject &subject = *m_pane.m_subject;
        if (std::exchange(m_key, subject.file.key) != subject.file.key) {
            m_title->setText(printable(qs(subject.file.path)));
            m_view->verticalScrollBar()->setValue(0);
            m_hunks->setHunks({}, {}, {});
            m_line = 0;
            showState({.title = Tr::tr("Loading…")});
        }
        clearLayout(m_buttons);
        for (const slot::Action &action : subject.actions)
            m_buttons->addWidget(slot::buttonFor(action));
        if (subject.file.kind != api::ChangeKind::Deleted) {
            const auto open = [this, path = subject.file.path] {
                m_pane.m_ctx.emit<OpenFile>(FileLocation{path, m_line});
            };
            m_buttons->addWidget(slot::buttonFor({Tr::tr("Open the file"), {}, open}));
        }
        spawnFor(
            m_pane.m_ctx, m_request.get(), "diff",
            [this, load = subject.load, hunkActions = subject.hunkActions](Stop stop) -> Task<> {
                api::ChangeDetail detail = co_await load(stop);
                throwIfStopped(stop);
                present(std::move(detail), hunkActions ? hunkActions() : std::vector<slot::Action>());
            },
            [this](const std::string &problem) {
                showState({"alert", Tr::tr("The diff cannot be shown"), sentenceOf(problem),
                           Tr::tr("Try again"), true});
            });
    }

    void showState(const StateView::State &state)
    {
        m_state->setState(state);
        m_state->show();
        m_card->hide();
        m_hunkArea->hide();
        m_notes->hide();
        clearLayout(m_counts);
    }

    void present(api::ChangeDetail detail, std::vector<slot::Action> hunkActions)
    {
        api::FileDiff &diff = detail.diff;
        if (diff.truncated)
            detail.notes.push_back(fill(Tr::tr("This change is too large to show in full.")));
        if (diff.hunks.empty())
            return showState({.title = Tr::tr("No lines to show"), .detail = qs(join(detail.notes, "\n"))});
        m_line = diff.hunks.front().newStart;
        std::vector<DiffView::Hunk> hunks;
        for (api::DiffHunk &hunk : diff.hunks)
            hunks.push_back({hunk.oldStart, hunk.newStart, std::move(hunk.lines)});
        const bool isByHunk = hunkActions.size() == hunks.size() && hunks.size() <= maxHunkCards;
        if (isByHunk) {
            m_hunks->setHunks(diff.path, hunks, std::move(hunkActions));
        } else {
            const int scrolled = m_view->verticalScrollBar()->value();
            m_view->setDiff(diff.path, hunks);
            m_view->verticalScrollBar()->setValue(scrolled);
        }
        clearLayout(m_counts);
        m_counts->addWidget(lineCounts(diff.added, diff.removed));
        showText(m_notes, qs(join(detail.notes, "\n")));
        m_state->hide();
        m_card->setHidden(isByHunk);
        m_hunkArea->setVisible(isByHunk);
    }

    DiffPane &m_pane;
    Label *m_title = new Label({}, Label::Mono);
    QBoxLayout *m_counts = row({});
    QBoxLayout *m_buttons = row({}, 2);
    Label *m_notes = paragraph();
    StateView *m_state = new StateView({});
    Card *m_card = new Card;
    DiffView *m_view = new DiffView;
    HunkCards *m_hunks = new HunkCards;
    QWidget *m_hunkArea = scrolling(m_hunks);
    std::string m_key;
    int m_line = 0;
    std::unique_ptr<QObject> m_request;
};

DiffPane::DiffPane(Context ctx, Slots &slots, const CurrentSession &current, std::string name)
    : m_ctx(std::move(ctx))
    , m_slots(slots)
{
    slots.fill<slot::SessionPage>(
        m_ctx, std::move(name),
        {[this] { return m_subject.has_value(); }, [this] { return new Page(*this); }}, overOtherPages);
    m_ctx.connect(&current, &CurrentSession::opened, [this] { close(); });
    m_ctx.connect(&current, &CurrentSession::promptSent, [this] { close(); });
    m_ctx.on<OpenFile>([this](const FileLocation &) { close(); });
    m_ctx.on<DiffPaneOpened>([this](const DiffPane *pane) {
        if (pane != this)
            close();
    });
}

void DiffPane::open(Subject subject)
{
    m_ctx.emit<DiffPaneOpened>(this);
    m_subject = std::move(subject);
    Q_EMIT changed();
    m_slots.refresh<slot::SessionPage>();
}

void DiffPane::close()
{
    if (!std::exchange(m_subject, std::nullopt))
        return;
    Q_EMIT changed();
    m_slots.refresh<slot::SessionPage>();
}

} // namespace graft
