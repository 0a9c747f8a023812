#include "asking.h"

#include "api/approvaltext.h"
#include "loader/commandline.h"
#include "mcp/protocol.h"

namespace graft {
namespace {

Json field(const char *type, const Text &title)
{
    return {{"type", type}, {"title", title.value}};
}

// What the user entered, which is empty if they declined; nothing if the client failed to ask them.
Task<std::optional<Json>> fillForm(McpRequestPtr request, std::string key, std::string message,
                                   Json properties, Stop stop)
{
    const Json params{{"message", withoutControls(message)},
                      {"requestedSchema", {{"type", "object"}, {"properties", std::move(properties)}}}};
    const Json questions{{key, {{"method", elicitMethod}, {"params", params}}}};
    try {
        const Json answers = co_await request->ask(questions, stop);
        const bool isAccepted = mcp::textAt(answers, {key, "action"}) == "accept";
        co_return isAccepted ? mcp::at(answers, {key, "content"}) : Json::object();
    } catch (const Error &error) {
        logWarning(error.what());
    }
    co_return std::nullopt;
}

Json choiceFor(const api::Question &question)
{
    Json labels = Json::array();
    std::vector<std::string> notes;
    for (const auto &[label, description] : question.options) {
        labels.push_back(label);
        if (!description.empty())
            notes.push_back(fill("%1: %2", label, description));
    }
    Json schema = field(question.multiSelect ? "array" : "string", question.question);
    (question.multiSelect ? schema["items"] : schema).update({{"type", "string"}, {"enum", labels}});
    schema["description"] = join(notes, "\n");
    return schema;
}

api::QuestionAnswer answerTo(const api::Question &question, const Json &choice, const std::string &words)
{
    api::QuestionAnswer answer{question.id};
    if (!trimmed(words).empty())
        answer.custom = words;
    for (const api::QuestionOption &option : question.options) {
        const bool isChosen = question.multiSelect
                                  ? std::count(choice.begin(), choice.end(), option.label) > 0
                                  : choice == option.label && !answer.custom;
        if (isChosen)
            answer.selected.push_back(option.label);
    }
    return answer;
}

} // namespace

Task<api::ApprovalAnswer> askForApproval(McpRequestPtr request, api::ApprovalAsked asked, Stop stop)
{
    using enum api::ApprovalOutcome;
    Json properties{{"allow", field("boolean", Tr::tr("Allow once"))},
                    {"instead", field("string", Tr::tr("If not, what should Graft do instead?"))}};
    properties["allow"]["default"] = false;
    const auto entered = co_await fillForm(request, asked.id, api::describe(asked), properties, stop);
    if (!entered)
        co_return {Unavailable};
    if (mcp::at(*entered, {"allow"}) == true)
        co_return {AllowedOnce};
    co_return {Rejected, mcp::textAt(*entered, {"instead"})};
}

Task<std::optional<api::QuestionAnswers>> askQuestions(McpRequestPtr request, api::QuestionsAsked asked,
                                                       Stop stop)
{
    api::QuestionAnswers answers;
    for (const api::Question &question : asked.questions) {
        Json properties{{"words", field("string", Tr::tr("Your own answer"))}};
        if (!question.options.empty())
            properties["choice"] = choiceFor(question);
        const std::string message(trimmed(fill("%1\n\n%2", question.detail, question.question)));
        const auto entered =
            co_await fillForm(request, fill("%1-%2", asked.id, answers.size()), message, properties, stop);
        if (!entered)
            co_return std::nullopt;
        answers.push_back(
            answerTo(question, mcp::at(*entered, {"choice"}), mcp::textAt(*entered, {"words"})));
    }
    co_return answers;
}

} // namespace graft
