#include "host/llm/failure.h"
#include "host/llm/wire.h"
#include "kernel/plugin.h"

namespace graft::responses {
namespace {

constexpr int64_t leastMaxTokens = 16;

class EventDecoder final : public Decoder
{
public:
    explicit EventDecoder(ReplyBuilder &reply)
        : m_reply(reply)
    {}

    bool decode(JsonView event) override
    {
        const std::string_view type = event["type"].text();
        if (type == "response.output_text.delta" || type == "response.refusal.delta") {
            m_reply.append(openedText(), event["delta"].text());
        } else if (type == "response.reasoning_summary_text.delta"
                   || type == "response.reasoning_text.delta") {
            m_reply.append(openedReasoning(), event["delta"].text());
        } else if (type == "response.reasoning_summary_part.added" && m_reasoning) {
            m_reply.append(*m_reasoning, "\n\n");
        } else if (type == "response.output_item.added" && event["item"]["type"].text() == "function_call") {
            ++m_openCalls;
        } else if (type == "response.output_item.done") {
            endItem(event["item"]);
        } else if (type == "response.completed" || type == "response.incomplete"
                   || type == "response.failed") {
            end(event["response"], type == "response.completed");
            return true;
        } else if (type == "error") {
            throw LlmError(failureFrom(event.dump()));
        }
        return false;
    }

private:
    size_t openedReasoning()
    {
        if (!m_reasoning)
            m_reasoning = m_reply.open(api::ReasoningBlock{});
        return *m_reasoning;
    }

    // A text block has no `replay`, so an empty reasoning block before it carries the message's phase.
    size_t openedText()
    {
        if (!m_text) {
            m_phase = m_reply.open(api::ReasoningBlock{});
            m_text = m_reply.open(api::TextBlock{});
        }
        return *m_text;
    }

    // A call is taken only from its finished item, which has the whole arguments.
    void endItem(JsonView item)
    {
        const std::string_view type = item["type"].text();
        if (type == "function_call") {
            --m_openCalls;
            const size_t place = m_reply.open(
                api::ToolCallBlock{m_reply.keep(item["call_id"].text()), m_reply.keep(item["name"].text())});
            m_reply.append(place, item["arguments"].text());
        } else if (type == "reasoning") {
            endReasoning(item);
        } else if (type == "message") {
            endMessage(item);
        }
    }

    void endMessage(JsonView item)
    {
        if (!m_text) {
            const size_t place = openedText();
            for (const JsonView &part : item["content"].items())
                m_reply.append(place, part[part["refusal"] ? "refusal" : "text"].text());
        }
        m_text.reset();
        if (const std::string_view phase = item["phase"].text(); !phase.empty())
            m_reply.at<api::ReasoningBlock>(m_phase)->replay["phase"] = m_reply.keep(phase);
    }

    // Nothing is stored on the server, so an item can go back only if it carries its own content.
    void endReasoning(JsonView item)
    {
        const size_t place = openedReasoning();
        m_reasoning.reset();
        if (item["encrypted_content"].text().empty() && !item["content"].firstItem())
            return;
        Json replay = parseJson(m_reply.keep(item.dump()));
        replay.erase("status");
        // With its id, the server would want the id of the item that followed it as well.
        if (!item["encrypted_content"].text().empty())
            replay.erase("id");
        m_reply.at<api::ReasoningBlock>(place)->replay = std::move(replay);
    }

    void end(JsonView response, bool isComplete)
    {
        const std::string_view reason = response["incomplete_details"]["reason"].text();
        if (response["error"])
            throw LlmError(failureFrom(response["error"].dump()));
        if (reason == "content_filter")
            throw refusal(reason);
        if (reason == "max_output_tokens")
            m_reply.finish = Finish::MaxTokens;
        else if (!reason.empty())
            throw endedEarly(reason);
        else if (isComplete && m_openCalls <= 0)
            m_reply.finish = Finish::Stop;
        if (const JsonView usage = response["usage"]) {
            const JsonView details = usage["input_tokens_details"];
            m_reply.usage =
                usageWithin(usage["input_tokens"], details["cached_tokens"], details["cache_write_tokens"],
                            usage["output_tokens"], usage["output_tokens_details"]["reasoning_tokens"]);
        }
    }

    ReplyBuilder &m_reply;
    std::optional<size_t> m_text;
    size_t m_phase = 0;
    std::optional<size_t> m_reasoning;
    int64_t m_openCalls = 0;
};

template<class Block>
Json inputOf(const std::vector<Block> &content)
{
    if (api::blocksOf<api::ImageBlock>(content).empty())
        return api::textOf(content);
    Json parts;
    for (const Block &block : content) {
        if (const auto *image = std::get_if<api::ImageBlock>(&block))
            parts.push_back({{"type", "input_image"}, {"image_url", dataUrlOf(*image)}, {"detail", "auto"}});
        else
            parts.push_back({{"type", "input_text"}, {"text", std::get<api::TextBlock>(block).text}});
    }
    return parts;
}

// With no id, a message is valid only in its short form, whose content is a string.
std::string encodeOutput(const api::ContentBlock &block, const api::ContentBlock *previous)
{
    if (const auto *call = std::get_if<api::ToolCallBlock>(&block))
        return fill(R"({"type":"function_call","call_id":%1,"name":%2,"arguments":%3})", jsonText(call->id),
                    jsonText(call->name), jsonText(call->arguments));
    if (const auto *reasoning = std::get_if<api::ReasoningBlock>(&block))
        return reasoning->replay.contains("type") ? dumpJson(reasoning->replay) : "";
    Json item{{"type", "message"}, {"role", "assistant"}, {"content", std::get<api::TextBlock>(block).text}};
    if (const auto *mark = std::get_if<api::ReasoningBlock>(previous); mark && mark->replay.contains("phase"))
        item["phase"] = mark->replay["phase"];
    return dumpJson(item);
}

class ResponsesWire final : public Wire
{
public:
    std::string_view path() const override { return "responses"; }

    Json parameters(const Route &route, const LlmRequest &request) const override
    {
        Json parameters{{"store", false}};
        if (!request.sessionId.empty())
            parameters["prompt_cache_key"] = std::string(firstBytes(request.sessionId, 64));
        if (request.maxTokens)
            parameters["max_output_tokens"] =
                std::max(leastMaxTokens, std::min(*request.maxTokens, route.model.maxTokens));
        return parameters;
    }

    // Strict, which is the default here, would make every optional parameter required.
    std::string encodePrefix(const api::RequestPrefix &prefix) const override
    {
        return encodeTools(prefix.tools,
                           R"({"type":"function","name":%1,"description":%2,"parameters":%3,"strict":false})")
               + (prefix.system.empty() ? "" : fill(R"("instructions":%1,)", jsonText(prefix.system)))
               + R"("input":[)";
    }

    std::string encodeMessage(const api::Message &message, const Route &) const override
    {
        if (const auto *result = std::get_if<api::ToolResultBlock>(&message.content.front()))
            return fill(R"({"type":"function_call_output","call_id":%1,"output":%2})",
                        jsonText(result->toolCallId), dumpJson(inputOf(result->content)));
        if (message.role == api::Role::User)
            return fill(R"({"type":"message","role":"user","content":%1})",
                        dumpJson(inputOf(message.content)));
        // Text between a call and its result is refused by some servers, so the calls go last.
        std::string items;
        std::string calls;
        const api::ContentBlock *previous = nullptr;
        for (const api::ContentBlock &block : message.content) {
            const bool isCall = std::holds_alternative<api::ToolCallBlock>(block);
            const bool isText = std::holds_alternative<api::TextBlock>(block);
            appendItem(isCall || (!isText && !calls.empty()) ? calls : items,
                       encodeOutput(block, std::exchange(previous, &block)));
        }
        appendItem(items, calls);
        return items;
    }

    void appendMessages(std::string &body, std::span<const EncodedMessage> messages,
                        const Route &) const override
    {
        for (const EncodedMessage &message : messages)
            appendItem(body, message.text);
    }

    std::unique_ptr<Decoder> decoder(ReplyBuilder &reply) const override
    {
        return std::make_unique<EventDecoder>(reply);
    }
};

void apply(const Context &ctx, Llm &llm)
{
    llm.addWire(ctx, "responses", std::make_shared<ResponsesWire>());
}

GRAFT_PLUGIN("llm-responses", apply)

} // namespace
} // namespace graft::responses
