#pragma once

#include "client/conversation.h"

// How the parts of a turn are put to a person, on any surface.
namespace graft {

/// A result that only instructs the model, as a person should read it.
struct Unfinished
{
    QString word;
    /// What the call had printed, or what the user said in refusing it.
    std::string rest;
};

std::optional<Unfinished> unfinishedOf(const ToolUse &use);

/// A word such as "denied", "stopped" or "failed"; empty unless the call failed.
QString failureWordOf(const ToolUse &use);

/// "timed out" or "exit 2"; empty if the command did not fail.
QString failureWordOf(const api::CommandReport &report);

struct LookupWording
{
    QString verb;
    std::string subjectKey;
    std::function<QString(int)> count;
};

/// By the name of each tool that only looks something up.
std::map<std::string, LookupWording> lookupWordings();

QString speedOf(const ShownTurn::End &end);
QString headingOf(const ModelWords &reasoning);
QString headingOf(const PluginWords &words);
/// What a turn that is under way is doing.
QString activityText(const Conversation::Status &status, bool isConnected);

/// The rules that a lasting answer would save, each once.
QString ruleText(const api::ApprovalAsked &asked);

} // namespace graft
