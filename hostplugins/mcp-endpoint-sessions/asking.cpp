#include "asking.h"

#include "api/approvaltext.h"
#include "api/questionform.h"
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
        const api::QuestionForm form{question};
        const auto entered = co_await fillForm(request, fill("%1-%2", asked.id, answers.size()),
                                               form.message(), form.properties(), stop);
        if (!entered)
            co_return std::nullopt;
        answers.push_back(form.answerIn(*entered));
    }
    co_return answers;
}

} // namespace graft
