#pragma once

#include "host/sessions.h"

namespace graft {

/// What a log has begun and not finished, folded from its events.
class OpenTurn
{
public:
    void apply(const api::SessionEvent &event);
    api::Activity activity() const;
    bool isInTurn() const { return m_turn.has_value(); }

    /// Appends the events that finish all of it. They come back through apply, so call this on a copy.
    void close(Session &session, api::TurnEndReason reason) const;

    void forgetDrafts() { m_drafts = {}; }

private:
    struct Call
    {
        std::string id;
        bool started = false;
    };
    struct Drafts
    {
        std::string reasoning;
        std::string text;
        std::map<std::string, std::string> outputs;
    };

    void beginAfresh();
    void markStarted(const std::string &callId, bool hasStarted);
    std::string outcomeOf(const Call &call, api::TurnEndKind kind) const;

    std::optional<std::string> m_command;
    std::optional<int> m_turn;
    std::optional<int> m_step;
    std::vector<Call> m_calls;
    /// The open calls of code, by id, each with the start of the result that would close it.
    std::map<std::string, api::NestedResult> m_nested;
    /// Each with the call that waits for it, and so has not started.
    std::map<std::string, std::string> m_approvals;
    std::set<std::string> m_questions;
    /// The approvals and questions that a sub-agent or an app waits for, whatever turn begins or ends. Each
    /// has the event that would close it unanswered.
    std::map<std::string, std::pair<std::string_view, Json>> m_asides;
    Drafts m_drafts;
};

} // namespace graft
