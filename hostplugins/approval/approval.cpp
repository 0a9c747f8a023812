#include "host/approval.h"

#include "api/unfinished.h"
#include "host/approvalrule.h"
#include "host/lineage.h"
#include "host/sandboxpolicy.h"
#include "host/trust.h"
#include "host/workspace.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"
#include "rulefile.h"

namespace graft {
namespace {

using Rules = std::vector<ApprovalRule>;

/// `.graft/permissions.json` in a trusted folder.
struct FolderPermissions
{
    std::vector<std::string> allow;
};

// A mistake in one rule or file allows nothing, and leaves the others in force.
void ignoringMistakes(const Text &place, const std::function<void()> &read)
{
    try {
        read();
    } catch (const Error &error) {
        logWarning(fill(Tr::tr("ignoring rules in %1: %2"), place.value, error.what()));
    }
}

void addRules(Rules &rules, const std::vector<std::string> &texts, const Text &place)
{
    for (const std::string &text : texts)
        ignoringMistakes(place,
                         [&] { std::ranges::copy(ApprovalRule::parse(text), std::back_inserter(rules)); });
}

std::vector<std::string> sessionRulesOf(const Agent &agent)
{
    return agent.session().latest<api::SessionRules>().value_or(api::SessionRules()).rules;
}

Error refusalOf(const api::ApprovalAsked &request, const api::ApprovalAnswer &answer)
{
    if (answer.outcome == api::ApprovalOutcome::Rejected)
        return Error("The user refused this. %1",
                     answer.message.empty() ? "Do not try to get the same effect another way."
                                            : std::string(api::unfinished::userSays) + answer.message);
    return Error(
        "This needs the user's approval (%1), and nobody is there to give it. Carry on without it, or say "
        "what you need.",
        request.reason.empty() ? reflect::nameOf(request.need) : request.reason);
}

class UserApproval final : public Approval
{
public:
    UserApproval(Context ctx, RuleFile &file, SandboxPolicy &policy, Trust &trust)
        : m_ctx(std::move(ctx))
        , m_file(file)
        , m_policy(policy)
        , m_trust(trust)
    {}

    Task<> require(AgentPtr agent, api::ApprovalAsked request, Stop stop) override
    {
        const Work work(m_ctx, "approval", stop);
        Rules wanted;
        if (request.rule)
            wanted = ApprovalRule::parse(*request.rule);
        else if (request.need == api::Need::Tool)
            wanted = {{{"tool", request.toolName}}};
        // A sub-agent has no rules of its own.
        const AgentPtr root = rootOf(agent);
        Rules known = givenTo(*root);
        if (breaksReadOnly(*agent, request.need))
            request.rule.reset();
        else
            std::ranges::move(co_await rememberedFor(root), std::back_inserter(known));
        const auto isCovered = [&](const ApprovalRule &asked) {
            return std::ranges::any_of(known, [&](const ApprovalRule &rule) { return rule.covers(asked); });
        };
        if (!wanted.empty() && std::ranges::all_of(wanted, isCovered))
            co_return;

        const api::ApprovalOutcome outcome = co_await obtain(agent, request, work.stop());
        if (request.rule && outcome != api::ApprovalOutcome::AllowedOnce) {
            std::erase_if(wanted, isCovered);
            co_await remember(root, std::move(wanted), outcome == api::ApprovalOutcome::AllowedAlways);
        }
    }

    Task<> requireAnswer(AgentPtr agent, api::ApprovalAsked request, Stop stop) override
    {
        const Work work(m_ctx, "approval", stop);
        request.rule.reset();
        co_await obtain(std::move(agent), std::move(request), work.stop());
    }

    Effect allow(const Context &ctx, const std::string &rules) override
    {
        return m_given.add(ctx, api::newId(), ApprovalRule::parse(rules));
    }

private:
    Task<api::ApprovalOutcome> obtain(AgentPtr agent, api::ApprovalAsked request, Stop stop)
    {
        if (m_policy.permissionsOf(*agent).approval == api::ApprovalPolicy::Never)
            throw refusalOf(request, {api::ApprovalOutcome::Unavailable});
        if (request.diff && request.diff->truncated)
            throw Error(
                "This change needs the user's approval, and is too large for them to read. Make it in smaller steps, or with a command.");
        const api::ApprovalAnswer answer = co_await ask(agent, request, stop);
        if (!answer.isAllowed())
            throw refusalOf(request, answer);
        co_return auto(answer.outcome);
    }

    Task<api::ApprovalAnswer> ask(AgentPtr asker, api::ApprovalAsked request, Stop stop)
    {
        const AgentPtr agent = rootOf(asker);
        request.id = api::newId();
        request.callId = callIdAtRoot(*asker, request.callId);
        if (asker != agent && !request.asker)
            request.asker = nameOfSubagent(*asker);
        agent->session().append(request);
        api::ApprovalAnswer answer{api::ApprovalOutcome::Cancelled};
        const auto decide =
            qScopeGuard([&] { agent->session().append(api::ApprovalDecided{request.id, answer.outcome}); });
        std::optional<Aside> aside;
        if (request.asker)
            aside.emplace(m_ctx, asker, request.type, toJson(request));
        co_await agent->session().flush(Durability::Crash, stop);
        answer = co_await agent->context().waterfall<ApprovalRequest>(
            agent, request, answering(api::ApprovalAnswer{api::ApprovalOutcome::Unavailable}), stop);
        co_return answer;
    }

    // What was remembered for other work must not change things in a session that the user made read-only.
    bool breaksReadOnly(const Agent &agent, api::Need need) const
    {
        return m_policy.permissionsOf(agent).mode == api::SandboxMode::ReadOnly && need != api::Need::Read
               && need != api::Need::Network;
    }

    Rules givenTo(const Agent &agent) const
    {
        Rules rules;
        for (const auto &given : m_given.list(agent.scope()))
            rules.insert(rules.end(), given->value.begin(), given->value.end());
        return rules;
    }

    Task<Rules> rememberedFor(AgentPtr agent)
    {
        Rules rules;
        const Path workspace = agent->cwd();
        const auto settings = co_await m_trust.trustedSettings(workspace);
        ignoringMistakes(m_file.path(), [&] {
            for (const api::SavedRule &saved : m_file.list()) {
                if (saved.workspace == workspace || saved.workspace == agent->session().info().origin)
                    addRules(rules, {saved.rule}, m_file.path());
            }
        });
        if (const std::string name = "permissions.json"; settings && settings->contains(name)) {
            const Path place = workspace / ".graft" / name;
            ignoringMistakes(place, [&] {
                addRules(
                    rules,
                    fromJson<FolderPermissions>(parseJson(settings->at(name)), UnknownKeys::Refuse).allow,
                    place);
            });
        }
        addRules(rules, sessionRulesOf(*agent), agent->id());
        co_return rules;
    }

    Task<> remember(AgentPtr agent, Rules rules, bool always)
    {
        std::vector<std::string> texts = always ? std::vector<std::string>() : sessionRulesOf(*agent);
        std::ranges::transform(rules, std::back_inserter(texts), &ApprovalRule::text);
        if (!always)
            co_return agent->session().append(api::SessionRules{texts});
        try {
            co_await m_file.add(agent->session().info().origin.value_or(agent->cwd()), texts, {});
        } catch (const Error &error) {
            logWarning(fill(Tr::tr("the answer was not remembered: %1"), error.what()));
        }
    }

    Context m_ctx;
    RuleFile &m_file;
    SandboxPolicy &m_policy;
    Trust &m_trust;
    Registry<Rules> m_given{"rule"};
};

void apply(Context ctx, Launch &launch, SandboxPolicy &policy, Trust &trust, Remote &remote)
{
    auto &file = ctx.make<RuleFile>(launch.home / "permissions.json");
    remote.handle<api::ListRules>(ctx,
                                  [&file](Nothing) { return api::SavedRules{file.path(), file.list()}; });
    remote.handle<api::AddRule>(ctx, [&file](api::SavedRule saved, Stop stop) -> Task<> {
        std::vector<std::string> texts;
        std::ranges::transform(ApprovalRule::parse(saved.rule), std::back_inserter(texts),
                               &ApprovalRule::text);
        const Path workspace = co_await offThread([&] { return resolveWorkspace(saved.workspace); });
        co_await file.add(workspace, texts, stop);
    });
    remote.handle<api::RemoveRule>(ctx, std::bind_front(&RuleFile::remove, &file));
    ctx.provide<Approval>(ctx.make<UserApproval>(ctx, file, policy, trust));
}

} // namespace

GRAFT_PLUGIN("approval", apply)

} // namespace graft
