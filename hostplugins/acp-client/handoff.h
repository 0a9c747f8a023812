#pragma once

#include "acp/model.h"
#include "host/sessions.h"

namespace graft::external {

/// The source of Graft's own remarks about an agent, which no agent is sent.
inline constexpr const char *remarkSource = "acp";

/// What an agent has not seen of a conversation.
struct Handoff
{
    /// `events` are the messages after those that it knows, and those after `newAfter` call for an answer.
    /// With `ownProvider`, the replies of that provider are left out.
    static Handoff of(const std::vector<api::SessionEvent> &events, int64_t newAfter,
                      const std::optional<std::string> &ownProvider);

    /// The first word of the new message, without its slash, if it is of that form and alone.
    std::string commandName() const;
    std::vector<acp::Content> prompt(bool takesImages) const;

    std::vector<api::Message> missed;
    std::vector<api::Message> fresh;
};

} // namespace graft::external
