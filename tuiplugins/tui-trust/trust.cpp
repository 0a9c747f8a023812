#include "client/printable.h"
#include "client/trustoffer.h"
#include "tuikit/dialogs.h"

// /trust, and a reminder of it while the folder has something that waits.
namespace graft::tui {
namespace {

Node listOf(const QString &heading, const std::vector<std::string> &items)
{
    if (items.empty())
        return {};
    Nodes lines{paragraph(heading, Ink::Warning)};
    for (const std::string &item : items)
        lines.push_back(indented({"• ", Ink::Muted}, {"  "}, paragraph(revealed(qs(item)))));
    return column(std::move(lines));
}

void review(const Context &ctx, TrustOffer &offer, Effect &dialog)
{
    const api::FolderTrust &trust = offer.trust();
    // Settings come last in the list, and matter most.
    const Node lists =
        column({paragraph(revealed(qs(offer.seen().path)), Ink::Text, Style::Bold),
                listOf(warningOnServers(trust), trust.servers), listOf(warningOnHooks(), trust.hooks),
                listOf(Tr::tr("These take effect, and can run programs outside the sandbox:"),
                       {trust.gated.rbegin(), trust.gated.rend()})},
               1);
    const auto grant = [ctx, &offer, &dialog, seen = offer.seen()] {
        dialog.dispose();
        offer.grant(seen, toastFailure(ctx));
    };
    const Node content = column({{Scroll{0.7, fill(Tr::tr("There is more than fits here."))}, {lists}},
                                 {Flow(),
                                  {answerButton(Tr::tr("Cancel"), "Alt+N", [&dialog] { dialog.dispose(); }),
                                   answerButton(Tr::tr("Trust folder"), "Alt+Y", grant, true)}}},
                                1);
    dialog = showOverlay(ctx, {Tr::tr("Trust this folder?"), [content] { return auto(content); }});
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto &offer = ctx.make<TrustOffer>(ctx, current, [ctx] { ctx.emit<Redraw>(); });
    const auto run = [ctx, &offer, &dialog = ctx.make<Effect>()] {
        if (offer.isWaiting())
            review(ctx, offer, dialog);
        else
            ctx.emit<Toast>(fill(Tr::tr("Nothing in this folder waits for trust.")), false);
    };
    slots.fill<slot::Actions>(ctx, "trust", {Tr::tr("Trust folder"), "trust", {}, run}, 20);
    slots.fill<slot::ComposerDock>(
        ctx, "trust",
        [&] {
            return offer.isWaiting() && !current.conversation().isRunning()
                       ? line({{"  " + Tr::tr("This folder's own settings are off until you /trust them."),
                                Ink::Muted}})
                       : Node();
        },
        60);
}

GRAFT_PLUGIN("tui-trust", apply)

} // namespace
} // namespace graft::tui
