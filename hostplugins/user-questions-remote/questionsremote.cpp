#include "host/userquestions.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

namespace graft {
namespace {

using Outcome = std::optional<api::QuestionAnswers>;

struct OpenRequest
{
    std::vector<api::Question> questions;
    Promise<Outcome> outcome;
};

// A window finds the questions in the session's log, so it may attach, or attach again, at any time.
void apply(Context ctx, Remote &remote)
{
    auto &open = ctx.make<std::map<std::string, OpenRequest>>();
    ctx.on<QuestionRequest>(
        [&open](AgentPtr, api::QuestionsAsked asked, Next<Outcome>, Stop stop) -> Task<Outcome> {
            const Promise<Outcome> outcome;
            open[asked.id] = {std::move(asked.questions), outcome};
            const auto forget = qScopeGuard([&] { open.erase(asked.id); });
            co_return co_await outcome.wait(stop);
        });
    remote.handle<api::AnswerQuestions>(ctx, [&open](const api::AnswerQuestionsParams &params) {
        const auto request = open.find(params.id);
        if (request == open.end() || request->second.outcome.isSettled())
            throw Error(Tr::tr(
                "This question is already closed, or is being asked in a terminal, an editor or another profile."));
        request->second.outcome.resolve(api::fitAnswers(request->second.questions, params.answers));
    });
}

GRAFT_PLUGIN("user-questions-remote", apply)

} // namespace
} // namespace graft
