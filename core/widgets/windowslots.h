#pragma once

#include "button.h"
#include "client/conversation.h"
#include "outlets.h"

#include <QKeySequence>

// The slots of the shipped window, by the row that draws them. docs/slots.md has a map.
namespace graft::slot {

struct Action
{
    QString text;
    QKeySequence shortcut;
    std::function<void()> run;
    /// Asked when its key is pressed or it is listed. Without it, the action always is.
    std::function<bool()> isAvailable;
};

/// A row for the sidebar that runs the action and shows its shortcut.
Button *buttonFor(const Action &action, Button::Kind kind = Button::Flat);

/// The card of one call. It is made when it nears the viewport and may be destroyed when it leaves.
class ToolCard : public QWidget
{
public:
    /// Called at first and after each change, and so once only with a result. `use` is not to be kept.
    virtual void present(const ToolUse &use) = 0;
};

struct ToolView
{
    /// Calls that only look at something are folded, with their neighbours, into one line.
    enum Lookup { None, Read, Search };

    std::function<ToolCard *()> make;
    Lookup lookup = None;
};

// ui-layout
using Sidebar = Slot<"sidebar", SlotKind::Single, WidgetFactory>;
using Center = Slot<"conversation", SlotKind::Single, WidgetFactory>;
using Details = Slot<"details", SlotKind::List, TabEntry>;
using Page = Slot<"shell.page", SlotKind::Chain, PageClaim>;
using Banner = Slot<"shell.banner", SlotKind::List, WidgetFactory>;
using Actions = Slot<"shell.action", SlotKind::List, Action>;
using WindowTitle = Slot<"shell.title", SlotKind::Single, std::function<QString()>>;
using DetailsFooter = Slot<"details.footer", SlotKind::List, WidgetFactory>;

// ui-sidebar
using SidebarBrand = Slot<"sidebar.brand", SlotKind::List, WidgetFactory>;
using SidebarAction = Slot<"sidebar.action", SlotKind::List, WidgetFactory>;
using SidebarWorkspaces = Slot<"sidebar.workspaces", SlotKind::Single, WidgetFactory>;
using SidebarFooter = Slot<"sidebar.footer.action", SlotKind::List, WidgetFactory>;

// ui-conversation
using SessionHeader = Slot<"conversation.session.header", SlotKind::Single, WidgetFactory>;
using SessionHeaderActions = Slot<"conversation.session.header.actions", SlotKind::List, WidgetFactory>;
using SessionView = Slot<"conversation.view", SlotKind::List, TabEntry>;
using SessionPage = Slot<"conversation.session", SlotKind::Chain, PageClaim>;
using ComposerDock = Slot<"conversation.composer.dock", SlotKind::List, WidgetFactory>;
using ComposerBar = Slot<"conversation.composer.bar", SlotKind::Single, WidgetFactory>;

// ui-transcript, by the tool's name
using ToolViews = Slot<"tool.call.toolview", SlotKind::Keyed, ToolView>;

// ui-user-questions, by the kind of a question's intent
using AnswerQuestion = std::function<void(api::QuestionAnswer)>;
using QuestionViews = Slot<"conversation.question", SlotKind::Keyed,
                           std::function<QWidget *(const api::Question &, const AnswerQuestion &)>>;

// ui-transcript
using NoticeView = Slot<"conversation.notice", SlotKind::Single, std::function<QWidget *(const Notice &)>>;

// ui-composer
using InputLeft = Slot<"conversation.input.left", SlotKind::List, WidgetFactory>;
using InputRight = Slot<"conversation.input.right", SlotKind::List, WidgetFactory>;

// ui-settings
using SettingsSection = Slot<"settings.section", SlotKind::List, TabEntry>;

// ui-onboarding and ui-settings-models: the ways to get a model
using Onboarding = Slot<"settings.onboarding", SlotKind::List, WidgetFactory>;

} // namespace graft::slot
