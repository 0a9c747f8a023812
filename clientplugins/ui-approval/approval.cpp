#include "client/currentsession.h"
#include "client/printable.h"
#include "client/turnwording.h"
#include "widgets/announce.h"
#include "widgets/diffparts.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"
#include "widgets/linesview.h"
#include "widgets/overlay.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>
#include <ranges>

namespace graft {
namespace {

constexpr int subjectLines = 6;
constexpr size_t reasonBytes = 300;
// The second half of a double click must not answer the question that follows.
constexpr Milliseconds pauseBetweenQuestions(400);

QPlainTextEdit *exactText(QPlainTextEdit *edit, const QString &name, const std::string &text)
{
    edit->setAccessibleName(name);
    edit->setFont(themeFont(Face::Mono));
    edit->setFrameShape(QFrame::NoFrame);
    edit->setReadOnly(true);
    edit->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    edit->setPlainText(revealed(qs(text)));
    return edit;
}

/// All of the command or the change, over the whole window.
Overlay *showInFull(const Context &ctx, const api::ApprovalAsked &asked)
{
    const QString question = printable(qs(api::questionOf(asked)));
    auto *overlay = new Overlay(ctx, question, 1100);
    auto *close = new Button(Tr::tr("Close"), Button::Flat);
    close->setHint("Esc");
    QObject::connect(close, &Button::clicked, overlay, &Overlay::dismiss);
    overlay->body()->setContentsMargins(13, 7, 13, 12);
    overlay->body()->addLayout(row({new Label(question, Label::Title), stretch, close}));
    QWidget *content = asked.diff ? diffBody(*asked.diff, 1000)
                                  : exactText(new QPlainTextEdit, Tr::tr("All that is asked"), asked.subject);
    content->setFixedHeight(std::max(100, overlay->height() - 170));
    overlay->body()->addWidget(content);
    auto *lines = content->findChild<LinesView *>();
    (lines ? lines : content)->setFocus();
    return overlay;
}

/// As tall as its content where there is room, so that a small window still shows the answers.
class YieldingArea : public QScrollArea
{
public:
    explicit YieldingArea(QWidget *content)
    {
        setWidget(content);
        setWidgetResizable(true);
        setFrameShape(NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    }

    QSize sizeHint() const override
    {
        return {0, widget()->hasHeightForWidth() ? widget()->heightForWidth(width())
                                                 : widget()->sizeHint().height()};
    }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize)
            updateGeometry();
        return QScrollArea::event(event);
    }
};

/// It never takes the focus, and no plain key allows, so nothing typed for the composer can answer it.
class ApprovalCard : public Card
{
public:
    using Answer = std::function<void(api::ApprovalAnswer)>;

    ApprovalCard(const api::ApprovalAsked &asked, Answer answer, const std::function<void()> &showAll)
        : m_answer(std::move(answer))
    {
        const QString question = printable(qs(api::questionOf(asked)));
        setAccessibleName(question);
        setBorder(Ink::Warning);
        body()->setContentsMargins(13, 7, 13, 12);
        body()->setSpacing(6);
        const auto explain = [this] {
            m_message->show();
            m_message->setFocus();
        };
        body()->addLayout(
            row({new Label(question, Label::Title), stretch,
                 keyedButton({Tr::tr("Deny with a message"), Qt::ALT | Qt::Key_M, explain}, Button::Flat)}));
        if (asked.asker)
            body()->addWidget(
                new Label(Tr::tr("Asked by %1").arg(printable(qs(*asked.asker))), Label::Strong));

        auto *subject = exactText(new GrowingEdit(themeFont(Face::Mono), subjectLines),
                                  Tr::tr("What is asked"), asked.subject);
        QBoxLayout *details = column({subject}, 6);
        Label *reason = paragraph();
        Label *note = paragraph({}, Label::Small);
        details->addLayout(column({reason, note}, 4));
        body()->addWidget(new YieldingArea(holding(details)));
        // It scrolls by itself, and is the first to give way.
        if (asked.diff)
            body()->addWidget(diffBody(*asked.diff, subjectLines), 1);
        body()->addWidget(makeCutWarning(showAll));
        showText(reason, qs(firstBytes(asked.reason, reasonBytes)).simplified());
        note->setText((printable(qs(asked.note)) + '\n' + ruleText(asked)).trimmed());
        note->setHidden(note->text().isEmpty());

        using enum api::ApprovalOutcome;
        m_message->setPlaceholderText(Tr::tr("Tell the agent what to do instead; Enter denies"));
        m_message->setAccessibleName(Tr::tr("Message with the denial"));
        body()->addWidget(m_message);
        m_message->hide();
        connect(m_message, &QLineEdit::returnPressed, this, [this] { give(Rejected); });

        const auto giving = [this](api::ApprovalOutcome outcome) {
            return [this, outcome] { give(outcome); };
        };
        QBoxLayout *answers =
            row({stretch, keyedButton({Tr::tr("Deny"), Qt::ALT | Qt::Key_N, giving(Rejected)})}, 6);
        if (asked.rule) {
            answers->addWidget(
                keyedButton({Tr::tr("This session"), Qt::ALT | Qt::Key_S, giving(AllowedForSession)}));
            answers->addWidget(keyedButton({Tr::tr("Always"), Qt::ALT | Qt::Key_A, giving(AllowedAlways)}));
        }
        answers->addWidget(
            keyedButton({Tr::tr("Allow once"), Qt::ALT | Qt::Key_Y, giving(AllowedOnce)}, Button::Primary));
        body()->addLayout(answers);
    }

private:
    static Button *keyedButton(const slot::Action &action, Button::Kind kind = Button::Normal)
    {
        Button *button = slot::buttonFor(action, kind);
        (new QShortcut(action.shortcut, button, button, &Button::click))->setAutoRepeat(false);
        return button;
    }

    /// Shown whenever some of what is asked is out of sight.
    QWidget *makeCutWarning(const std::function<void()> &showAll)
    {
        auto *text = new Label(Tr::tr("There is more than fits here."));
        text->setInk(Ink::Warning);
        QWidget *warning = holding(
            row({text, keyedButton({Tr::tr("Read it all"), Qt::ALT | Qt::Key_R, showAll}, Button::Flat),
                 stretch}));
        warning->hide();
        const QList<QAbstractScrollArea *> areas = findChildren<QAbstractScrollArea *>();
        const auto refresh = [=] {
            warning->setVisible(std::ranges::any_of(areas, [](const QAbstractScrollArea *area) {
                return area->verticalScrollBar()->maximum() > 0;
            }));
        };
        // Queued, since a range changes in the middle of a layout.
        for (const QAbstractScrollArea *area : areas)
            connect(area->verticalScrollBar(), &QScrollBar::rangeChanged, warning, refresh,
                    Qt::QueuedConnection);
        QMetaObject::invokeMethod(warning, refresh, Qt::QueuedConnection);
        return warning;
    }

    void give(api::ApprovalOutcome outcome)
    {
        m_answer({outcome, outcome == api::ApprovalOutcome::Rejected
                               ? m_message->text().trimmed().toStdString()
                               : ""});
    }

    Answer m_answer;
    QLineEdit *m_message = new QLineEdit;
};

class ApprovalDock : public QWidget
{
public:
    ApprovalDock(Context ctx, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {
        setLayout(column({}, 0, {0, 0, 0, 8}));
        m_pause.setSingleShot(true);
        m_pause.callOnTimeout(this, [this] { setEnabled(true); });
        connect(&current, &CurrentSession::changed, this, &ApprovalDock::refresh);
        hide();
        refresh();
    }

private:
    void refresh()
    {
        const Conversation::Status &status = m_current.conversation().status();
        const std::string id =
            status.approvals.empty() || !status.isLoaded ? "" : status.approvals.front().id;
        if (std::exchange(m_shownId, id) == id)
            return;
        clearLayout(layout());
        if (m_inFull)
            m_inFull->dismiss();
        setHidden(id.empty());
        if (id.empty())
            return;
        const api::ApprovalAsked &asked = status.approvals.front();
        layout()->addWidget(new ApprovalCard(asked, std::bind_front(&ApprovalDock::answer, this),
                                             [this, asked] { showAll(asked); }));
        announce(this, qs(api::questionOf(asked) + '\n' + asked.subject));
    }

    void showAll(const api::ApprovalAsked &asked)
    {
        if (!m_inFull)
            m_inFull = showInFull(m_ctx, asked);
    }

    void answer(api::ApprovalAnswer answer)
    {
        m_current.answer(m_shownId, std::move(answer));
        setEnabled(false);
        m_pause.start(pauseBetweenQuestions);
    }

    Context m_ctx;
    CurrentSession &m_current;
    QPointer<Overlay> m_inFull;
    std::string m_shownId;
    QTimer m_pause;
};

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ComposerDock>(
        ctx, "approval", [ctx, &current] { return new ApprovalDock(ctx, current); }, 10);
}

GRAFT_PLUGIN("ui-approval", apply)

} // namespace
} // namespace graft
