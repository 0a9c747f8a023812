#pragma once

#include "api/questions.h"
#include "host/agents.h"

namespace graft {

/// Whoever can answer listens here, in the agent's scope. No answers means that nobody is there.
using QuestionRequest =
    Waterfall<"user-questions/request", std::optional<api::QuestionAnswers>, AgentPtr, api::QuestionsAsked>;

/// Puts the model's questions to the user.
class UserQuestions
{
public:
    static constexpr std::string_view serviceName = "userQuestions";
    virtual ~UserQuestions() = default;

    /// Logs the questions, and waits for an answer to each, or returns nothing at once if nobody can be
    /// asked. A session's requests are put one after another. Throws an Error for the model if the questions
    /// are not well formed or the agent is not in a turn.
    virtual Task<std::optional<api::QuestionAnswers>>
    ask(AgentPtr agent, std::vector<api::Question> questions, Stop stop) = 0;
};

} // namespace graft
