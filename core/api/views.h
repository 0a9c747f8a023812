#pragma once

#include "remote/declare.h"

// Client scripts. The window mounts the row, and the host runs its module. docs/client-plugins.md has the
// script's side.
namespace graft::api {

/// A slot as a script sees it.
struct SlotInfo
{
    std::string name;
    /// "single", "list", "keyed" or "chain".
    std::string kind;
    /// Such as "tab" or "card".
    std::string shape;
    /// The fields that an entry must have, and those that it may have besides `key` and `order`.
    std::vector<std::string> needs;
    std::vector<std::string> allows;
    /// It can be filled only in answer to the user.
    bool needsGesture = false;
    /// The keys of its present entries.
    std::vector<std::string> filled;
};

/// The name of a slot that a script declares has a slash. It is a list of panels.
inline bool isScriptSlot(std::string_view name)
{
    return name.contains('/');
}

/// What a script has put in a slot.
struct SlotEntry
{
    bool operator==(const SlotEntry &) const = default;

    /// New for each registration.
    int64_t id = 0;
    std::string slot;
    std::string key;
    int order = 100;
    /// Its other fields, with true in place of each function.
    Json fields;
    /// The file and line that made it.
    std::string place;
};

struct ClientScriptState
{
    enum class Phase { Starting, Running, Failed };
    bool operator==(const ClientScriptState &) const = default;

    Phase phase = Phase::Starting;
    std::string problem;
    /// Empty unless it is running.
    std::vector<SlotEntry> entries;
};

/// What an entry renders for one view. The host has checked it.
struct ViewFrame
{
    int64_t view = 0;
    /// Goes back with an event, so that the handler is the one that the user saw.
    int64_t number = 0;
    /// The answer of its `when`.
    bool isOffered = false;
    /// See nodes.h. Null for nothing.
    Json node;
    /// The names of its `slot` nodes.
    std::vector<std::string> slots;
    /// Why there is no node.
    std::string problem;
};

struct ClientScriptRow
{
    /// Chosen by the client, and new for each opening of the stream.
    std::string instance;
    std::string id;
    /// As in Module.
    std::string package;
    std::string root;
    std::string entry;
    Json config;
    std::string disabledIf;
    std::vector<SlotInfo> slots;
};
struct ClientScriptNews
{
    std::optional<ClientScriptState> state;
    std::optional<ViewFrame> frame;
};
/// Runs the module while the stream is open. The host takes the client's word for where it is: scripts/try
/// and scripts/set-grants already let a client run any folder with any grant.
using RunClientScript = Stream<"views/run", ClientScriptRow, ClientScriptNews>;

struct ViewProps
{
    std::string instance;
    int64_t entry = 0;
    /// Chosen by the client.
    int64_t view = 0;
    /// Null closes the view.
    Json props;
};
/// Opens a view of an entry, or changes its props. Its frames come on the stream until the entry goes.
using ShowView = Method<"views/show", ViewProps>;

struct EntryCall
{
    std::string instance;
    int64_t entry = 0;
    /// "run", "complete", "close", "log" with a line, or "event" with a ViewEvent.
    std::string method;
    Json argument;
};
struct ViewEvent
{
    int64_t view = 0;
    int64_t frame = 0;
    /// The value of a node's `on…` field.
    std::string handler;
    Json value;
};
using CallEntry = Method<"views/call", EntryCall, Json>;

struct Completion
{
    std::string text;
    std::string title;
    std::string detail;
};

struct RowExpressions
{
    std::string id;
    Json config;
    std::string disabledIf;
    bool disabled = false;
};
/// Evaluates the `!!js` of a client row, as those of a host row are.
using EvaluateRow = Method<"views/evaluate", RowExpressions, RowExpressions>;

} // namespace graft::api
