#include "client/currentsession.h"
#include "completer.h"

namespace graft::tui {
namespace {

class Composer
{
public:
    Composer(Context ctx, Slots &slots, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
        , m_current(current)
        , m_completer(m_ctx, slots, m_field)
    {
        for (const auto signal : {&CurrentSession::opened, &CurrentSession::draftReplaced})
            m_ctx.connect(&current, signal, [this] { takeDraft(); });
        takeDraft();
    }

    Node render()
    {
        const QString placeholder = m_current.conversation().isRunning()
                                        ? Tr::tr("Enter steers the agent; Tab queues for after the turn")
                                        : Tr::tr("Ask, or describe a task");
        Node editor =
            withKeys(std::bind_front(&Composer::press, this), {Editor{&m_field, placeholder, true}});
        // A long draft gives way to what the user is asked.
        const Conversation::Status &status = m_current.conversation().status();
        const bool isAsked = !status.approvals.empty() || status.questions;
        const int attached = int(m_current.attachments().size());
        Node box = framed(
            "", Ink::Line,
            {column(nodesOf<slot::InputTop>(m_slots)),
             paragraph(attached > 0 ? Tr::tr("%n attachment(s)", nullptr, attached) : QString(), Ink::Muted),
             indented({"› ", Ink::Accent, Style::Bold}, {"  "},
                      {Scroll{isAsked ? 0 : 1.0}, {std::move(editor)}})});
        Node bar = row({row(nodesOf<slot::InputLeft>(m_slots), 2), growing(blankLine()),
                        row(nodesOf<slot::InputRight>(m_slots), 2), sized(1, blankLine())});
        return column({m_completer.render(), std::move(box), indented({"  "}, {"  "}, std::move(bar))});
    }

private:
    void takeDraft()
    {
        m_completer.close();
        m_field.setText(qs(m_current.draft()));
    }

    bool press(const Key &key)
    {
        if (m_completer.take(key, [this] { keep(); }))
            return true;
        const bool isEmpty = m_field.text.isEmpty();
        if (key.name == "Enter")
            return send(api::Delivery::NextStep);
        // Tab leaves only an empty field, so that what is being typed never goes on in a button.
        if (key.name == "Tab" && !isEmpty)
            return !m_current.conversation().isRunning() || send(api::Delivery::NextTurn);
        if (m_field.edit(key.name == "Ctrl+D" && !isEmpty ? Key{"Delete"} : key)) {
            keep();
            m_completer.follow(!key.isPaste && (key.name.empty() || key.name == "Backspace"));
            return true;
        }
        return (key.name == "Up" || key.name == "Down")
               && m_ctx.bail<ComposerStep>(key.name == "Up" ? -1 : 1);
    }

    void keep() { m_current.setDraft(m_field.text.toStdString()); }

    bool send(api::Delivery delivery)
    {
        m_completer.close();
        if (m_current.hasDraft() && !m_ctx.bail<ComposerSend>(delivery))
            m_current.sendDraft(delivery);
        return true;
    }

    Context m_ctx;
    Slots &m_slots;
    CurrentSession &m_current;
    TextBuffer m_field{.isMultiline = true};
    Completer m_completer;
};

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ComposerBar>(
        ctx, std::bind_front(&Composer::render, &ctx.make<Composer>(ctx, slots, current)));
}

GRAFT_PLUGIN("tui-composer", apply)

} // namespace
} // namespace graft::tui
