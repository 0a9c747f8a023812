#include "permission.h"

#include "cards.h"
#include "host/approval.h"
#include "host/approvalrule.h"
#include "host/secrets.h"
#include "host/userquestions.h"

namespace graft::external {
namespace {

std::optional<std::string> optionOf(const acp::PermissionRequest &request, std::string_view kind)
{
    const auto found = std::ranges::find(request.options, kind, &acp::PermissionOption::kind);
    return found == request.options.end() ? std::nullopt : std::optional(found->optionId);
}

Task<acp::PermissionReply> askWhich(Permission asking, Stop stop)
{
    const acp::PermissionRequest &request = asking.request;
    api::Question question{"choice", request.title.empty() ? asking.agentName : request.title,
                           asking.agentName, request.description.value_or(outputOf(request.toolCall))};
    for (const acp::PermissionOption &option : request.options) {
        const bool isUnique =
            std::ranges::count(request.options, option.name, &acp::PermissionOption::name) == 1;
        question.options.push_back({isUnique ? option.name : fill("%1 (%2)", option.name, option.optionId)});
    }
    auto *user = asking.ctx.find<UserQuestions>();
    if (!user)
        throw Error("nobody can be asked");
    const Work work(asking.ctx.providerOf<UserQuestions>(), "an agent's question", stop);
    const auto answers = co_await user->ask(asking.agent, {question}, work.stop());
    for (size_t index = 0; answers && index < question.options.size(); ++index) {
        if (answers->front().selected == std::vector{question.options[index].label})
            co_return {request.options[index].optionId};
    }
    throw Error("no option was chosen");
}

// Nothing if the policy allows it. Blocks.
std::optional<api::ApprovalAsked> pathApproval(const Policy &policy, const std::vector<std::string> &paths,
                                               api::ApprovalAsked asked)
{
    const Access wanted = asked.need == api::Need::Write ? Access::Write : Access::Read;
    std::vector<std::string> beyond;
    std::vector<std::string> rules;
    for (const std::string &written : paths) {
        const Path path = policy.resolve(written);
        const bool isProtected = policy.isProtected(path, wanted);
        if (policy.accessTo(path) < wanted || isProtected) {
            beyond.push_back(path);
            rules.push_back(pathRule(asked.need, path, isProtected).text());
        }
    }
    asked.subject = join(beyond, "\n");
    asked.rule = join(rules, "\n");
    return beyond.empty() ? std::nullopt : std::optional(asked);
}

// An approval has room for one, so each of several files follows a line with its name.
api::FileDiff asOneDiff(std::vector<api::FileDiff> diffs)
{
    if (diffs.size() == 1)
        return std::move(diffs.front());
    api::FileDiff all{diffs.front().path};
    for (api::FileDiff &diff : diffs) {
        all.hunks.push_back({.lines = {" " + diff.path}});
        std::ranges::move(diff.hunks, std::back_inserter(all.hunks));
        all.added += diff.added;
        all.removed += diff.removed;
        all.truncated |= diff.truncated;
    }
    return all;
}

Task<std::optional<api::ApprovalAsked>> approvalFor(Permission asking, PolicyPtr policy)
{
    const acp::ToolCall &call = asking.request.toolCall;
    const std::string kind = call.kind.value_or("other");
    const api::ToolCallBlock block = blockOf(call, policy->workspace);
    api::ApprovalAsked asked{.toolName = block.name,
                             .callId = call.toolCallId,
                             .subject =
                                 call.rawInput.empty() ? asking.request.title : dumpJson(call.rawInput),
                             .reason = asking.request.description.value_or(asking.request.title)};
    asked.note =
        fill(asking.isConfined ? Tr::tr("%1 does this itself, inside its sandbox, which has the network.")
                               : Tr::tr("%1 does this itself, with your full rights."),
             asking.agentName);
    const bool writes = kind == "edit" || kind == "delete" || kind == "move";
    const std::vector<std::string> paths = pathsOf(call);

    if (const std::string command = commandOf(call); !command.empty()) {
        if (!asking.isConfined)
            policy->checkMayAskToWrite();
        asked.need = asking.isConfined ? api::Need::Network : api::Need::Unconfined;
        asked.subject = command;
        asked.rule = commandRules({{asking.isConfined ? "network" : "unconfined"}}, command);
    } else if (!paths.empty() && (writes || kind == "read" || kind == "search")) {
        asked.need = writes ? api::Need::Write : api::Need::Read;
        if (auto diffs = diffsOf(call, policy->workspace, true); !diffs.empty())
            asked.diff = asOneDiff(std::move(diffs));
        if (asking.isConfined)
            asked.note = fill(
                Tr::tr(
                    "The sandbox of %1 stays as it is, so this works only if it has Graft do it. Otherwise, give the session wider permissions."),
                asking.agentName);
        const auto needed = co_await offThread([&] { return pathApproval(*policy, paths, asked); });
        if (needed && writes)
            policy->checkMayAskToWrite();
        co_return auto(needed);
    } else if (writes || kind == "switch_mode") {
        policy->checkMayAskToWrite();
    }
    if (asked.reason == asked.subject)
        asked.reason.clear();
    co_return std::optional(asked);
}

} // namespace

Task<acp::PermissionReply> Permission::decide(Stop stop)
{
    const PolicyPtr policy = ctx.get<SandboxPolicy>().policyOf(agent);
    try {
        if (std::ranges::count(request.options, "allow_once", &acp::PermissionOption::kind) != 1) {
            if (policy->permissions.approval == api::ApprovalPolicy::Never)
                throw Error("nobody may be asked");
            co_return co_await askWhich(*this, stop);
        }
        if (const auto asked = policy->isConfined() ? co_await approvalFor(*this, policy) : std::nullopt) {
            co_await ctx.get<Approval>().require(agent, withoutSecrets(agent->context(), *asked), stop);
            if (asked->need == api::Need::Write)
                grantedWrites.push_back(*asked->rule);
        }
        co_return {optionOf(request, "allow_once")};
    } catch (const Error &) {
        co_return {
            optionOf(request, "reject_once").or_else([&] { return optionOf(request, "reject_always"); })};
    }
}

} // namespace graft::external
