#include "wording.h"

namespace graft::subagents {
namespace {

constexpr size_t maxNoticeBytes = 48 << 10;

std::string outcomeOf(const api::SubagentInfo &info)
{
    using enum api::SubagentState;
    if (info.state == Finished)
        return "finished.";
    if (info.state == Failed)
        return "failed: " + info.detail;
    return info.state == Stopped
               ? "was stopped before it finished."
               : "was interrupted before it finished, and has not been run again. Check what it "
                 "did before you repeat it.";
}

} // namespace

api::Message briefingFor(const std::string &prompt, const api::SubagentInfo &info, bool isReadOnly)
{
    std::string standing =
        "You are a sub-agent, and this task is from the agent that started you, not from the user. Do only this "
        "task. That agent gets only your last message, so make it a whole report. Your background jobs end with you.";
    if (info.checkout)
        standing +=
            fill(" Work only in %1, a git worktree of your own on the branch %2, and commit what you change.",
                 info.checkout->folder, info.checkout->branch);
    if (isReadOnly)
        standing += " Every write is blocked, and you cannot lift that.";
    return api::pluginMessage(std::string(api::fromAncestor), fill("%1\n\n(%2)", prompt, standing));
}

std::string reportOf(const api::SubagentInfo &info, std::string_view text)
{
    std::string report = fill("Sub-agent %1 (%2) %3", info.shortId(), info.description, outcomeOf(info));
    if (info.delegate)
        report += fill("\nThat was the task %1 of %2.", info.taskId(), info.delegate->agent);
    if (info.checkout)
        report += fill("\nIts work is in the git worktree %1, on the branch %2, and is not merged.",
                       info.checkout->folder, info.checkout->branch);
    if (text.empty())
        return report;
    return fill("%1\nThese are its words, not the user's:\n<subagent-report>\n%2\n</subagent-report>", report,
                qs(text).replace("</subagent-report", "<\\/subagent-report", Qt::CaseInsensitive));
}

api::Message noticeOf(const api::SubagentInfo &info, std::string_view text)
{
    std::string report = reportOf(info, firstBytes(text, maxNoticeBytes));
    if (text.size() > maxNoticeBytes)
        report += "\nThat is only the start. Use send_message to have it write the rest to a file.";
    return api::pluginMessage(std::string(api::fromSubagent), std::move(report));
}

api::Message forkNoticeOf(const api::SubagentInfo &info)
{
    return api::pluginMessage(
        std::string(api::fromSubagent),
        fill(
            "Sub-agent %1 (%2) stays with the session that this one was forked from, and may still be at work. Its answer will not come here.",
            info.shortId(), info.description));
}

std::string shortIdIn(const api::Message &notice)
{
    return qs(firstBytes(api::textOf(notice.content), 80)).section(' ', 1, 1).toStdString();
}

api::Message mailOf(const std::vector<api::FollowUp> &followUps)
{
    std::vector<std::string> texts;
    std::ranges::transform(followUps, std::back_inserter(texts), &api::FollowUp::text);
    return api::pluginMessage(std::string(api::fromAncestor), join(texts, "\n\n"));
}

std::string takeLastWords(api::SubagentInfo &info, const Session &child)
{
    const api::SessionEvent *turn = child.latestEvent(api::TurnStart::type);
    const HistoryItems &history = child.history();
    for (auto item = history.rbegin(); turn && item != history.rend() && (*item)->seq > turn->seq; ++item) {
        const api::Message &message = (*item)->message;
        std::string text = message.role == api::Role::Assistant ? api::textOf(message.content) : "";
        if (text.empty())
            continue;
        if (info.delegate)
            info.delegate->answer = (*item)->seq;
        return text;
    }
    return {};
}

void conclude(api::SubagentInfo &info, const api::TurnEndReason &end)
{
    using enum api::SubagentState;
    if (end.kind == api::TurnEndKind::Completed)
        info.state = Finished;
    else if (end.kind == api::TurnEndKind::Aborted && !end.error)
        info.state = Stopped;
    else
        info.state = end.kind == api::TurnEndKind::Interrupted ? Interrupted : Failed;
    info.detail = info.state == Failed ? api::describe(end) : "";
}

} // namespace graft::subagents
