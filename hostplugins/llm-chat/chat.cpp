#include "decoder.h"
#include "kernel/plugin.h"

#include <deque>

namespace graft::chat {
namespace {

// A tool's message cannot hold images, so they go in a user's message that must wait until after the step's
// other results. In a result's encoding it follows this character, which compact JSON never holds.
constexpr char imagesMark = '\n';
constexpr std::string_view resultOpening = R"({"role":"tool")";
constexpr std::string_view userOpening = R"({"role":"user")";

template<class Block>
Json partsOf(const std::vector<Block> &content, bool withText)
{
    Json parts = Json::array();
    for (const Block &block : content) {
        if (const auto *image = std::get_if<api::ImageBlock>(&block))
            parts.push_back({{"type", "image_url"}, {"image_url", {{"url", dataUrlOf(*image)}}}});
        else if (withText)
            parts.push_back({{"type", "text"}, {"text", std::get<api::TextBlock>(block).text}});
    }
    return parts;
}

std::string userMessage(const Json &content)
{
    return fill(R"(%1,"content":%2})", userOpening, dumpJson(content));
}

std::string encodeResult(const api::ToolResultBlock &result)
{
    const std::string text = api::textOf(result.content);
    std::string encoded =
        fill(R"(%1,"tool_call_id":%2,"content":%3})", resultOpening, jsonText(result.toolCallId),
             jsonText(text.empty() ? "The image follows." : text));
    if (const Json images = partsOf(result.content, false); !images.empty())
        encoded += imagesMark + userMessage(images);
    return encoded;
}

Json withThinkingPart(const std::string &thought, const std::string &signature, const std::string &text)
{
    const auto textPart = [](const std::string &words) { return Json{{"type", "text"}, {"text", words}}; };
    Json parts = Json::array({{{"type", "thinking"}, {"thinking", Json::array({textPart(thought)})}}});
    if (!signature.empty())
        parts[0]["signature"] = signature;
    if (!text.empty())
        parts.push_back(textPart(text));
    return parts;
}

std::string encodeAssistant(const api::Message &message, const Route &route)
{
    Json json{{"role", "assistant"}, {"content", api::textOf(message.content)}};
    if (route.provider.spec.request.needsEmptyReasoning)
        json["reasoning_content"] = "";
    for (const auto *reasoning : api::blocksOf<api::ReasoningBlock>(message.content)) {
        const auto replay = fromJson<ReasoningReplay>(reasoning->replay);
        if (replay.field == "content")
            json["content"] =
                withThinkingPart(reasoning->text, replay.signature, api::textOf(message.content));
        else if (replay.details.is_null())
            json[replay.field] = reasoning->text;
        else
            json["reasoning_details"] = replay.details;
    }
    for (const auto *call : api::blocksOf<api::ToolCallBlock>(message.content)) {
        Json item{{"id", call->id},
                  {"type", "function"},
                  {"function", {{"name", call->name}, {"arguments", call->arguments}}}};
        // Gemini signs only the first of a reply's calls, and refuses one that is not signed.
        const bool lacksSignature = call->replay.is_null() && !json.contains("tool_calls");
        const Json &extra = lacksSignature ? route.provider.spec.request.unsignedCallContent : call->replay;
        if (!extra.is_null())
            item["extra_content"] = extra;
        json["tool_calls"].push_back(std::move(item));
    }
    return dumpJson(json);
}

bool needsCacheMarks(const Route &route)
{
    return std::ranges::any_of(route.provider.spec.request.cacheMarksFor,
                               [&](const std::string &start) { return route.model.id.starts_with(start); });
}

// Only a part of text can carry the mark.
std::string markedForCache(std::string_view encoded)
{
    Json message = parseJson(encoded);
    Json &content = message["content"];
    if (content.is_string())
        content = Json::array({{{"type", "text"}, {"text", content}}});
    const auto isText = [](const Json &part) { return part.contains("text"); };
    if (const auto part = std::find_if(content.rbegin(), content.rend(), isText); part != content.rend())
        (*part)["cache_control"] = {{"type", "ephemeral"}};
    return dumpJson(message);
}

// OpenAI's models that reason refuse the older name, which is the only one that many other servers know.
const char *outputLimitName(std::string_view model)
{
    const bool isOpenAis = (model.starts_with("gpt-") && !model.starts_with("gpt-oss"))
                           || (model.size() > 1 && model[0] == 'o' && model[1] >= '1' && model[1] <= '9');
    return isOpenAis ? "max_completion_tokens" : "max_tokens";
}

// The chat templates of these families raise an error unless an answer comes between two messages of the
// user.
bool needsAlternation(const Route &route)
{
    const QString model = qs(route.model.id).toLower();
    return model.contains(u"stral") || model.contains(u"mixtral") || model.contains(u"gemma");
}

// Joins a user's messages that are neighbours, and puts an answer before one that follows a result.
void appendAlternating(std::string &body, std::span<const std::string_view> items)
{
    const auto isUsers = [](std::string_view item) { return item.starts_with(userOpening); };
    for (auto at = items.begin(); at != items.end();) {
        const auto end = std::max(std::find_if_not(at, items.end(), isUsers), at + 1);
        if (isUsers(*at) && at != items.begin() && at[-1].starts_with(resultOpening))
            appendItem(body, R"({"role":"assistant","content":"I have the results."})");
        if (end == at + 1) {
            appendItem(body, *at++);
            continue;
        }
        Json parts = Json::array();
        for (; at != end; ++at) {
            const Json content = parseJson(*at)["content"];
            if (content.is_string())
                parts.push_back({{"type", "text"}, {"text", content}});
            else
                parts.insert(parts.end(), content.begin(), content.end());
        }
        appendItem(body, userMessage(parts));
    }
}

class ChatWire final : public Wire
{
public:
    std::string_view path() const override { return "chat/completions"; }

    Json parameters(const Route &route, const LlmRequest &request) const override
    {
        Json parameters{{"stream_options", {{"include_usage", true}}}};
        if (request.maxTokens)
            parameters[outputLimitName(route.model.id)] = std::min(*request.maxTokens, route.model.maxTokens);
        return parameters;
    }

    std::string encodePrefix(const api::RequestPrefix &prefix) const override
    {
        return encodeTools(prefix.tools,
                           R"({"type":"function","function":{"name":%1,"description":%2,"parameters":%3}})")
               + R"("messages":[)"
               + (prefix.system.empty() ? ""
                                        : fill(R"({"role":"system","content":%1})", jsonText(prefix.system)));
    }

    std::string encodeMessage(const api::Message &message, const Route &route) const override
    {
        if (message.role == api::Role::Assistant)
            return encodeAssistant(message, route);
        if (const auto *result = std::get_if<api::ToolResultBlock>(&message.content.front()))
            return encodeResult(*result);
        const bool isPlain = api::blocksOf<api::ImageBlock>(message.content).empty();
        return userMessage(isPlain ? Json(api::textOf(message.content)) : partsOf(message.content, true));
    }

    void appendMessages(std::string &body, std::span<const EncodedMessage> messages,
                        const Route &route) const override
    {
        const bool marksCache = needsCacheMarks(route);
        const size_t previous = previousLength(messages);
        std::deque<std::string> marked;
        std::vector<std::string_view> items;
        std::vector<std::string_view> images;
        items.reserve(messages.size());
        for (size_t count = 0; const EncodedMessage &message : messages) {
            ++count;
            if (!message.text.starts_with(resultOpening))
                std::ranges::copy(std::exchange(images, {}), std::back_inserter(items));
            // One without images ends in its text, and need not be searched.
            const size_t mark =
                message.text.ends_with("]}") ? message.text.find(imagesMark) : std::string_view::npos;
            const std::string_view own = message.text.substr(0, mark);
            if (marksCache && (count == previous || count == messages.size()))
                items.push_back(marked.emplace_back(markedForCache(own)));
            else
                items.push_back(own);
            if (mark != std::string_view::npos)
                images.push_back(message.text.substr(mark + 1));
        }
        std::ranges::copy(images, std::back_inserter(items));
        if (needsAlternation(route))
            return appendAlternating(body, items);
        for (const std::string_view item : items)
            appendItem(body, item);
    }

    std::unique_ptr<Decoder> decoder(ReplyBuilder &reply) const override { return makeDecoder(reply); }
};

void apply(const Context &ctx, Llm &llm)
{
    llm.addWire(ctx, "chat", std::make_shared<ChatWire>());
}

GRAFT_PLUGIN("llm-chat", apply)

} // namespace
} // namespace graft::chat
