#include "client/turnwording.h"

#include "api/subagents.h"
#include "api/unfinished.h"
#include "client/printable.h"
#include "client/wording.h"
#include <ranges>

namespace graft {

std::optional<Unfinished> unfinishedOf(const ToolUse &use)
{
    const auto after = [&](std::string_view mark) {
        const size_t at = use.result.find(mark);
        return at == std::string::npos ? "" : use.result.substr(at + mark.size());
    };
    if (use.isDenied)
        return Unfinished{Tr::tr("denied"), after(api::unfinished::userSays)};
    if (use.state != ToolUse::State::Failed || !use.meta.is_null())
        return std::nullopt;
    if (use.result.starts_with(api::unfinished::stopped))
        return Unfinished{Tr::tr("stopped"), after(api::unfinished::lastOutput)};
    if (use.result.starts_with(api::unfinished::interrupted))
        return Unfinished{Tr::tr("interrupted"), after(api::unfinished::lastOutput)};
    if (use.result == api::unfinished::notRun)
        return Unfinished{Tr::tr("not run"), {}};
    return std::nullopt;
}

QString failureWordOf(const ToolUse &use)
{
    if (const std::optional<Unfinished> unfinished = unfinishedOf(use))
        return unfinished->word;
    return use.state == ToolUse::State::Failed ? Tr::tr("failed") : QString();
}

QString failureWordOf(const api::CommandReport &report)
{
    if (report.timedOut)
        return Tr::tr("timed out");
    return report.exitCode.value_or(0) == 0 ? QString() : Tr::tr("exit %1").arg(*report.exitCode);
}

std::map<std::string, LookupWording> lookupWordings()
{
    return {
        {"read",
         {Tr::tr("Read"), "file_path", [](int count) { return Tr::tr("%n line(s)", nullptr, count); }}},
        {"glob",
         {Tr::tr("Listed"), "pattern", [](int count) { return Tr::tr("%n file(s)", nullptr, count); }}},
        {"grep",
         {Tr::tr("Searched"), "pattern", [](int count) { return Tr::tr("%n match(es)", nullptr, count); }}},
        {"skill", {Tr::tr("Skill"), "name", {}}}};
}

QString speedOf(const ShownTurn::End &end)
{
    const QString duration = durationText(end.durationMs);
    return end.tokensPerSecond ? Tr::tr("%1 · %2 tokens/s").arg(duration).arg(*end.tokensPerSecond, 0, 'f', 0)
                               : duration;
}

QString headingOf(const ModelWords &reasoning)
{
    const int64_t seconds = reasoning.durationMs.value_or(0) / 1000;
    return reasoning.isDraft ? Tr::tr("Thinking…")
           : seconds > 0     ? Tr::tr("Thought for %1").arg(durationText(1000 * seconds))
                             : Tr::tr("Thought");
}

QString headingOf(const PluginWords &words)
{
    if (words.plugin == api::fromSubagent)
        return Tr::tr("Report from a sub-agent");
    if (words.plugin == api::fromAncestor)
        return Tr::tr("Instructions from the parent agent");
    return Tr::tr("Note to the model from %1").arg(qs(words.plugin).simplified());
}

QString activityText(const Conversation::Status &status, bool isConnected)
{
    const int64_t now = QDateTime::currentMSecsSinceEpoch();
    if (!isConnected)
        return Tr::tr("Waiting for Graft's host…");
    if (!status.approvals.empty() || status.questions)
        return Tr::tr("Waiting for your answer");
    if (status.isCompacting)
        return Tr::tr("Compacting the conversation…");
    if (status.retry) {
        const auto &[retry, dueAt] = *status.retry;
        const QString when = dueAt > now ? Tr::tr("Trying again in %1 s").arg((dueAt - now + 999) / 1000)
                                         : Tr::tr("Trying again");
        return qs(
            fill(Tr::tr("%1 (%2 of %3). %4"), when, retry.attempt, retry.maxAttempts, retry.failure.message));
    }
    const int64_t seconds = (now - status.turnStartedAt.value_or(now)) / 1000;
    return seconds > 0 ? Tr::tr("Working · %1").arg(durationText(seconds * 1000)) : Tr::tr("Working");
}

QString ruleText(const api::ApprovalAsked &asked)
{
    if (!asked.rule)
        return {};
    QStringList rules = revealed(qs(*asked.rule)).split('\n');
    rules.removeDuplicates();
    return Tr::tr("Rule for this session, or always in this workspace: %1").arg(rules.join(" · "));
}

} // namespace graft
