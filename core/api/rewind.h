#pragma once

#include "api/sessions.h"

namespace graft::api {

/// Both ends are included.
struct SeqRange
{
    bool operator==(const SeqRange &) const = default;

    int64_t first = 0;
    int64_t last = 0;
};

/// The parts of the log that the conversation goes on without. They stay stored, and the latest of these
/// events, wherever it stands, names them all; so one that names fewer undoes a rewind. Logged between turns.
struct SessionRewound
{
    static constexpr std::string_view type = "session/rewound";
    /// Rising, and apart.
    std::vector<SeqRange> hidden;
};

} // namespace graft::api
