#pragma once

#include "api/rewinding.h"
#include "host/checkpoints.h"
#include "host/sessionstore.h"

namespace graft {

/// What a rewind's target means in a session's log.
struct Destination
{
    /// What the conversation would go on without, if the rewind were logged at `seq`.
    std::vector<api::SeqRange> hiddenAt(int64_t seq) const;

    /// In the form of RewindPreview::target.
    api::RewindTarget target;
    api::Restoring restorable = api::Restoring::Both;
    std::optional<api::Message> message;
    ChangeSelection files;
    /// What was hidden at that point, and the first seq that was yet to come.
    std::vector<api::SeqRange> hiddenThen;
    int64_t from = 0;
    /// The end of a turn whose start stays.
    std::optional<int64_t> spared;
};

/// The session must be saved. Throws if there is no such point.
Task<Destination> findDestination(SessionStore *store, const Session *session, api::RewindTarget target);

} // namespace graft
