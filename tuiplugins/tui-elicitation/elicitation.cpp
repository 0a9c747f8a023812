#include "client/currentsession.h"
#include "client/elicitationwording.h"
#include "tuikit/dialogs.h"

// What MCP servers and external agents ask of the user. A form opens only when the user asks for it.
namespace graft::tui {
namespace {

Node addressOf(const std::string &url)
{
    return column({paragraph(placeOfPage(url), Ink::Text, Style::Bold),
                   paragraph(warningOnPage(url), Ink::Error), paragraph(url, Ink::Text, Style::Underlined)});
}

struct Requests
{
    void answer(api::ElicitationAnswer given)
    {
        callFor<api::AnswerElicitation>(ctx, &lifetime, std::move(given), {}, toastFailure(ctx));
    }

    void showForm(const api::Elicitation &request)
    {
        const Node form{
            .kind = api::node::Form{.schema = withRequiredMarked(request.schema), .onSubmit = "submit"},
            .send = [this, id = request.id](const std::string &, Json values) {
                answer({id, api::ElicitationAction::Accept, std::move(values)});
            }};
        formId = request.id;
        dialog =
            showOverlay(ctx, {titleOf(request), [form, words = paragraph(request.message)] {
                                  return column({words, paragraph(warningOnForms(), Ink::Muted), form}, 1);
                              }});
    }

    Node render()
    {
        const auto request = std::ranges::find_if(open, [this](const api::Elicitation &one) {
            return one.sessionIds.empty() || std::ranges::count(one.sessionIds, current.id()) > 0;
        });
        if (request == open.end())
            return {};
        using enum api::ElicitationAction;
        Node answers{
            Flow(),
            {answerButton(Tr::tr("Decline"), "Alt+X", [this, id = request->id] { answer({id, Decline}); }),
             request->url
                 ? answerButton(
                       Tr::tr("I have opened the page"), "Alt+G",
                       [this, id = request->id] { answer({id, Accept}); }, true)
                 : answerButton(
                       Tr::tr("Answer"), "Alt+G", [this, asked = *request] { showForm(asked); }, true)}};
        return keyed(
            request->id,
            framed(titleOf(*request), Ink::Accent,
                   {{Scroll{0.4},
                     {column({request->url ? addressOf(*request->url) : Node(), paragraph(request->message)},
                             1)}},
                    blankLine(),
                    std::move(answers)}));
    }

    Context ctx;
    const CurrentSession &current;
    std::vector<api::Elicitation> open;
    std::string formId;
    Effect dialog;
    QObject lifetime{};
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &connection)
{
    auto &requests = ctx.make<Requests>(ctx, current);
    connection.watch<api::WatchElicitations>(ctx, [ctx, &requests](std::vector<api::Elicitation> now) {
        requests.open = std::move(now);
        if (std::ranges::count(requests.open, requests.formId, &api::Elicitation::id) == 0)
            requests.dialog.dispose();
        ctx.emit<Redraw>();
    });
    slots.fill<slot::ComposerDock>(ctx, "elicitation", [&] { return requests.render(); }, 30);
}

GRAFT_PLUGIN("tui-elicitation", apply)

} // namespace
} // namespace graft::tui
