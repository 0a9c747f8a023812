#pragma once

#include "host/agents.h"
#include "host/temporaryfolders.h"
#include "host/turnstile.h"

namespace graft::hooks {

/// Sessions' messages as files in the form of Claude Code's transcripts. They go with this object.
class Transcripts
{
public:
    explicit Transcripts(const Path &graftHome);

    /// Its folder holds nothing of other sessions.
    Path fileOf(const std::string &sessionId);
    /// Adds what is new since the last call.
    Task<> update(AgentPtr agent, Stop stop);
    Task<> remove(std::string sessionId, Stop stop);

private:
    struct Progress
    {
        int64_t lastSeq = 0;
        int64_t lastRewind = 0;
    };

    TemporaryFolders m_temporary;
    Path m_folder;
    std::map<std::string, Progress> m_progress;
    Turnstile m_writing;
};

} // namespace graft::hooks
