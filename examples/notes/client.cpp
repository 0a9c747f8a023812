#include "client/lifetime.h"
#include "kernel/plugin.h"
#include "notes.h"
#include "widgets/callcard.h"
#include "widgets/layouts.h"

// The window's half: a tab in the side panel, and a card for the tool.
namespace notes {
namespace {

using namespace graft;

class NoteCard : public CallCard
{
public:
    void present(const ToolUse &use) override
    {
        setHeading(Tr::tr("Note"), use.argument("text"));
        setOutcome(use);
        setOutput(use.state == ToolUse::State::Failed ? use.result : "");
    }
};

QWidget *makeTab(const Context &ctx, Connection &connection)
{
    Label *text = paragraph({}, Label::Body);
    auto *clear = new Button(Tr::tr("Clear notes"));
    const auto complain = [text](const std::string &why) { showText(text, qs(why)); };
    const auto show = [text, clear](const Notes &notes) {
        showText(text, notes.empty() ? Tr::tr("Ask the agent to pin a note.") : qs(join(notes, "\n\n")));
        clear->setVisible(!notes.empty());
    };
    const auto watch = [&connection, show](Stop stop) {
        return connection.follow<Watch>([] { return Nothing(); }, show, std::move(stop));
    };
    // Both end with the widget, or with the plugin.
    spawnFor(ctx, text, "watching notes", watch, complain);
    QObject::connect(clear, &Button::clicked, text, [=] { callFor<Clear>(ctx, text, {}, {}, complain); });
    return scrolling(holding(column({text, row({clear, stretch}), stretch}, 12, {20, 16, 20, 16})));
}

void apply(Context ctx, Slots &slots, Connection &connection)
{
    slots.fill<slot::ToolViews>(ctx, "pin_note", {[] { return new NoteCard; }});
    slots.fill<slot::Details>(
        ctx, "notes", {Tr::tr("Notes"), [ctx, &connection] { return makeTab(ctx, connection); }}, 100);
}

GRAFT_PLUGIN("notes-ui", apply)

} // namespace
} // namespace notes
