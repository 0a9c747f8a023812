#include "decoder.h"

namespace graft::chat {
namespace {

JsonView firstOf(std::initializer_list<JsonView> candidates)
{
    const auto found = std::ranges::find_if(candidates, &JsonView::operator bool);
    return found == candidates.end() ? JsonView() : *found;
}

// OpenRouter's prices differ with the host that it picks. With the user's own key, that host bills too.
std::optional<double> billedCost(JsonView usage)
{
    const auto dollars = [](JsonView value) { return std::max(0.0, qs(value.dump()).toDouble()); };
    if (!usage["cost"] || !usage["is_byok"])
        return std::nullopt;
    const bool hasOwnKey = usage["is_byok"].dump() == "true";
    return dollars(usage["cost"])
           + (hasOwnKey ? dollars(usage["cost_details"]["upstream_inference_cost"]) : 0);
}

class ChunkDecoder final : public Decoder
{
public:
    explicit ChunkDecoder(ReplyBuilder &reply)
        : m_reply(reply)
        , m_reasoning(reply.open(api::ReasoningBlock{}))
        , m_text(reply.open(api::TextBlock{}))
    {}

    bool decode(JsonView chunk) override
    {
        const JsonView choice = chunk["choices"].firstItem();
        const JsonView delta = choice["delta"];
        addReasoning(delta);
        addContent(delta["content"]);
        m_reply.append(m_text, delta["refusal"].text());
        for (const JsonView &call : delta["tool_calls"].items())
            addToCall(call);
        const JsonView groq = chunk["x_groq"];
        if (groq["error"])
            throw endedEarly(groq["error"].text());
        if (const JsonView usage = firstOf({chunk["usage"], choice["usage"], groq["usage"]}))
            setUsage(usage);
        if (const std::string_view reason = choice["finish_reason"].text(); !reason.empty()) {
            // OpenRouter turns some of a maker's failures into "stop".
            throwIfUnfinished(choice["native_finish_reason"].text());
            throwIfUnfinished(reason);
            setFinish(reason);
        }
        // Usage may follow the finish.
        return false;
    }

private:
    Json &reasoningReplay() { return m_reply.at<api::ReasoningBlock>(m_reasoning)->replay; }

    void addReasoning(JsonView delta)
    {
        if (const std::string_view text = delta["reasoning_content"].text(); !text.empty()) {
            m_reply.append(m_reasoning, text);
        } else if (const std::string_view other = delta["reasoning"].text(); !other.empty()) {
            if (!reasoningReplay().contains("field"))
                reasoningReplay()["field"] = "reasoning";
            m_reply.append(m_reasoning, other);
        }
        for (const JsonView &detail : delta["reasoning_details"].items()) {
            if (detail.isObject())
                addDetail(detail);
        }
    }

    // A detail comes in fragments, of which the last has the signature.
    void addDetail(JsonView view)
    {
        const Json fragment = parseJson(view.dump());
        Json &details = reasoningReplay()["details"];
        const auto continues = [&](const char *key) {
            return details.back().value(key, Json()) == fragment.value(key, Json());
        };
        if (details.empty() || view["data"] || !continues("type") || !continues("index")) {
            m_reply.keep(view.dump());
            details.push_back(fragment);
            return;
        }
        for (const auto &[key, value] : fragment.get_ref<const Json::object_t &>()) {
            Json &whole = details.back()[key];
            if ((key == "text" || key == "summary") && whole.is_string()) {
                whole.get_ref<std::string &>() += m_reply.keep(view[key].text());
            } else if (view[key] && (whole.is_null() || (whole.is_string() && !view[key].text().empty()))) {
                m_reply.keep(key + view[key].dump());
                whole = value;
            }
        }
    }

    // Mistral sends a list of parts while it reasons.
    void addContent(JsonView content)
    {
        m_reply.append(m_text, content.text());
        for (const JsonView &part : content.items()) {
            m_reply.append(m_text, part["text"].text());
            for (const JsonView &thought : part["thinking"].items()) {
                reasoningReplay()["field"] = "content";
                m_reply.append(m_reasoning, thought["text"].text());
            }
            if (const std::string_view signature = part["signature"].text(); !signature.empty())
                reasoningReplay()["signature"] = m_reply.keep(signature);
        }
    }

    void addToCall(JsonView delta)
    {
        const JsonView function = delta["function"];
        const auto index = delta["index"].count();
        const std::string id = delta["id"].count() ? delta["id"].dump() : std::string(delta["id"].text());
        const std::string_view name = function["name"].text();
        const JsonView given = function["arguments"];
        const std::string arguments = given.isObject() ? given.dump() : std::string(given.text());

        std::optional<size_t> place = continuedCall(index, id, !name.empty());
        if (place && beginsAnother(callAt(*place), name, arguments)) {
            // Some servers repeat a whole call at the end, and it must not run twice.
            if (!id.empty() && arguments == callAt(*place).arguments && name == callAt(*place).name)
                return;
            place.reset();
        }
        m_last = place ? *place : m_reply.open(api::ToolCallBlock{});
        if (index && m_byIndex.size() < ReplyBuilder::maxBlocks)
            m_byIndex[*index] = *m_last;

        api::ToolCallBlock &call = callAt(*m_last);
        if (call.id.empty() && !id.empty()) {
            call.id = m_reply.keep(id);
            m_byId[id] = *m_last;
        }
        if (call.name.empty())
            call.name = m_reply.keep(name);
        if (const JsonView extra = delta["extra_content"])
            call.replay = parseJson(m_reply.keep(extra.dump()));
        m_reply.append(*m_last, arguments);
    }

    std::optional<size_t> continuedCall(std::optional<int64_t> index, const std::string &id, bool isNamed)
    {
        const auto known = index ? m_byIndex.find(*index) : m_byIndex.end();
        if (index && known == m_byIndex.end() && (isNamed || !id.empty() || !m_byIndex.empty()))
            return std::nullopt;
        const std::optional<size_t> place = known != m_byIndex.end() ? known->second : m_last;
        if (!place || id.empty() || callAt(*place).id.empty() || callAt(*place).id == id)
            return place;
        if (const auto same = m_byId.find(id); same != m_byId.end())
            return same->second;
        // Some servers give every fragment an id of its own.
        return isNamed || !index || isWhole(callAt(*place)) ? std::nullopt : place;
    }

    // With neither ids nor indices to go by, a name after whole arguments is the only sign of a second call.
    bool beginsAnother(const api::ToolCallBlock &call, std::string_view name, std::string_view arguments)
    {
        return !name.empty() && !call.name.empty()
               && (name != call.name || trimmed(arguments).starts_with('{')) && isWhole(call);
    }

    bool isWhole(const api::ToolCallBlock &call)
    {
        if (!trimmed(call.arguments).ends_with('}') || call.arguments.size() > m_parseAllowance)
            return false;
        m_parseAllowance -= call.arguments.size();
        return bool(m_parser.parse(call.arguments));
    }

    api::ToolCallBlock &callAt(size_t place) { return *m_reply.at<api::ToolCallBlock>(place); }

    void setUsage(JsonView usage)
    {
        const JsonView details = usage["prompt_tokens_details"];
        api::TokenUsage tokens = usageWithin(
            usage["prompt_tokens"],
            firstOf({usage["prompt_cache_hit_tokens"], details["cached_tokens"], usage["cached_tokens"],
                     usage["num_cached_tokens"]}),
            details["cache_write_tokens"], usage["completion_tokens"],
            firstOf({usage["completion_tokens_details"]["reasoning_tokens"], usage["reasoning_tokens"]}));
        // Some servers bill reasoning as output, but count it only in the total.
        const int64_t total = usage["total_tokens"].count().value_or(0);
        const int64_t output = total - usage["prompt_tokens"].count().value_or(total);
        if (output > tokens.outputTokens) {
            tokens.reasoningTokens = output - tokens.outputTokens;
            tokens.outputTokens = output;
        }
        tokens.cost = billedCost(usage);
        m_reply.usage = tokens;
    }

    // Servers have many words for a good end, so only the bad ones are listed.
    static void throwIfUnfinished(std::string_view reason)
    {
        if (reason.starts_with("content_filter") || reason == "sensitive" || reason == "refusal")
            throw refusal(reason);
        if (reason == "model_context_window_exceeded")
            throw windowFilled();
        if (reason.ends_with("error") || reason.starts_with("abort") || reason.contains("MALFORMED")
            || reason == "insufficient_system_resource" || reason == "pause_turn"
            || reason == "schema_enforcement_failed")
            throw endedEarly(reason);
    }

    void setFinish(std::string_view reason)
    {
        if (m_reply.finish != Finish::MaxTokens)
            m_reply.finish =
                reason.ends_with("length") || reason == "max_tokens" ? Finish::MaxTokens : Finish::Stop;
    }

    ReplyBuilder &m_reply;
    size_t m_reasoning;
    size_t m_text;
    std::map<int64_t, size_t> m_byIndex;
    std::map<std::string, size_t> m_byId;
    std::optional<size_t> m_last;
    JsonParser m_parser;
    // Keeps the cost of isWhole from growing with the square of a call's size.
    size_t m_parseAllowance = 4 * ReplyBuilder::maxBytes;
};

} // namespace

std::unique_ptr<Decoder> makeDecoder(ReplyBuilder &reply)
{
    return std::make_unique<ChunkDecoder>(reply);
}

} // namespace graft::chat
