#pragma once

#include "remote/declare.h"

namespace graft::api {

struct QuestionOption
{
    /// Shown to the user, and given back when chosen.
    std::string label;
    std::string description;
};

/// Lets a surface show a known kind of question in its own way. The answer has the usual form.
struct QuestionIntent
{
    /// The question's detail is a plan.
    static constexpr std::string_view planReview = "plan-review";

    std::string kind;
    /// The label of the option that says yes.
    std::string approve;
};

/// Whatever its options, the user may answer in their own words or skip it.
struct Question
{
    std::string id;
    std::string question;
    std::string header;
    /// Markdown to read before answering.
    std::string detail;
    std::vector<QuestionOption> options;
    bool multiSelect = false;
    std::optional<QuestionIntent> intent;
};

struct QuestionAnswer
{
    bool isSkipped() const { return selected.empty() && !custom; }

    std::string id;
    /// Labels of options.
    std::vector<std::string> selected;
    /// The user's own words. Unless the question is multiSelect, they stand in place of a choice.
    std::optional<std::string> custom;
};
using QuestionAnswers = std::vector<QuestionAnswer>;

/// Open until the QuestionsClosed with its id, which comes before the next of these and before the turn ends.
struct QuestionsAsked
{
    static constexpr std::string_view type = "question/asked";
    std::string id;
    std::vector<Question> questions;
    /// The sub-agent that asks, which each header names too. Its questions stay open while turns come and go.
    std::optional<std::string> asker;
};

struct QuestionsClosed
{
    static constexpr std::string_view type = "question/closed";
    std::string id;
    /// One for each question, in order. Absent if the turn was stopped or nobody could be asked.
    std::optional<QuestionAnswers> answers;
};

struct AnswerQuestionsParams
{
    /// Of the QuestionsAsked.
    std::string id;
    /// A question that has none is skipped.
    QuestionAnswers answers;
};
/// Fails if the questions are not open in this host, or the answers do not fit them.
using AnswerQuestions = Method<"question/answer", AnswerQuestionsParams>;

/// The meta of a result of ask_user_question.
struct QuestionReport
{
    struct Exchange
    {
        std::string question;
        QuestionAnswer answer;
    };
    std::vector<Exchange> exchanges;
};

/// One answer for each question, in order. Throws if one of `given` fits no question.
QuestionAnswers fitAnswers(const std::vector<Question> &questions, const QuestionAnswers &given);

} // namespace graft::api
