#include "verdict.h"

#include "host/shortening.h"
#include "kernel/jsontext.h"

namespace graft::hooks {

constexpr size_t maxReasonBytes = 10'000;
constexpr size_t maxContextBytes = 40'000;

enum class Permission { Allow, Deny, Ask, Defer };
enum class Decision { Approve, Block, Allow, Deny };

struct RequestDecision
{
    Permission behavior = Permission::Defer;
    std::string message;
    bool interrupt = false;
    std::optional<Json> updatedInput;
};

struct SpecificAnswer
{
    std::optional<std::string> hookEventName;
    std::optional<Permission> permissionDecision;
    std::string permissionDecisionReason;
    std::optional<Json> updatedInput;
    std::string additionalContext;
    std::optional<Json> updatedToolOutput;
    std::optional<Json> updatedMCPToolOutput;
    std::optional<RequestDecision> decision;
};

struct Answer
{
    std::string stopReason;
    std::optional<Decision> decision;
    std::string reason;
    std::string systemMessage;
    SpecificAnswer hookSpecificOutput;
};

namespace {

std::string reasonIn(std::string_view text)
{
    return trimmed(text).empty() ? fill(Tr::tr("It gave no reason."))
                                 : withoutMiddle(trimmed(text), maxReasonBytes);
}

void addContext(Verdict &verdict, std::string_view text)
{
    if (!trimmed(text).empty())
        verdict.context.push_back(withoutMiddle(trimmed(text), maxContextBytes));
}

void decide(Verdict &verdict, Permission permission, const std::string &reason)
{
    verdict.allows = permission == Permission::Allow;
    if (permission == Permission::Deny)
        verdict.block = reasonIn(reason);
    // Graft cannot put a call aside for a later run, so the user decides now.
    else if (permission != Permission::Allow)
        verdict.ask = reasonIn(reason);
}

Verdict verdictIn(const std::string &event, const Json &json)
{
    const auto answer = fromJson<Answer>(json);
    const SpecificAnswer &specific = answer.hookSpecificOutput;
    if (specific.hookEventName.value_or(event) != event)
        throw Error(Tr::tr("it answers the event %1"), firstBytes(*specific.hookEventName, 100));
    Verdict verdict{.updatedInput = specific.updatedInput,
                    .updatedOutput = specific.updatedToolOutput ? specific.updatedToolOutput
                                                                : specific.updatedMCPToolOutput};
    if (json.value("continue", Json()) == false)
        verdict.halt = reasonIn(answer.stopReason);
    if (specific.permissionDecision) {
        decide(verdict, *specific.permissionDecision,
               specific.permissionDecisionReason.empty() ? answer.systemMessage
                                                         : specific.permissionDecisionReason);
    } else if (specific.decision) {
        decide(verdict, specific.decision->behavior, specific.decision->message);
        verdict.updatedInput = specific.decision->updatedInput;
        if (specific.decision->interrupt && verdict.block)
            verdict.halt = verdict.block;
    } else if (answer.decision) {
        const bool refuses = answer.decision == Decision::Block || answer.decision == Decision::Deny;
        decide(verdict, refuses ? Permission::Deny : Permission::Allow, answer.reason);
    }
    addContext(verdict, specific.additionalContext);
    if (!trimmed(answer.systemMessage).empty())
        verdict.notices.push_back({reasonIn(answer.systemMessage)});
    return verdict;
}

// Read loosely, so that no fault elsewhere in an answer lets through what it refuses.
std::optional<std::string> refusalIn(std::string_view output)
{
    const Json answer = Json::parse(output, nullptr, false);
    const Json &specific = valueAt(answer, {"hookSpecificOutput"});
    for (const auto &[holder, decision, reason] :
         {std::tuple(&specific, "permissionDecision", "permissionDecisionReason"),
          std::tuple(&valueAt(specific, {"decision"}), "behavior", "message"),
          std::tuple(&answer, "decision", "reason")}) {
        if (const Json &word = valueAt(*holder, {decision}); word == "deny" || word == "block")
            return textAt(*holder, {reason});
    }
    return std::nullopt;
}

void addReason(std::optional<std::string> &reasons, const std::optional<std::string> &more)
{
    if (more)
        reasons = reasons ? *reasons + "\n\n" + *more : *more;
}

} // namespace

Verdict Verdict::of(const std::string &event, const Printed &printed)
{
    const std::string_view output = trimmed(printed.output);
    const std::optional<std::string> refusal = refusalIn(output);
    if (printed.exitCode == 2 || (printed.exitCode != 0 && refusal))
        return {.block = reasonIn(refusal.value_or("").empty() ? printed.errors : *refusal)};
    if (printed.exitCode != 0)
        throw Error("%1", trimmed(fill(Tr::tr("it ended with exit code %1. %2"), printed.exitCode,
                                       lastBytes(trimmed(printed.errors), 1000))));
    if (output.starts_with('{')) {
        try {
            return verdictIn(event, parseJson(output));
        } catch (const Error &error) {
            if (refusal)
                return {.block = reasonIn(*refusal)};
            throw Error(Tr::tr("its answer is not valid: %1"), error.what());
        }
    }
    Verdict verdict;
    if (event == "SessionStart" || event == "UserPromptSubmit" || event == "SubagentStart")
        addContext(verdict, output);
    return verdict;
}

void Verdict::merge(Verdict other)
{
    addReason(block, other.block);
    addReason(halt, other.halt);
    addReason(ask, other.ask);
    allows |= other.allows;
    if (other.updatedInput)
        updatedInput = std::move(other.updatedInput);
    if (other.updatedOutput)
        updatedOutput = std::move(other.updatedOutput);
    std::ranges::move(other.context, std::back_inserter(context));
    std::ranges::move(other.notices, std::back_inserter(notices));
}

} // namespace graft::hooks
