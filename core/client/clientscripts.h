#pragma once

#include "api/views.h"
#include "kernel/events.h"

#include <any>

namespace graft {

class ScriptEntry;

struct ClientScriptStatus
{
    std::string row;
    std::string package;
    /// It has failed, or it runs and each of its views has been rendered.
    bool isSettled = false;
    /// All that is wrong now, a line each: why it did not load, an entry that could not be placed, a bad
    /// view, the last handler that threw. Its fiber stays active meanwhile, so that new files start it again.
    std::string problem;
    /// The slot and key of each entry, as Slots has them.
    std::vector<std::pair<std::string, std::string>> entries;
};

/// ClientScripts::list may have changed.
using ClientScriptsChange = Emit<"client-scripts/change">;
/// A handler threw, or an entry could not be placed: the script's name, and why.
using ClientScriptFault = Emit<"client-scripts/fault", std::string, std::string>;

/// How scripts fill every slot whose value is of one type.
struct SlotShape
{
    std::string name;
    /// As in api::SlotInfo.
    std::vector<std::string> needs;
    std::vector<std::string> allows;
    /// Makes the slot's value, or throws what is wrong with the entry. The value may outlast the plugin that
    /// added the shape, so it must not borrow from it.
    std::function<std::any(const std::shared_ptr<ScriptEntry> &)> adapt;
    bool needsGesture = false;
    /// Added to the entry's order, where Graft's own entries must come first.
    int firstOrder = 0;
};

/// The script rows of the client tree. Its provider also provides ScriptRows.
class ClientScripts
{
public:
    static constexpr std::string_view serviceName = "clientScripts";
    virtual ~ClientScripts() = default;

    /// The rows whose fibers are active.
    virtual std::vector<ClientScriptStatus> list() const = 0;
    /// Waits until a row of this id is listed and settled.
    virtual Task<ClientScriptStatus> settled(std::string row, Stop stop) const = 0;

    /// Those that a script can fill, with those that scripts now declare, by name.
    virtual std::vector<api::SlotInfo> slots() const = 0;
    /// Every script starts again when a shape comes or goes.
    virtual Effect addShape(const Context &ctx, std::type_index value, SlotShape shape) = 0;
};

} // namespace graft
