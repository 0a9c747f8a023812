#pragma once

#include "api/tools.h"
#include "remote/declare.h"

namespace graft::api {

/// What a call wants that it does not have.
enum class Need { Tool, Network, Read, Write, Unconfined, Plugin };

/// Open until the ApprovalDecided with its id. That comes before the turn ends, unless it has an asker: then
/// it is logged again at each turn's start.
struct ApprovalAsked
{
    static constexpr std::string_view type = "approval/asked";
    std::string id;
    std::string toolName;
    std::string callId;
    Need need = Need::Tool;
    /// Exactly what would run or be touched: the command, the path, or the call's arguments.
    std::string subject;
    /// The model's or the guard's own words.
    std::string reason;
    /// One sentence on what is granted and what stays confined.
    std::string note;
    std::optional<FileDiff> diff;
    /// The rules that a lasting answer would save, one a line; absent if this cannot be remembered.
    std::optional<std::string> rule;
    /// Who wants it, if not this session's model: a sub-agent or an app, in words for the user.
    std::optional<std::string> asker;
};

enum class ApprovalOutcome {
    Rejected,
    AllowedOnce,
    AllowedForSession,
    AllowedAlways,
    Cancelled,
    Unavailable
};

struct ApprovalAnswer
{
    bool isAllowed() const
    {
        using enum ApprovalOutcome;
        return outcome == AllowedOnce || outcome == AllowedForSession || outcome == AllowedAlways;
    }

    ApprovalOutcome outcome = ApprovalOutcome::Rejected;
    /// With a refusal: what the user wants the model to know.
    std::string message;
};

struct ApprovalDecided
{
    static constexpr std::string_view type = "approval/decided";
    std::string id;
    ApprovalOutcome outcome = ApprovalOutcome::Rejected;
};

struct AnswerParams
{
    std::string approvalId;
    ApprovalAnswer answer;
};
/// The first answer counts; a later one is ignored.
using AnswerApproval = Method<"approval/answer", AnswerParams>;

/// All that the user has allowed for this session so far.
struct SessionRules
{
    static constexpr std::string_view type = "approval/rules";
    std::vector<std::string> rules;
};

struct SavedRule
{
    std::string workspace;
    std::string rule;
};
struct SavedRules
{
    /// The file that holds them, which the user may edit.
    std::string file;
    std::vector<SavedRule> rules;
};
/// What is always allowed.
using ListRules = Method<"approval/rules/list", Nothing, SavedRules>;
/// Fails if the text is not a rule, or the workspace is not a folder.
using AddRule = Method<"approval/rules/add", SavedRule>;
using RemoveRule = Method<"approval/rules/remove", SavedRule>;

/// The heading of an approval, such as "Allow network access for this command?".
std::string questionOf(const ApprovalAsked &asked);

} // namespace graft::api
