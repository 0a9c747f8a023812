#include "client/currentsession.h"
#include "client/printable.h"
#include "client/turnwording.h"
#include "tuikit/dialogs.h"

// It never takes the focus, and no plain key answers, so nothing typed for the composer can.
namespace graft::tui {
namespace {

constexpr size_t reasonBytes = 300;

Node subjectOf(const api::ApprovalAsked &asked)
{
    return column({paragraph(revealed(qs(asked.subject)), Ink::Text, Style::Bold),
                   asked.diff ? Node{*asked.diff} : Node()});
}

Node notesOf(const api::ApprovalAsked &asked)
{
    return column({paragraph(qs(firstBytes(asked.reason, reasonBytes)).simplified()),
                   paragraph(asked.note, Ink::Muted), paragraph(ruleText(asked), Ink::Muted)});
}

class Approvals
{
public:
    Approvals(Context ctx, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {
        m_ctx.connect(&current, &CurrentSession::changed, [this] {
            if (const std::string id = open() ? open()->id : ""; std::exchange(m_shownId, id) != id)
                m_dialog.dispose();
        });
    }

    Node render()
    {
        if (!open())
            return {};
        const api::ApprovalAsked &asked = *open();
        using enum api::ApprovalOutcome;
        const auto giving = [&](api::ApprovalOutcome outcome) {
            return [this, id = asked.id, outcome] { m_current.answer(id, {outcome}); };
        };
        Node answers{
            Flow(),
            {answerButton(Tr::tr("Deny"), "Alt+N", giving(Rejected)),
             answerButton(Tr::tr("Allow once"), "Alt+Y", giving(AllowedOnce), true),
             asked.rule ? answerButton(Tr::tr("This session"), "Alt+S", giving(AllowedForSession)) : Node(),
             asked.rule ? answerButton(Tr::tr("Always"), "Alt+A", giving(AllowedAlways)) : Node(),
             answerButton(Tr::tr("Deny with a message"), "Alt+M", [this, id = asked.id] { explain(id); }),
             answerButton(Tr::tr("Read it all"), "Alt+R", [this] { showAll(); })}};
        return keyed(
            asked.id,
            framed(api::questionOf(asked), Ink::Warning,
                   {asked.asker ? paragraph(fill(Tr::tr("Asked by %1"), *asked.asker)) : Node(),
                    {Scroll{0.5, fill(Tr::tr("There is more than fits here."))},
                     {fixed("change", [&asked] { return column({subjectOf(asked), notesOf(asked)}); })}},
                    blankLine(),
                    std::move(answers)}));
    }

private:
    const api::ApprovalAsked *open() const
    {
        const Conversation::Status &status = m_current.conversation().status();
        return status.isLoaded && !status.approvals.empty() ? &status.approvals.front() : nullptr;
    }

    void explain(const std::string &id)
    {
        m_dialog = askForText(m_ctx, Tr::tr("Deny with a message"),
                              Tr::tr("Tell the agent what to do instead; Enter denies"),
                              [this, id](const std::string &words) {
                                  m_current.answer(id, {api::ApprovalOutcome::Rejected, words});
                              });
    }

    void showAll()
    {
        if (!open())
            return;
        const api::ApprovalAsked &asked = *open();
        const auto all = std::make_shared<Node>(column({subjectOf(asked), notesOf(asked)}, 1));
        m_dialog = showToRead(m_ctx, qs(api::questionOf(asked)), fixed("change", [all] { return *all; }));
    }

    Context m_ctx;
    CurrentSession &m_current;
    std::string m_shownId;
    Effect m_dialog;
};

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ComposerDock>(
        ctx, "approval", std::bind_front(&Approvals::render, &ctx.make<Approvals>(ctx, current)), 10);
}

GRAFT_PLUGIN("tui-approval", apply)

} // namespace
} // namespace graft::tui
