#include "support/dialects.h"

namespace graft::test {
namespace {

std::string typedEvent(const std::string &type, Json data = Json::object())
{
    data["type"] = type;
    return fill("event: %1\n%2", type, sseEvent(data));
}

class Chat final : public Dialect
{
public:
    std::string begin(const std::string &reasoning) override
    {
        return chatDelta({{"role", "assistant"}, {"reasoning_content", reasoning}});
    }

    std::string text(const std::string &delta) override { return chatDelta({{"content", delta}}); }

    std::string end(const std::vector<Call> &calls) override
    {
        std::string events;
        for (size_t index = 0; index < calls.size(); ++index) {
            const Json function{{"name", calls[index].name}, {"arguments", calls[index].arguments}};
            events += chatDelta(
                {{"tool_calls", {{{"index", index}, {"id", calls[index].id}, {"function", function}}}}});
        }
        const Json usage{{"prompt_tokens", 100}, {"completion_tokens", 10}};
        return events + chatDelta(Json::object(), calls.empty() ? "stop" : "tool_calls")
               + sseEvent({{"choices", Json::array()}, {"usage", usage}}) + "data: [DONE]\n\n";
    }
};

class Messages final : public Dialect
{
public:
    std::string begin(const std::string &reasoning) override
    {
        std::string events = typedEvent("message_start", {{"message", {{"usage", {{"input_tokens", 100}}}}}});
        if (reasoning.empty())
            return events;
        events += open({{"type", "thinking"}, {"thinking", ""}});
        return events + extend({{"type", "thinking_delta"}, {"thinking", reasoning}})
               + extend({{"type", "signature_delta"}, {"signature", signatureOf(reasoning)}});
    }

    std::string text(const std::string &delta) override
    {
        const std::string start =
            std::exchange(m_hasText, true) ? "" : open({{"type", "text"}, {"text", ""}});
        return start + extend({{"type", "text_delta"}, {"text", delta}});
    }

    std::string end(const std::vector<Call> &calls) override
    {
        std::string events;
        for (const Call &call : calls) {
            events +=
                open({{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", Json::object()}});
            events += extend({{"type", "input_json_delta"}, {"partial_json", call.arguments}});
        }
        const Json stop{{"stop_reason", calls.empty() ? "end_turn" : "tool_use"}};
        return events + close()
               + typedEvent("message_delta", {{"delta", stop}, {"usage", {{"output_tokens", 10}}}})
               + typedEvent("message_stop");
    }

private:
    std::string open(const Json &block)
    {
        const std::string closing = close();
        return closing + typedEvent("content_block_start", {{"index", ++m_index}, {"content_block", block}});
    }
    std::string extend(const Json &delta) const
    {
        return typedEvent("content_block_delta", {{"index", m_index}, {"delta", delta}});
    }
    std::string close() const
    {
        return m_index < 0 ? "" : typedEvent("content_block_stop", {{"index", m_index}});
    }

    int m_index = -1;
    bool m_hasText = false;
};

class Responses final : public Dialect
{
public:
    std::string begin(const std::string &reasoning) override
    {
        std::string events = typedEvent("response.created");
        if (reasoning.empty())
            return events;
        const Json summary{{{"type", "summary_text"}, {"text", reasoning}}};
        return events + added("reasoning")
               + typedEvent("response.reasoning_summary_text.delta", {{"delta", reasoning}})
               + done({{"type", "reasoning"},
                       {"id", "rs_1"},
                       {"summary", summary},
                       {"encrypted_content", signatureOf(reasoning)}});
    }

    std::string text(const std::string &delta) override
    {
        const std::string start = m_text.empty() ? added("message") : "";
        m_text += delta;
        return start + typedEvent("response.output_text.delta", {{"delta", delta}});
    }

    std::string end(const std::vector<Call> &calls) override
    {
        std::string events;
        if (!m_text.empty())
            events += done({{"type", "message"}, {"content", {{{"type", "output_text"}, {"text", m_text}}}}});
        for (const Call &call : calls)
            events += added("function_call")
                      + done({{"type", "function_call"},
                              {"call_id", call.id},
                              {"name", call.name},
                              {"arguments", call.arguments}});
        const Json usage{{"input_tokens", 100}, {"output_tokens", 10}};
        return events + typedEvent("response.completed", {{"response", {{"usage", usage}}}});
    }

private:
    static std::string added(const char *type)
    {
        return typedEvent("response.output_item.added", {{"item", {{"type", type}}}});
    }
    static std::string done(const Json &item)
    {
        return typedEvent("response.output_item.done", {{"item", item}});
    }

    std::string m_text;
};

std::string plainText(const Json &content)
{
    if (content.is_string())
        return content.get<std::string>();
    std::string text;
    for (const Json &part : content)
        text += part.value("text", "");
    return text;
}

std::vector<Json> blocksIn(const Json &message, std::string_view type)
{
    std::vector<Json> blocks;
    for (const Json &block : message.value("content", Json())) {
        if (block.is_object() && block.value("type", "") == type)
            blocks.push_back(block);
    }
    return blocks;
}

std::string whyMessageRefused(const Json &message)
{
    const Json content = message.value("content", Json());
    if (message.contains("role") && (content.is_string() ? plainText(content).empty() : content.empty())
        && !message.contains("tool_calls"))
        return "a message is empty";
    for (const Json &block : blocksIn(message, "text")) {
        if (trimmed(block.value("text", "")).empty())
            return "a text block is blank";
    }
    for (const Json &block : blocksIn(message, "thinking")) {
        if (block.value("signature", "") != signatureOf(plainText(block.value("thinking", Json("")))))
            return "a thinking block has the wrong signature";
    }
    return {};
}

} // namespace

std::string sseEvent(const Json &data)
{
    return fill("data: %1\n\n", dumpJson(data));
}

std::string chatDelta(const Json &delta, const Json &finish)
{
    return sseEvent({{"choices", {{{"index", 0}, {"delta", delta}, {"finish_reason", finish}}}}});
}

std::string signatureOf(const std::string &reasoning)
{
    return "sig" + QByteArray::fromStdString(reasoning).toHex().toStdString();
}

std::unique_ptr<Dialect> dialectFor(const std::string &path)
{
    if (path.ends_with("/chat/completions"))
        return std::make_unique<Chat>();
    if (path.ends_with("/v1/messages"))
        return std::make_unique<Messages>();
    if (path.ends_with("/responses"))
        return std::make_unique<Responses>();
    return nullptr;
}

std::vector<Turn> turnsOf(const Request &request)
{
    using enum Turn::Kind;
    std::vector<Turn> turns;
    for (const Json &item : request.history()) {
        const std::string type = item.value("type", "");
        const Json content = item.value("content", Json());
        if (type == "function_call") {
            turns.push_back({Call, item.value("call_id", ""), item.value("arguments", "")});
        } else if (type == "function_call_output") {
            turns.push_back({Result, item.value("call_id", ""), plainText(item.at("output"))});
        } else if (item.value("role", "") == "tool") {
            // DeepSeek takes only a string. OpenRouter takes parts, which a cache mark needs.
            const bool isMarked = content.is_array() && content.back().contains("cache_control");
            turns.push_back({Result, item.value("tool_call_id", ""),
                             isMarked ? plainText(content) : content.get<std::string>()});
        } else {
            for (const Json &block : blocksIn(item, "tool_result"))
                turns.push_back({Result, block.value("tool_use_id", ""), plainText(block.at("content"))});
            turns.push_back({Other, {}, plainText(content)});
            for (const Json &block : blocksIn(item, "tool_use"))
                turns.push_back({Call, block.value("id", ""), dumpJson(block.at("input"))});
            for (const Json &call : item.value("tool_calls", Json::array()))
                turns.push_back({Call, call.value("id", ""), call.at("function").value("arguments", "")});
        }
    }
    return turns;
}

std::string whyRefused(const Request &request)
{
    for (const Json &message : request.history()) {
        if (std::string fault = whyMessageRefused(message); !fault.empty())
            return fault;
    }
    std::set<std::string> seen{""};
    std::set<std::string> waiting;
    for (const Turn &turn : turnsOf(request)) {
        if (turn.kind == Turn::Kind::Call) {
            if (!seen.insert(turn.id).second)
                return "a call's id is empty or repeated";
            if (request.path.ends_with("/messages") && turn.id.find_first_of(".:| ") != std::string::npos)
                return "a call's id has a character that is not allowed";
            if (!Json::parse(turn.text, nullptr, false).is_object())
                return "a call's arguments are not a JSON object";
            waiting.insert(turn.id);
        } else if (turn.kind == Turn::Kind::Result) {
            if (!waiting.erase(turn.id))
                return "a tool result answers no call";
        } else if (!waiting.empty()) {
            break;
        }
    }
    return waiting.empty() ? "" : "a call has no result";
}

} // namespace graft::test
