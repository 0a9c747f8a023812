#pragma once

#include "loader/launch.h"

#include <QFile>

namespace graft {

/// Finds the host of a launch's profile, and starts one if there is none. Its errors go to host.log.
class HostStarter
{
public:
    /// `options` are for the hosts that it starts.
    HostStarter(Path program, const Path &home, QStringList options = {});

    /// Throws if the host ends, or opens no socket in time.
    Task<Descriptor> reach(Launch launch, Stop stop);
    /// The end of what the host that was started last has logged, after a line break; empty if nothing.
    std::string lastWords() const;
    QString logFile() const { return m_log.fileName(); }
    /// Empties the log if it has grown large.
    void boundLog();

private:
    Descriptor start(const Launch &launch);

    Path m_program;
    QStringList m_options;
    QFile m_log;
    qint64 m_logStart = 0;
};

Path socketOf(const Launch &launch);

} // namespace graft
