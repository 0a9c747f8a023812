#include "client/currentsession.h"
#include "widgets/card.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/terminalview.h"
#include "widgets/windowslots.h"

// The user's own shell, in the open session's folder.
namespace graft {
namespace {

using FocusTerminal = Emit<"ui-terminal/focus">;

class TerminalTab : public QWidget
{
public:
    TerminalTab(Context ctx, const CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {
        auto *again = new Button(Tr::tr("New shell"));
        connect(again, &Button::clicked, this, [this] {
            setFocus();
            open(true);
        });
        m_ending = holding(row({{m_reason, 1}, again}, 8, {12, 8, 12, 8}), new Panel(Ink::Side, Qt::TopEdge));
        setLayout(column({{m_place, 1}, m_ending}, 0));
        m_ending->hide();
        connect(&current, &CurrentSession::opened, this, &TerminalTab::followFolder);
        listen<FocusTerminal>(m_ctx, this, [this] { setFocus(); });
    }

protected:
    // No shell starts for a tab that nobody looks at.
    void showEvent(QShowEvent *) override { followFolder(); }

private:
    void followFolder()
    {
        if (isVisible() && std::exchange(m_folder, m_current.folder()) != m_current.folder())
            open(false);
    }

    void open(bool isAfresh)
    {
        m_request = std::make_unique<QObject>();
        if (const QWidget *leaving = focusProxy())
            leaving->disconnect(this);
        callFor<api::OpenShell>(m_ctx, m_request.get(), {m_folder, isAfresh},
                                std::bind_front(&TerminalTab::present, this),
                                [this](const std::string &problem) {
                                    clearLayout(m_place);
                                    end(qs(problem));
                                });
    }

    void present(const std::string &terminalId)
    {
        const bool hadFocus = isAncestorOf(QApplication::focusWidget());
        auto *view = new TerminalView(m_ctx, terminalId);
        connect(view, &TerminalView::lost, this, &TerminalTab::end);
        connect(view, &TerminalView::exited, this,
                [this](int code) { end(Tr::tr("The shell exited with %1.").arg(code)); });
        clearLayout(m_place);
        m_place->addWidget(view);
        view->show();
        m_ending->hide();
        setFocusProxy(view);
        if (hadFocus)
            view->setFocus();
    }

    void end(const QString &reason)
    {
        showText(m_reason, reason);
        m_ending->show();
    }

    Context m_ctx;
    const CurrentSession &m_current;
    std::string m_folder;
    std::unique_ptr<QObject> m_request;
    QBoxLayout *m_place = column({});
    Label *m_reason = paragraph();
    QWidget *m_ending;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    slots.fill<slot::Details>(
        ctx, "terminal", {Tr::tr("Terminal"), [ctx, &current] { return new TerminalTab(ctx, current); }}, 95);
    const auto toggle = [ctx, &slots] {
        if (qobject_cast<TerminalView *>(QApplication::focusWidget()))
            return ctx.emit<FocusComposer>();
        slots.choose<slot::Details>("terminal");
        ctx.emit<FocusTerminal>();
    };
    slots.fill<slot::Actions>(ctx, "terminal",
                              {Tr::tr("Go to the terminal, or back"), Qt::CTRL | Qt::Key_QuoteLeft, toggle});
}

GRAFT_PLUGIN("ui-terminal", apply)

} // namespace
} // namespace graft
