#include "host/llm/wire.h"
#include "kernel/plugin.h"

namespace graft::anthropic {
namespace {

// Input and max_tokens together must fit the window, so asking for a model's most would waste much of it.
constexpr int64_t usualMaxTokens = 64'000;
constexpr std::string_view breakpoint = R"(,"cache_control":{"type":"ephemeral"}})";
// The last two are from gateways. Any other reason, such as pause_turn, leaves the reply unfinished.
constexpr auto wholeEndings =
    std::to_array<std::string_view>({"end_turn", "tool_use", "stop_sequence", "stop", "tool_calls"});

/// In a reasoning block's `replay`.
struct Thinking
{
    std::string signature;
    std::string redacted;
};

class EventDecoder final : public Decoder
{
public:
    explicit EventDecoder(ReplyBuilder &reply)
        : m_reply(reply)
    {}

    bool decode(JsonView event) override
    {
        const std::string_view type = event["type"].text();
        const int64_t index = event["index"].count().value_or(0);
        if (type == "content_block_delta") {
            extend(index, event["delta"]);
        } else if (type == "content_block_start") {
            open(index, event["content_block"]);
        } else if (type == "message_start") {
            setUsage(event["message"]["usage"]);
        } else if (type == "message_delta") {
            setUsage(event["usage"]);
            setStop(event["delta"]);
        } else if (type == "message_stop") {
            m_reply.finish = m_finish;
            return true;
        }
        return false;
    }

private:
    void open(int64_t index, JsonView block)
    {
        const std::string_view type = block["type"].text();
        if (type == "tool_use") {
            m_places[index] = m_reply.open(
                api::ToolCallBlock{m_reply.keep(block["id"].text()), m_reply.keep(block["name"].text())});
            if (const std::string input = block["input"].dump(); block["input"].isObject() && input != "{}")
                m_reply.append(m_places[index], input);
        } else if (type == "redacted_thinking") {
            const Thinking thinking{.redacted = m_reply.keep(block["data"].text())};
            m_places[index] = m_reply.open(api::ReasoningBlock{.replay = toJson(thinking)});
        } else if (type == "thinking" || type == "text") {
            m_places[index] =
                type == "text" ? m_reply.open(api::TextBlock{}) : m_reply.open(api::ReasoningBlock{});
            extend(index, block);
        } else {
            m_places[index] = m_reply.open(Json());
        }
    }

    void extend(int64_t index, JsonView delta)
    {
        if (!m_places.contains(index))
            m_places[index] =
                delta["thinking"] ? m_reply.open(api::ReasoningBlock{}) : m_reply.open(api::TextBlock{});
        const size_t place = m_places[index];
        if (auto *reasoning = m_reply.at<api::ReasoningBlock>(place)) {
            if (const std::string_view signature = delta["signature"].text(); !signature.empty()) {
                if (reasoning->replay.is_null())
                    reasoning->replay = toJson(Thinking{});
                reasoning->replay["signature"].get_ref<std::string &>() += m_reply.keep(signature);
            }
            m_reply.append(place, delta["thinking"].text());
        } else {
            m_reply.append(place, delta[m_reply.at<api::TextBlock>(place) ? "text" : "partial_json"].text());
        }
    }

    // Later figures replace earlier ones.
    void setUsage(JsonView figures)
    {
        if (!figures)
            return;
        api::TokenUsage usage = m_reply.usage.value_or(api::TokenUsage());
        const auto set = [&](int64_t &tokens, std::string_view key) {
            tokens = figures[key].count().value_or(tokens);
        };
        set(usage.inputTokens, "input_tokens");
        set(usage.outputTokens, "output_tokens");
        set(usage.cacheReadTokens, "cache_read_input_tokens");
        set(usage.cacheWriteTokens, "cache_creation_input_tokens");
        usage.reasoningTokens =
            figures["output_tokens_details"]["thinking_tokens"].count().value_or(usage.reasoningTokens);
        m_reply.usage = usage;
    }

    void setStop(JsonView delta)
    {
        const std::string_view reason = delta["stop_reason"].text();
        const std::string_view explanation = delta["stop_details"]["explanation"].text();
        if (reason == "refusal")
            throw refusal(explanation.empty() ? reason : explanation);
        if (reason == "model_context_window_exceeded")
            throw windowFilled();
        if (reason == "max_tokens")
            m_finish = Finish::MaxTokens;
        else if (!reason.empty() && !std::ranges::count(wholeEndings, reason))
            throw endedEarly(reason);
    }

    ReplyBuilder &m_reply;
    std::map<int64_t, size_t> m_places;
    Finish m_finish = Finish::Stop;
};

template<class Block>
std::string encodeBlocks(const std::vector<Block> &content);

std::string encodeBlock(const api::TextBlock &block)
{
    return fill(R"({"type":"text","text":%1})", jsonText(block.text));
}

std::string encodeBlock(const api::ImageBlock &block)
{
    return fill(R"({"type":"image","source":{"type":"base64","media_type":%1,"data":%2}})",
                jsonText(block.mediaType), jsonText(block.data));
}

std::string encodeBlock(const api::ReasoningBlock &block)
{
    const auto thinking = fromJson<Thinking>(block.replay);
    if (!thinking.redacted.empty())
        return fill(R"({"type":"redacted_thinking","data":%1})", jsonText(thinking.redacted));
    if (thinking.signature.empty())
        return {};
    return fill(R"({"type":"thinking","thinking":%1,"signature":%2})", jsonText(block.text),
                jsonText(thinking.signature));
}

std::string encodeBlock(const api::ToolCallBlock &block)
{
    return fill(R"({"type":"tool_use","id":%1,"name":%2,"input":%3})", jsonText(block.id),
                jsonText(block.name), block.arguments);
}

std::string encodeBlock(const api::ToolResultBlock &block)
{
    return fill(R"({"type":"tool_result","tool_use_id":%1,"content":[%2]%3})", jsonText(block.toolCallId),
                encodeBlocks(block.content), block.isError ? R"(,"is_error":true)" : "");
}

template<class Block>
std::string encodeBlocks(const std::vector<Block> &content)
{
    std::string list;
    const auto add = [&]<class Kind>(const Kind &block) {
        if constexpr (!std::is_same_v<Kind, Json>)
            appendItem(list, encodeBlock(block));
    };
    for (const Block &block : content)
        std::visit(add, block);
    return list;
}

void markForCache(std::string &endingInBlock)
{
    endingInBlock.pop_back();
    endingInBlock += breakpoint;
}

class MessagesWire final : public Wire
{
public:
    std::string_view path() const override { return "messages"; }

    Json parameters(const Route &route, const LlmRequest &request) const override
    {
        // Thinking counts within max_tokens, which must be more than its budget.
        const int64_t budget =
            route.provider.spec.request.body.value("/thinking/budget_tokens"_json_pointer, 0);
        const int64_t wanted = request.maxTokens ? *request.maxTokens + budget : usualMaxTokens;
        return {{"max_tokens", std::min(wanted, route.model.maxTokens)}};
    }

    std::string encodePrefix(const api::RequestPrefix &prefix) const override
    {
        std::string text = encodeTools(prefix.tools, R"({"name":%1,"description":%2,"input_schema":%3})");
        if (!trimmed(prefix.system).empty()) {
            text += R"("system":[)" + encodeBlock(api::TextBlock{prefix.system});
            markForCache(text);
            text += "],";
        }
        return text + R"("messages":[)";
    }

    std::string encodeMessage(const api::Message &message, const Route &) const override
    {
        return encodeBlocks(message.content);
    }

    void appendMessages(std::string &body, std::span<const EncodedMessage> messages,
                        const Route &) const override
    {
        const auto previousEnd = messages.begin() + ptrdiff_t(previousLength(messages));
        for (auto at = messages.begin(); at != messages.end();) {
            const api::Role role = at->role;
            appendItem(body, role == api::Role::User ? R"({"role":"user","content":[)"
                                                     : R"({"role":"assistant","content":[)");
            for (; at != messages.end() && at->role == role; ++at)
                appendItem(body, at->text);
            if (at == previousEnd || at == messages.end())
                markForCache(body);
            body += "]}";
        }
    }

    std::unique_ptr<Decoder> decoder(ReplyBuilder &reply) const override
    {
        return std::make_unique<EventDecoder>(reply);
    }
};

void apply(const Context &ctx, Llm &llm)
{
    llm.addWire(ctx, "messages", std::make_shared<MessagesWire>());
}

GRAFT_PLUGIN("llm-anthropic", apply)

} // namespace
} // namespace graft::anthropic
