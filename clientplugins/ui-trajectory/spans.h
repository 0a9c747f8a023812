#pragma once

#include "api/trajectory.h"

namespace graft::trajectory {

/// Log is for the events that are only bookkeeping, and has no lane on the timeline.
enum class Lane { Input, Model, Tools, Log };

/// One thing that happened: an event, or a pair such as a call and its result.
struct Span
{
    Lane lane = Lane::Log;
    std::string type;
    QString title;
    QString text;
    int turn = 0;
    int64_t seq = 0;
    /// Of the event that answers it; 0 if there is none.
    int64_t endSeq = 0;
    /// Of the request/header in force.
    int64_t headerSeq = 0;
    /// Milliseconds since 1970.
    int64_t time = 0;
    /// On the timeline's axis, in milliseconds.
    int64_t from = 0;
    int64_t to = 0;
    /// Without any time that it waited for the user.
    int64_t duration = 0;
    std::optional<api::TokenUsage> usage;
    bool isOpen = false;
    bool isFailure = false;
    bool isRewound = false;
};

struct Totals
{
    int turns = 0;
    int steps = 0;
    int64_t modelMs = 0;
    int64_t toolMs = 0;
    api::TokenUsage usage;
};

/// Folds a log into spans. Time in which nothing ran takes at most a moment on the axis.
class Spans
{
public:
    /// Drafts only move the clock.
    void add(const api::EventBrief &event);

    /// In the order of their first events. Spans are only ever added.
    const std::vector<Span> &all() const { return m_spans; }
    /// Where each turn begins on the axis.
    const std::vector<int64_t> &turnStarts() const { return m_turnStarts; }
    int64_t length() const { return m_position; }
    const Totals &totals() const { return m_totals; }

private:
    void advanceTo(const api::EventBrief &event);
    void open(const api::EventBrief &event, Lane lane, const QString &title, const std::string &link = {});
    void close(const api::EventBrief &event, const std::string &link);
    void endTurn(const api::EventBrief &event);
    void takeBackLastLeap();

    /// A stretch between two events, and the spans that were open during it.
    struct Leap
    {
        int64_t length = 0;
        int64_t end = 0;
        int64_t endTime = 0;
        std::vector<size_t> spans;
    };

    void stretch(const Leap &leap, int64_t by);

    std::vector<Span> m_spans;
    std::map<std::string, size_t> m_open;
    std::vector<int64_t> m_turnStarts;
    Totals m_totals;
    Leap m_lastLeap;
    int64_t m_time = 0;
    int64_t m_position = 0;
    int64_t m_headerSeq = 0;
    QString m_model;
    int m_waits = 0;
};

} // namespace graft::trajectory
