#include "client/currentsession.h"
#include "client/insist.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/transcriptslots.h"
#include "widgets/windowslots.h"

#include <QLineEdit>

// Finds text in the whole conversation. The host counts, since the window holds only a part of it.
namespace graft {
namespace {

constexpr int maxQueryLength = 250;

Button *iconButton(const char *icon, const QString &name)
{
    auto *button = new Button({}, Button::Flat);
    button->setIcon(themeIcon(icon));
    button->setAccessibleName(name);
    button->setToolTip(name);
    return button;
}

class FindBar : public Panel
{
public:
    FindBar(Context ctx, CurrentSession &current)
        : Panel(Ink::Background, Qt::BottomEdge)
        , m_ctx(std::move(ctx))
        , m_current(current)
    {
        Button *close = iconButton("close", Tr::tr("Close find"));
        m_field->setAccessibleName(Tr::tr("Find in conversation"));
        m_field->setPlaceholderText(Tr::tr("Find in conversation"));
        m_field->setMaxLength(maxQueryLength);
        setLayout(row({{m_field, 1}, 8, m_count, 4, m_previous, m_next, close}, 2, {20, 6, 11, 6}));

        connect(m_field, &QLineEdit::textChanged, this, [this] { search(true); });
        connect(m_previous, &Button::clicked, this, [this] { step(-1); });
        connect(m_next, &Button::clicked, this, [this] { step(1); });
        connect(close, &Button::clicked, this, &FindBar::dismiss);
        connect(&current, &CurrentSession::opened, this, &FindBar::dismiss);
        connect(&current.conversation(), &Conversation::turnEnded, this, [this] { search(false); });
        connect(&current.conversation(), &Conversation::began, this, [this] { search(false); });
    }

    void open()
    {
        if (!isAncestorOf(QApplication::focusWidget()))
            m_focusBefore = QApplication::focusWidget();
        show();
        m_field->setFocus();
        m_field->selectAll();
        if (!std::exchange(m_isOpen, true))
            search(true);
    }

    void dismiss()
    {
        if (!std::exchange(m_isOpen, false))
            return;
        if (m_focusBefore && isAncestorOf(QApplication::focusWidget()))
            m_focusBefore->setFocus();
        hide();
        m_found.clear();
        m_total = 0;
        m_request.reset();
        m_ctx.emit<MarkText>(QString());
    }

    bool hasMatches() const { return m_total > 0; }

    void step(int by)
    {
        if (m_total == 0 || m_request)
            return;
        m_index = (m_index + by + m_total) % m_total;
        showCount();
        reveal();
    }

protected:
    bool event(QEvent *event) override
    {
        // Esc would otherwise stop the turn.
        if (event->type() == QEvent::ShortcutOverride
            && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape) {
            event->accept();
            return true;
        }
        return Panel::event(event);
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->key() == Qt::Key_Escape)
            dismiss();
        else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            step(event->modifiers() & Qt::ShiftModifier ? -1 : 1);
        else
            Panel::keyPressEvent(event);
    }

private:
    // The host is asked one thing at a time, so quick typing does not queue up searches.
    void search(bool moves)
    {
        if (!m_isOpen)
            return;
        m_ctx.emit<MarkText>(m_field->text());
        m_moves |= moves;
        m_isStale = true;
        if (m_request)
            return;
        m_request = std::make_unique<QObject>();
        spawnFor(m_ctx, m_request.get(), "finding", std::bind_front(&FindBar::ask, this),
                 [this](const std::string &problem) {
                     present({});
                     m_count->setText(sentenceOf(problem));
                 });
    }

    Task<> ask(Stop stop)
    {
        std::vector<api::FoundEvent> found;
        while (std::exchange(m_isStale, false)) {
            const api::FindParams params{m_current.id(), m_field->text().toStdString(), lookupTools()};
            found = co_await insist<api::FindInSession>(&m_ctx.get<Connection>(), params, stop);
            throwIfStopped(stop);
        }
        present(std::move(found));
    }

    // The transcript does not show what these gave.
    std::vector<std::string> lookupTools() const
    {
        std::vector<std::string> names;
        for (const Contribution &view : m_ctx.get<Slots>().list<slot::ToolViews>()) {
            if (valueOf<slot::ToolViews>(view).lookup != slot::ToolView::None)
                names.push_back(view->name);
        }
        return names;
    }

    // A new text begins at the first match from the top of the view on, or else at the last before it.
    void present(std::vector<api::FoundEvent> found)
    {
        m_request.reset();
        m_found = std::move(found);
        const int64_t place = m_ctx.bail<ReadingPlace>().value_or(conversationEnd);
        int above = m_total = 0;
        for (const auto &[seq, count] : m_found) {
            m_total += count;
            above += seq < place ? count : 0;
        }
        m_index = std::max(0, std::min(m_moves ? above : m_index, m_total - 1));
        showCount();
        if (std::exchange(m_moves, false))
            reveal();
    }

    void showCount()
    {
        m_count->setText(m_field->text().isEmpty() ? QString()
                         : m_total == 0            ? Tr::tr("No matches")
                                                   : Tr::tr("%L1 of %L2").arg(m_index + 1).arg(m_total));
        m_previous->setEnabled(m_total > 0);
        m_next->setEnabled(m_total > 0);
    }

    void reveal() const
    {
        for (int index = m_index; const auto &[seq, count] : m_found) {
            if (index < count)
                return m_ctx.emit<RevealMatch>(seq, index);
            index -= count;
        }
    }

    Context m_ctx;
    const CurrentSession &m_current;
    QLineEdit *m_field = new QLineEdit;
    Label *m_count = new Label({}, Label::Small);
    Button *m_previous = iconButton("arrow-up", Tr::tr("Previous match"));
    Button *m_next = iconButton("arrow-down", Tr::tr("Next match"));
    QPointer<QWidget> m_focusBefore;

    std::vector<api::FoundEvent> m_found;
    int m_total = 0;
    int m_index = 0;
    bool m_isOpen = false;
    /// Lives while the host is asked.
    std::unique_ptr<QObject> m_request;
    bool m_isStale = false;
    /// Whether the answer is to be scrolled to.
    bool m_moves = false;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto &bar = ctx.make<QPointer<FindBar>>();
    ctx.defer("marks", [ctx] { ctx.emit<MarkText>(QString()); });
    slots.fill<slot::TranscriptBar>(ctx, "find", [ctx, &current, &bar] {
        QWidget *holder = holding(column({(bar = new FindBar(ctx, current)).data()}));
        bar->hide();
        return holder;
    });
    const auto open = [&] {
        slots.choose<slot::SessionView>("chat");
        if (bar)
            bar->open();
    };
    const auto hasMatches = [&bar] { return bar && bar->hasMatches(); };
    slots.fill<slot::Actions>(ctx, "find",
                              {Tr::tr("Find in conversation"), Qt::CTRL | Qt::Key_F, open,
                               [&current] { return !current.isBlank(); }});
    slots.fill<slot::Actions>(ctx, "find-next",
                              {Tr::tr("Next match"), Qt::Key_F3, [&bar] { bar->step(1); }, hasMatches});
    slots.fill<slot::Actions>(
        ctx, "find-previous",
        {Tr::tr("Previous match"), Qt::SHIFT | Qt::Key_F3, [&bar] { bar->step(-1); }, hasMatches});
}

GRAFT_PLUGIN("ui-find", apply)

} // namespace
} // namespace graft
