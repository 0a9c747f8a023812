#pragma once

#include "host/sessionstore.h"
#include "recorder.h"
#include "remote/remote.h"

namespace graft::checkpoints {

/// Answers the calls of api/changes.h, without opening the session.
struct Reports
{
    Task<> watch(api::ChangesParams params, Sink<api::ChangesReport> send, Stop stop) const;
    Task<api::ChangesReport> report(api::ChangesParams params, Stop stop) const;
    Task<api::ChangeDetail> describe(api::ChangeParams params, Stop stop) const;
    /// Nothing if the session is unknown, or nothing was ever recorded in its workspace.
    Task<std::optional<Store::Hold>> holdFor(std::string sessionId, Stop stop) const;

    /// It has injected Sessions and SessionStore.
    Context ctx;
    Store &store;
    Recorder &recorder;
};

} // namespace graft::checkpoints
