#pragma once

#include "client/machines.h"
#include "linkprocess.h"

namespace graft {

/// Keeps `connection` attached to the present profile's host on this computer, for as long as `ctx` lives.
void linkToLocalHost(const Context &ctx, Path program, Connection &connection);

/// Keeps a far machine's Connection attached, and its `problem` true. Until Graft has answered there, it
/// tries only once by itself. It asks the user nothing unless the machine is the present one or `connect` was
/// called. A host can send without end on any stream, so the link is closed once this process has grown by
/// `memoryMiB`.
class FarLink
{
public:
    FarLink(Context ctx, Machine &machine, const Machines &machines, int memoryMiB);

    void connect();

private:
    Task<> keepLinked(Stop stop);
    /// Returns why the link ended or never was.
    Task<LinkFailure> linkOnce(Stop stop);
    Task<std::optional<std::string>> ask(LoginQuestion question, Stop stop);
    Task<> leave(Stop stop);
    void setConnecting(bool isConnecting);
    bool isPresent() const { return &m_machines.present() == &m_machine; }

    Context m_ctx;
    Machine &m_machine;
    const Machines &m_machines;
    int m_memoryMiB;
    /// The process's size at the first link, or at the last that the user asked for.
    std::optional<int64_t> m_startingMiB;
    /// Tells the far side that a new link replaces this client's last one.
    std::string m_clientId;
    Condition m_wanted;
    bool m_isAskedFor = false;
    bool m_hasAnswered = false;
    bool m_isQuitting = false;
};

} // namespace graft
