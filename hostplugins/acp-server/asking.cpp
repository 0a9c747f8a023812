#include "asking.h"

#include "api/approvaltext.h"
#include "api/callsubject.h"
#include "api/questionform.h"
#include "toolcards.h"

#include <QUrl>

namespace graft::acp {
namespace {

Task<std::optional<Json>> askEditor(Narrator *narrator, std::string method, Json params, Stop stop)
{
    params["sessionId"] = narrator->sessionId();
    try {
        co_return std::make_optional(co_await narrator->editor().peer.request(method, params, stop));
    } catch (const Error &error) {
        logWarning(fill("%1: %2", method, error.what()));
    }
    co_return std::nullopt;
}

// The index of the option that was chosen. A request about no call that the editor knows, such as a
// sub-agent's, is shown as a call of its own.
Task<std::optional<size_t>> choose(Narrator *narrator, std::optional<ToolCall> known,
                                   PermissionRequest request, Stop stop)
{
    for (size_t index = 0; PermissionOption & option : request.options)
        option.optionId = std::to_string(index++);
    ToolCall &call = request.toolCall;
    ToolCall after = known.value_or(ToolCall{api::newId(), request.title, call.name, call.kind});
    call.apply(after);
    call.status = "pending";
    narrator->tell(
        ToolCall{call.toolCallId, call.title, call.name, call.kind, call.status, {}, {}, {}, {}, !known});
    after.status = "cancelled";
    const auto conclude = qScopeGuard([&] {
        // A known call ends with its own result.
        if (known && after.status != "in_progress")
            after.status.reset();
        narrator->tell(after);
    });

    const Version version = narrator->editor().version();
    const auto reply =
        co_await askEditor(narrator, "session/request_permission", encode(request, version), stop);
    const auto id = reply ? decode<PermissionReply>(*reply, version).optionId : std::nullopt;
    const auto chosen = std::ranges::find(request.options, id.value_or(""), &PermissionOption::optionId);
    if (chosen == request.options.end())
        co_return std::nullopt;
    after.status = !chosen->kind.starts_with("allow") ? "failed" : known ? "in_progress" : "completed";
    co_return size_t(chosen - request.options.begin());
}

Task<std::optional<api::QuestionAnswer>> askByForm(Narrator *narrator, api::Question question, Stop stop)
{
    const api::QuestionForm form{std::move(question)};
    const Json params{{"mode", "form"},
                      {"message", form.message()},
                      {"requestedSchema", {{"type", "object"}, {"properties", form.properties()}}}};
    const auto reply = co_await askEditor(narrator, "elicitation/create", params, stop);
    if (!reply)
        co_return std::nullopt;
    co_return form.answerIn(valueAt(*reply, {"action"}) == "accept" ? valueAt(*reply, {"content"}) : Json());
}

Task<std::optional<api::QuestionAnswer>> askByOptions(Narrator *narrator, api::Question question, Stop stop)
{
    PermissionRequest request{.title = question.question,
                              .toolCall = {.kind = question.intent ? "switch_mode" : "other"}};
    std::vector<std::string> notes{question.detail};
    for (const auto &[label, description] : question.options) {
        const bool isRefusal = question.intent && question.intent->approve != label;
        request.options.push_back({{}, label, isRefusal ? "reject_once" : "allow_once"});
        if (!description.empty())
            notes.push_back(fill("%1: %2", label, description));
    }
    if (!question.intent)
        request.options.push_back({{}, fill(Tr::tr("Skip")), "reject_once"});
    if (const std::string text(trimmed(join(notes, "\n\n"))); !text.empty())
        request.toolCall.content = {ToolOutput{TextContent{text}}};
    const auto index = co_await choose(narrator, {}, request, stop);
    if (!index)
        co_return std::nullopt;
    api::QuestionAnswer answer{question.id};
    if (*index < question.options.size())
        answer.selected = {question.options[*index].label};
    co_return answer;
}

} // namespace

Task<api::ApprovalAnswer> askForApproval(Narrator *narrator, api::ApprovalAsked asked, Stop stop)
{
    using enum api::ApprovalOutcome;
    const std::optional<api::FileDiff> diff = std::exchange(asked.diff, std::nullopt);
    std::string facts = api::describe(asked);
    PermissionRequest request{.title = fill("%1 %2", api::questionOf(asked), api::oneLine(asked.subject)),
                              .toolCall = describeCall(asked.toolName, "{}", narrator->cwd())};
    std::vector<api::ApprovalOutcome> outcomes;
    const auto offer = [&](api::ApprovalOutcome outcome, const Text &name, const char *kind) {
        outcomes.push_back(outcome);
        request.options.push_back({{}, name.value, kind});
    };
    offer(AllowedOnce, Tr::tr("Allow once"), "allow_once");
    if (asked.rule) {
        // First, for a client that goes by the kind.
        offer(AllowedForSession, Tr::tr("Allow for this session"), "allow_always");
        offer(AllowedAlways, Tr::tr("Always allow in this folder"), "allow_always");
        facts += "\n" + fill(Tr::tr("A lasting answer saves: %1"), *asked.rule);
    }
    offer(Rejected, Tr::tr("Deny"), "reject_once");

    std::vector<ToolContent> content{verbatim(facts)};
    if (diff)
        std::ranges::move(describeDiff(*diff, narrator->cwd(), narrator->editor().version()),
                          std::back_inserter(content));
    request.toolCall.content = std::move(content);
    request.toolCall.rawInput = {};
    const auto index = co_await choose(narrator, narrator->openCall(asked.callId), request, stop);
    co_return {index ? outcomes[*index] : Unavailable};
}

Task<std::optional<api::QuestionAnswers>> askQuestions(Narrator *narrator, api::QuestionsAsked asked,
                                                       Stop stop)
{
    const bool hasForms = narrator->editor().can(ClientAbility::Forms);
    if (!hasForms
        && std::ranges::any_of(asked.questions, [](const auto &one) { return one.options.empty(); }))
        co_return std::nullopt;
    api::QuestionAnswers answers;
    for (api::Question &question : asked.questions) {
        if (asked.asker)
            question.detail = fill("%1\n\n%2", fill(Tr::tr("Asked by %1"), *asked.asker), question.detail);
        const auto answer = co_await (hasForms ? askByForm : askByOptions)(narrator, question, stop);
        if (!answer)
            co_return std::nullopt;
        answers.push_back(*answer);
    }
    co_return answers;
}

Task<std::optional<Json>> askForServer(Narrator *narrator, std::string server, Json params, Stop stop)
{
    struct Asked
    {
        std::string mode = "form";
        std::string message;
        std::string url;
    };
    const auto asked = fromJson<Asked>(params);
    Json request{{"mode", asked.mode}, {"message", fill("%1: %2", server, asked.message)}};
    const QUrl url(qs(asked.url));
    if (asked.mode == "form" && narrator->editor().can(ClientAbility::Forms)) {
        Json &schema = request["requestedSchema"] = {{"type", "object"}, {"properties", Json::object()}};
        if (const Json &requested = valueAt(params, {"requestedSchema"}); requested.is_object())
            schema.update(requested);
    } else if (asked.mode == "url" && narrator->editor().can(ClientAbility::Urls) && !url.host().isEmpty()
               && (url.scheme() == u"https" || url.scheme() == u"http")) {
        request.update({{"url", url.toEncoded().toStdString()}, {"elicitationId", api::newId()}});
    } else {
        co_return std::nullopt;
    }
    const auto reply = co_await askEditor(narrator, "elicitation/create", request, stop);
    if (!reply)
        co_return std::nullopt;
    const Json &action = valueAt(*reply, {"action"});
    Json result{{"action", action == "accept" || action == "decline" ? action : Json("cancel")}};
    if (const Json &content = valueAt(*reply, {"content"}); action == "accept" && content.is_object())
        result["content"] = content;
    co_return std::make_optional(result);
}

} // namespace graft::acp
