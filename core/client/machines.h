#pragma once

#include "client/sessionlist.h"
#include "remote/connection.h"

// The machines whose hosts a client is linked to. Each has a Connection of its own, which never speaks to
// another. The `connection`, `currentSession`, `sessionList` and `modelList` services are those of the
// present machine, and are provided afresh when it changes. So a plugin that injects one of them is
// restarted, and none of its requests, dialogs or caches outlives the machine that it was about.
namespace graft {

struct MachineAddress
{
    bool operator==(const MachineAddress &) const = default;

    /// Empty for this computer. With no command, it is also the destination that ssh is given.
    std::string name;
    /// What runs a program there, such as `docker exec -i box`. Quotes group words; no shell reads it.
    std::string command;
};

struct Machine
{
    /// The events of its Connection are emitted on `ctx`.
    Machine(const Context &ctx, MachineAddress address);

    bool isFar() const { return !address.name.empty(); }
    /// For the names of files and the like. It differs between two machines that had the same name.
    std::string key() const;

    const MachineAddress address;
    Connection connection;
    SessionList sessions;
    /// Whether a link to a far machine is being made.
    bool isConnecting = false;
};
using MachinePtr = std::shared_ptr<Machine>;

/// A machine came, went or became the present one, or its link changed.
using MachinesChange = Emit<"machines/change">;

/// A session, a new one in `folder` if there is no id, or with neither, whichever was open there last.
struct Destination
{
    std::string machine;
    std::string sessionId;
    std::string folder;
};
/// Sent by Machines::open, before the present machine changes.
using MachineVisit = Emit<"machines/visit", Destination>;

/// Asks that the user be let choose a folder of the named machine, and a session be opened in it.
using PickFolder = Emit<"machines/pick-folder", std::string>;

/// What ssh, or another link's command, wants of the user.
struct LoginQuestion
{
    /// HostKey is answered with "yes", Confirmation with any text, and Notice not at all.
    enum class Kind { Secret, HostKey, Confirmation, Notice };

    std::string machine;
    Kind kind = Kind::Secret;
    /// Plain text, which the far side may have written.
    std::string text;
};
/// With no answer, the login is given up.
using AskLogin = Serial<"machines/ask-login", std::string, LoginQuestion>;

class Machines
{
public:
    static constexpr std::string_view serviceName = "machines";
    virtual ~Machines() = default;

    /// This computer first.
    virtual const std::vector<MachinePtr> &list() const = 0;
    /// The machine of the open session.
    virtual Machine &present() const = 0;
    Machine &local() const { return *list().front(); }
    /// Null if there is none.
    MachinePtr find(const std::string &name) const;
    MachinePtr of(const Connection &connection) const;

    /// It is remembered once it has answered. Throws if the address is not valid, or its name is another's.
    virtual void add(MachineAddress address) = 0;
    /// Ends its link and forgets it. Nothing on it changes.
    virtual void remove(const std::string &name) = 0;
    /// Tries now if it has no link, and asks the user whatever the login needs.
    virtual void connect(const std::string &name) = 0;
    /// Makes the machine the present one, and opens the session. Does nothing if there is no such machine.
    virtual void open(Destination destination) = 0;

    /// Calls `serve` for each machine, now and as they come, with a context that ends when the machine is
    /// removed or `ctx` unloads.
    void forEach(const Context &ctx, std::function<void(const Context &, Machine &)> serve) const;
};

/// Runs `job` now if a machine's `connection` has a link, and again for each new one.
void onEachLink(const Context &ctx, const Connection &connection, std::string name,
                std::function<Task<>(Stop)> job);

/// The name of the machine whose Connection `ctx` has injected; empty for this computer.
std::string farMachineOf(const Context &ctx);

/// The names that the Host lines of the user's ssh configuration give, without patterns. Blocks.
std::vector<std::string> configuredSshHosts();

} // namespace graft
