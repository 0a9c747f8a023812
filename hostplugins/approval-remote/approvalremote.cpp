#include "host/approval.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

namespace graft {
namespace {

using OpenQuestions = std::map<std::string, Promise<api::ApprovalAnswer>>;

// A window finds the question in the session's log, so it may attach, or attach again, at any time.
void apply(Context ctx, Remote &remote)
{
    auto &open = ctx.make<OpenQuestions>();
    // The answer may come before the listeners ahead of this one have passed the request on.
    ctx.on<SessionAppended>([&open](Session *, const api::SessionEvent &event) {
        if (const auto asked = event.as<api::ApprovalAsked>())
            open.try_emplace(asked->id);
        else if (const auto decided = event.as<api::ApprovalDecided>())
            open.erase(decided->id);
    });
    ctx.on<ApprovalRequest>([&open](const AgentPtr &, const api::ApprovalAsked &asked,
                                    const Next<api::ApprovalAnswer> &,
                                    Stop stop) { return open[asked.id].wait(std::move(stop)); });
    remote.handle<api::AnswerApproval>(ctx, [&open](const api::AnswerParams &params) {
        const auto question = open.find(params.approvalId);
        if (question == open.end() || question->second.isSettled())
            throw Error(Tr::tr(
                "This question is already closed, or is being asked in a terminal, an editor or another profile."));
        question->second.resolve(params.answer);
    });
}

} // namespace

GRAFT_PLUGIN("approval-remote", apply)

} // namespace graft
