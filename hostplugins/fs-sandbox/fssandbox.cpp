#include "disk.h"
#include "host/approval.h"
#include "host/approvalrule.h"
#include "host/diff.h"
#include "host/paths.h"
#include "host/secrets.h"
#include "host/textfile.h"
#include "kernel/plugin.h"

namespace graft {
namespace {

struct Draft
{
    std::string bytes;
    api::FileDiff diff;
    std::optional<api::FileDiff> toApprove;
};

Draft draftOf(const std::optional<std::string> &bytes, const TextChange &change, const std::string &shown,
              bool mustAsk)
{
    const auto file = TextFile::decode(bytes.value_or(""));
    if (!file)
        throw Error("%1 is not a text file.", shown);
    const std::string text = change(bytes ? std::optional(file->text) : std::nullopt);
    if (text.size() > maxEditableBytes)
        throw Error("%1 would be over the limit of %2 MiB for this tool.", shown, maxEditableBytes >> 20);
    Draft draft{file->encode(text), diffOf(file->text, text)};
    draft.diff.path = shown;
    draft.diff.created = !bytes;
    if (mustAsk) {
        draft.toApprove = draft.diff.truncated ? wholeDiffOf(file->text, text) : draft.diff;
        draft.toApprove->path = shown;
        draft.toApprove->created = !bytes;
    }
    return draft;
}

api::ApprovalAsked requestFor(const ToolCall &call, api::Need need, const Path &path, bool isProtected)
{
    api::ApprovalAsked request{.toolName = call.name, .callId = call.id, .need = need, .subject = path};
    if (isProtected) {
        request.note = fill(need == api::Need::Read
                                ? Tr::tr("It may hold secrets, which would go to the model's provider.")
                                : Tr::tr("This file can make programs run outside the sandbox."));
    } else {
        request.note = fill(Tr::tr("Only this path is allowed."));
        request.rule = pathRule(need, path, false).text();
    }
    return request;
}

class SandboxedFs final : public Fs
{
public:
    SandboxedFs(SandboxPolicy &policies, Approval &approval)
        : m_policies(policies)
        , m_approval(approval)
    {}

    Task<OpenFile> open(ToolCallPtr call, std::string written, Stop stop,
                        std::function<void(const OpenFile &)> use) override
    {
        const PolicyPtr policy = m_policies.policyOf(call->agent);
        Path path;
        const auto openUnder = [&](const PolicyPtr &rules) {
            OpenFile opened = openForReading(path, rules);
            if (use)
                use(opened);
            return opened;
        };
        auto file = co_await offThread([&] {
            path = policy->resolve(written);
            return policy->accessTo(path) == Access::None ? std::nullopt : std::optional(openUnder(policy));
        });
        if (file)
            co_return std::move(*file);
        co_await askToRead(call, policy, path, std::move(stop));
        const auto wider = std::make_shared<Policy>(*policy);
        wider->rules.push_back({path, Access::Read});
        co_return co_await offThread([&] { return openUnder(wider); });
    }

    Task<api::FileDiff> change(ToolCallPtr call, std::string written, TextChange change, Stop stop) override
    {
        const AgentPtr agent = call->agent;
        const PolicyPtr policy = m_policies.policyOf(agent);
        Path path;
        bool isProtected = false;
        const bool isHidden = co_await offThread([&] {
            path = policy->resolve(written);
            isProtected = policy->isProtected(path, Access::Write);
            return policy->accessTo(path) == Access::None && statusOf(path);
        });
        const bool mustAsk = isProtected || policy->accessTo(path) != Access::Write;
        if (mustAsk)
            policy->checkMayAskToWrite();
        // Even a failed edit tells the model something of the content.
        if (isHidden)
            co_await askToRead(call, policy, path, stop);

        const auto before = co_await offThread([&] { return loadForChange(path, policy); });
        if (const auto refusal =
                before ? agent->context().bail<FsWriteIntent>(agent, path, versionOf(*before)) : std::nullopt)
            throw Error("%1 was not changed. %2", policy->show(path), *refusal);
        const Draft draft =
            co_await offThread([&] { return draftOf(before, change, policy->show(path), mustAsk); });
        if (draft.toApprove) {
            api::ApprovalAsked request = requestFor(*call, api::Need::Write, path, isProtected);
            request.diff = withoutSecrets(agent->context(), *draft.toApprove);
            co_await m_approval.require(agent, std::move(request), stop);
            m_policies.policyOf(agent)->checkMayAskToWrite();
        }
        throwIfStopped(stop);
        const auto save = [&] {
            if (policy->resolve(written) != path || loadForChange(path, policy) != before)
                throw Error("%1 changed in the meantime, so nothing was written. Read it again.",
                            draft.diff.path);
            replaceContents(path, draft.bytes);
            return Nothing();
        };
        co_await agent->context().waterfall<FsWrite>(
            agent, path, [&](Stop) { return offThread(save); }, stop);
        agent->context().emit<FsObserved>(agent, path, versionOf(draft.bytes));
        co_return api::FileDiff(draft.diff);
    }

private:
    Task<> askToRead(ToolCallPtr call, PolicyPtr policy, Path path, Stop stop)
    {
        return m_approval.require(
            call->agent, requestFor(*call, api::Need::Read, path, policy->isProtected(path, Access::Read)),
            std::move(stop));
    }

    SandboxPolicy &m_policies;
    Approval &m_approval;
};

void apply(Context ctx, SandboxPolicy &policies, Approval &approval)
{
    ctx.provide<Fs>(ctx.make<SandboxedFs>(policies, approval));
}

} // namespace

GRAFT_PLUGIN("fs-sandbox", apply)

} // namespace graft
