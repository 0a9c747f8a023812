#pragma once

#include "api/questions.h"
#include "client/completion.h"
#include "client/modelslots.h"
#include "client/shownturn.h"
#include "kernel/plugin.h"
#include "tuikit/nodes.h"
#include "tuikit/palette.h"

// The places of the terminal. They have the names and kinds of the window's, so a script fills both alike.
namespace graft::tui {

/// Something on show may have changed. A key or a change of a slot needs none.
using Redraw = Emit<"tui/redraw">;
/// A line for the user, until their next key. The flag says that it is a failure.
using Toast = Emit<"tui/toast", std::string, bool>;
/// Awaited, briefly, before the first key is read.
using Opening = Parallel<"tui/opening">;
/// The terminal has gained or lost the focus.
using FocusChange = Emit<"tui/focus", bool>;

using Panel = std::function<Node()>;

struct Tab
{
    QString title;
    Panel render;
};

struct Page
{
    std::function<bool()> claims;
    Panel render;
};

/// It is in the palette.
struct Command
{
    bool isOffered() const { return !isAvailable || isAvailable(); }

    QString title;
    /// What runs it after a slash, if anything.
    std::string name;
    /// A key's name.
    std::string shortcut;
    std::function<void()> run;
    std::function<bool()> isAvailable;
};
/// These act on the open session, its last message and its last call.
struct SessionCommand : Command
{};
struct MessageCommand : Command
{};
struct CallCommand : Command
{};

struct Overlay
{
    QString title;
    Panel render;
    /// The user has closed it. It is not shown again, even if it stays in the slot.
    std::function<void()> closed;
    /// For text to read, which may take the whole screen.
    bool isLarge = false;
};

struct Theme
{
    QString title;
    Palette colors;
};

struct CallCard
{
    /// After the heading's verb. With no verb, the heading is the tool's name and subject.
    Text verb = "";
    std::string subject;
    std::vector<Span> details;
    Node body;
};
/// The flag asks for all of a long output.
using CallView = std::function<CallCard(const ToolUse &, bool isUnfolded)>;
struct ResultView
{
    std::function<bool(const ToolUse &)> claims;
    CallView render;
};

namespace slot {

using namespace graft::slot;

template<Name SlotName>
using Panels = Slot<SlotName, SlotKind::List, Panel>;
template<Name SlotName>
using OnePanel = Slot<SlotName, SlotKind::Single, Panel>;
template<Name SlotName>
using Tabs = Slot<SlotName, SlotKind::List, Tab>;
template<Name SlotName>
using Pages = Slot<SlotName, SlotKind::Chain, Page>;

/// The whole screen, given its columns.
using Root = Slot<"tui.root", SlotKind::Single, std::function<Node(int)>>;
using Colors = Slot<"tui.colors", SlotKind::Single, std::function<Palette()>>;
using WelcomeHero = Panels<"welcome.hero">;
using WelcomeInfo = Panels<"welcome.info">;

using Actions = Slot<"shell.action", SlotKind::List, Command>;
using SessionMenu = Slot<"session.menu", SlotKind::List, SessionCommand>;
using MessageActions = Slot<"conversation.message.action", SlotKind::List, MessageCommand>;
using CallActions = Slot<"tool.call.action", SlotKind::List, CallCommand>;
using Themes = Slot<"shell.theme", SlotKind::List, Theme>;
using Overlays = Slot<"shell.overlay", SlotKind::List, Overlay>;
using Title = Slot<"shell.title", SlotKind::Single, std::function<QString()>>;
using Banner = Panels<"shell.banner">;
using ShellPage = Pages<"shell.page">;
using Onboarding = Panels<"settings.onboarding">;

using Sidebar = OnePanel<"sidebar">;
using Details = Tabs<"details">;
using DetailsFooter = Panels<"details.footer">;

using SessionView = Tabs<"conversation.view">;
using SessionPage = Pages<"conversation.session">;
using ComposerDock = Panels<"conversation.composer.dock">;
using ComposerBar = OnePanel<"conversation.composer.bar">;
using InputTop = Panels<"conversation.input.attachments">;
using InputLeft = Panels<"conversation.input.left">;
using InputRight = Panels<"conversation.input.right">;
using QuestionViews =
    Slot<"conversation.question", SlotKind::Keyed, std::function<Node(const api::Question &)>>;
using NoticeView = Slot<"conversation.notice", SlotKind::Single, std::function<Node(const Notice &)>>;
using ToolViews = Slot<"tool.call.toolview", SlotKind::Keyed, CallView>;
using ResultViews = Slot<"tool.call.result", SlotKind::List, ResultView>;
using CallSubagents = Slot<"tool.call.subagents", SlotKind::Single, std::function<Node(const std::string &)>>;

} // namespace slot

/// What `render` gives, under the contribution's key, or else what it throws.
Node renderFor(const Contribution &entry, const Panel &render);

/// Every entry of a slot whose values are functions that give a node.
template<class S>
Nodes nodesOf(const Slots &slots, const auto &...arguments)
{
    Nodes nodes;
    for (const Contribution &entry : slots.list<S>())
        nodes.push_back(renderFor(entry, [&] { return valueOf<S>(entry)(arguments...); }));
    return nodes;
}

/// Nothing if no page claims the slot.
template<class S>
Node pageOf(const Slots &slots)
{
    const Contribution entry = slots.claimant<S>();
    return entry ? renderFor(entry, valueOf<S>(entry).render) : Node();
}

/// Those that are available. Each does nothing once its plugin has gone.
std::vector<Command> commandsOf(const Slots &slots);

/// For a request that may fail.
std::function<void(const std::string &)> toastFailure(const Context &ctx);

} // namespace graft::tui
