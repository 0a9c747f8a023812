#include "client/currentsession.h"
#include "client/modellist.h"
#include "client/sessionlist.h"
#include "tuikit/slots.h"

// The middle of the screen: a header, a view of the session, the dock and the composer.
namespace graft::tui {
namespace {

struct Config
{
    /// The reading column, which is centred in a wider place.
    int columns = 110;
};

Node headerOf(const Slots &slots)
{
    Nodes title = nodesOf<slot::OnePanel<"conversation.session.header">>(slots);
    return row({row(nodesOf<slot::Panels<"conversation.session.header.start">>(slots)),
                title.empty() ? Node() : growing(std::move(title.front())),
                row(nodesOf<slot::Panels<"conversation.session.header.details">>(slots), 2),
                row(nodesOf<slot::Panels<"conversation.session.header.actions">>(slots), 2),
                row(nodesOf<slot::Panels<"conversation.session.header.end">>(slots), 2)},
               2);
}

Node viewOf(const Slots &slots, size_t chosen)
{
    const std::vector<Contribution> views = slots.list<slot::SessionView>();
    chosen = views.empty() ? 0 : chosen % views.size();
    Node page = chosen == 0 ? pageOf<slot::SessionPage>(slots) : Node();
    if (!page.isNothing() || views.empty())
        return page;
    return renderFor(views[chosen], valueOf<slot::SessionView>(views[chosen]).render);
}

void apply(Context ctx, Config config, Slots &slots, CurrentSession &current, SessionList &sessions,
           ModelList &models)
{
    auto &chosen = ctx.make<size_t>();
    slots.fill<slot::OnePanel<"conversation">>(ctx, [&, config] {
        Node body = column({headerOf(slots),
                            {Divider()},
                            column(nodesOf<slot::Panels<"conversation.view.bar">>(slots)),
                            growing(viewOf(slots, chosen)),
                            blankLine(),
                            column(nodesOf<slot::ComposerDock>(slots)),
                            column(nodesOf<slot::ComposerBar>(slots))});
        Node centered{Centered{config.columns}};
        centered.children.push_back(std::move(body));
        return centered;
    });
    slots.fill<slot::Actions>(ctx, "view",
                              {Tr::tr("Show the next view of the session"),
                               "view",
                               {},
                               [&] { ++chosen; },
                               [&] { return slots.list<slot::SessionView>().size() > 1; }},
                              50);
    slots.fill<slot::Actions>(
        ctx, "stop",
        {Tr::tr("Stop the turn"),
         {},
         "Esc",
         [&] { current.stopTurn(); },
         [&] { return current.conversation().isRunning() || !current.starting().empty(); }},
        40);

    const auto redraw = [ctx] { ctx.emit<Redraw>(); };
    for (const auto signal :
         {&CurrentSession::changed, &CurrentSession::opened, &CurrentSession::draftReplaced})
        ctx.connect(&current, signal, redraw);
    ctx.connect(&sessions, &SessionList::changed, redraw);
    ctx.connect(&models, &ModelList::changed, redraw);
    ctx.on<ConnectionChange>(redraw);
}

GRAFT_PLUGIN("tui-conversation", apply)

} // namespace
} // namespace graft::tui
