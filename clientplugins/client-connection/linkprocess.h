#pragma once

#include "client/machines.h"
#include "link/announcement.h"

#include <QProcess>

namespace graft {

/// Throws if the address could be taken for an option, or has no command to run.
void checkAddress(const MachineAddress &address);

/// Why there is no link. One that may pass is worth another try without the user.
struct LinkFailure : Error
{
    LinkFailure(const std::string &message, bool mayPass)
        : Error("%1", message)
        , mayPass(mayPass)
    {}
    bool mayPass;
};

/// One run of ssh, or of a machine's own command, with `graft host --stdio` at its far end. Await `end`
/// before destroying it.
class LinkProcess
{
public:
    LinkProcess(MachineAddress address, const std::string &clientId, const Path &askpassSocket);

    /// Starts it, and gives its input and output once Graft has announced itself. Throws LinkFailure.
    Task<Descriptor> open(Stop stop);
    /// Closes the link that `open` gave once the far side has missed its beats. Not every command notices
    /// that its network has gone.
    Task<> closeWhenSilent(Stop stop) const;
    /// Closes it once `isTooMuch` says so, which is asked soon after anything has come.
    Task<> closeWhen(std::function<bool()> isTooMuch, Stop stop) const;
    /// Ends it, with the helpers that it started.
    Task<> end();

private:
    Task<std::optional<Announcement>> readAnnouncement(int socket, Stop stop) const;
    Task<bool> endsWithin(Milliseconds limit);
    LinkFailure failure() const;

    MachineAddress m_address;
    std::string m_lastWords;
    /// A second descriptor of the link, which is only watched.
    Descriptor m_watched;
    Milliseconds m_beat{};
    Condition m_stateChanged;
    QProcess m_process;
};

} // namespace graft
