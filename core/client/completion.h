#pragma once

#include "api/agents.h"
#include "client/listrow.h"
#include "client/slots.h"
#include "kernel/events.h"

// Where features hang on a composer, which knows none of them by name.
namespace graft {

namespace slot {

struct Completion
{
    /// Its `choose`, if set, runs once the text is in place.
    ListRow row;
    /// Takes the place of what was typed, with its trigger.
    QString text;
    /// What Tab puts there instead, to go on completing, as inside a folder. With no `text`, Enter does too.
    QString partial;
};

struct Completions
{
    std::vector<Completion> items;
    /// A line under the list, such as why it is empty.
    QString note;
};

struct CompletionQuery
{
    /// What follows the trigger, up to the cursor. After an opening quote it may have spaces.
    std::string text;
    /// Whether the trigger is new, which is the time to fetch anything afresh.
    bool isFirst = false;
};

using OfferCompletions = std::function<void(Completions)>;

struct CompletionSource
{
    QChar trigger;
    /// Asked after each edit, which stops the call before. Each offer replaces the source's last. What it
    /// throws is shown.
    std::function<Task<>(CompletionQuery, OfferCompletions, Stop)> find;
    /// Whether the trigger counts only as the first character of the message.
    bool isOnlyAtStart = false;
};

/// The sources of one trigger share a list, in their order.
using CompletionSources = Slot<"conversation.input.completion", SlotKind::List, CompletionSource>;

} // namespace slot

/// The user asks to send the draft. Any answer takes that over.
using ComposerSend = Bail<"composer/send", std::monostate, api::Delivery>;

/// Up on the first line (-1) or Down on the last (1). Any answer takes the key.
using ComposerStep = Bail<"composer/step", std::monostate, int>;

/// How a message names a path of the workspace. Left open, it can be completed further.
inline QString mentionOf(const QString &path, bool isOpen = false)
{
    if (std::ranges::none_of(path, [](QChar character) { return character.isSpace(); }))
        return '@' + path;
    return "@\"" + path + (isOpen ? "" : "\"");
}

/// What is being completed: a trigger and what follows it, up to the cursor.
struct TriggeredWord
{
    static constexpr int longest = 300;
    bool operator==(const TriggeredWord &) const = default;

    std::string query() const { return typed.mid(typed.indexOf('"') == 1 ? 2 : 1).toStdString(); }

    int start = 0;
    QString typed;
};

std::vector<Contribution> sourcesAt(const Slots &slots, QChar trigger, int position);
/// `text` is the end of the line up to the cursor, and begins at `start` in the message.
std::optional<TriggeredWord> triggeredWord(const Slots &slots, const QString &text, int start);

} // namespace graft
