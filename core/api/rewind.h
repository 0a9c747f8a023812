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
/// A live session's history and latest events show it once Session::flush returns, and no turn starts before.
struct SessionRewound
{
    static constexpr std::string_view type = "session/rewound";

    /// Only turns, commands, compactions and to-dos are hidden. Settings, rules, the title, the inbox and
    /// types that are not known stay in force wherever they stand, so a rewind never widens a permission.
    bool hides(int64_t seq, std::string_view eventType) const;

    /// Rising, and apart.
    std::vector<SeqRange> hidden;
};

} // namespace graft::api
