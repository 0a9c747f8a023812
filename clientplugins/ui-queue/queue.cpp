#include "client/currentsession.h"
#include "widgets/boundedscroll.h"
#include "widgets/card.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

class Queue : public QWidget
{
public:
    Queue(Context ctx, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {
        auto *card = new Card;
        card->body()->setContentsMargins(13, 4, 6, 4);
        card->body()->addWidget(new BoundedScroll(holding(m_rows, new Panel(Ink::Background))));
        setAccessibleName(Tr::tr("Queued messages"));
        setLayout(column({card}, 0, {0, 0, 0, 8}));
        connect(&current, &CurrentSession::changed, this, &Queue::refresh);
        hide();
        refresh();
    }

private:
    void refresh()
    {
        const std::vector<api::QueuedMessage> queued = m_current.queued();
        const bool isRunning = m_current.conversation().isRunning();
        std::vector<std::pair<std::string, api::Delivery>> shown;
        for (const api::QueuedMessage &one : queued)
            shown.emplace_back(one.message.id, one.delivery);
        if (std::tuple(shown, isRunning) == std::tie(m_shown, m_isRunning))
            return;
        m_shown = std::move(shown);
        m_isRunning = isRunning;
        clearLayout(m_rows);
        for (const api::QueuedMessage &one : queued)
            m_rows->addLayout(rowFor(one));
        setHidden(queued.empty());
    }

    QLayout *rowFor(const api::QueuedMessage &queued)
    {
        const api::Message &message = queued.message;
        const bool isSteering = queued.delivery == api::Delivery::NextStep;
        const std::string words = api::textOf(message.content);
        auto *text = new Label(words.empty() ? Tr::tr("An image") : printable(qs(firstBytes(words, 1000))));
        text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        const auto action = [&](const QString &name, const QString &meaning,
                                const std::function<void()> &run) {
            auto *button = new Button(name, Button::Flat);
            button->setToolTip(meaning);
            button->setAccessibleDescription(text->text());
            // The row is about to go, and the keyboard must not go with it.
            connect(button, &Button::clicked, this, [this] { m_ctx.emit<FocusComposer>(); });
            connect(button, &Button::clicked, this, run);
            return button;
        };
        const bool interrupts = m_isRunning && isSteering;
        Button *hurry = action(m_isRunning && !isSteering ? Tr::tr("Steer now") : Tr::tr("Send now"),
                               interrupts    ? Tr::tr("Stop what the agent is doing, and send this")
                               : m_isRunning ? Tr::tr("Give this to the agent at its next step")
                                             : Tr::tr("Start a turn with this"),
                               [this, message, interrupts] { m_current.hurry(message, interrupts); });
        Button *edit = action(Tr::tr("Edit"), Tr::tr("Take this message back to the composer"),
                              [this, message] { m_current.takeBack(message); });
        Button *remove =
            action({}, Tr::tr("Remove from the queue"), [this, message] { m_current.discard(message); });
        remove->setIcon(themeIcon("close"));
        remove->setAccessibleName(remove->toolTip());
        const QString when = !m_isRunning ? Tr::tr("Waiting")
                             : isSteering ? Tr::tr("Next step")
                                          : Tr::tr("Next turn");
        return row({new Label(when, Label::Small), 8, {text, 1}, hurry, edit, remove}, 2);
    }

    Context m_ctx;
    CurrentSession &m_current;
    QBoxLayout *m_rows = column({}, 0);
    std::vector<std::pair<std::string, api::Delivery>> m_shown;
    bool m_isRunning = false;
};

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ComposerDock>(ctx, "queue", [ctx, &current] { return new Queue(ctx, current); }, 20);
}

GRAFT_PLUGIN("ui-queue", apply)

} // namespace
} // namespace graft
