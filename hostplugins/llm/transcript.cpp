#include "transcript.h"

#include "api/acpagents.h"
#include "api/toolname.h"

#include <deque>
#include <memory_resource>
#include <unordered_set>

namespace graft::llm {
namespace {

using api::Role;

class Transcript
{
public:
    Transcript(const LlmRequest &request, const Route &route, const Wire &wire)
        : m_request(request)
        , m_route(route)
        , m_wire(wire)
        , m_routeKey(fill("%1\n%2\n%3\n%4%5", route.provider.spec.wire, route.provider.spec.id,
                          route.model.id, route.provider.spec.request.needsEmptyReasoning,
                          dumpJson(route.provider.spec.request.unsignedCallContent)))
    {
        const Items items = request.messages;
        m_messages.reserve(items.size() + 2);
        m_ids.reserve(items.size());
        // Asked for together, since the wait for the model has emptied the processor's caches.
        for (const auto &item : items) {
            __builtin_prefetch(item->message.content.data());
            __builtin_prefetch(item->cachedKey.data());
        }
        for (auto at = items.begin(); at != items.end(); ++at) {
            if ((*at)->message.role == Role::User) {
                addUser(**at);
                continue;
            }
            const auto isReply = [](const auto &item) { return item->message.role == Role::Assistant; };
            const auto next = std::find_if(at + 1, items.end(), isReply);
            addExchange(**at, {at + 1, next}, {next, items.end()});
        }
        if (m_messages.empty() || m_messages.back().role == Role::Assistant)
            m_messages.push_back(madeUp(api::TextBlock{"Continue."}));
        if (m_messages.front().role == Role::Assistant)
            m_messages.insert(m_messages.begin(),
                              madeUp(api::TextBlock{"[Earlier messages were left out.]"}));
    }

    std::span<const EncodedMessage> messages() const { return m_messages; }

private:
    using Items = std::span<const std::shared_ptr<const HistoryItem>>;

    void addUser(const HistoryItem &item)
    {
        if (resultIn(item))
            return;
        const bool sendsImages = startKey(item);
        add(item, [&] { return userContent<api::ContentBlock>(item.message.content, sendsImages); });
    }

    // Results go right after their calls and in the calls' order. One that answers no call is left out.
    // Only an external agent goes on while a call runs, and so has results in what is `later`.
    void addExchange(const HistoryItem &item, Items following, Items later)
    {
        const api::MessageSource &source = item.message.source;
        const bool isOwn = source.provider == m_route.provider.spec.id && source.model == m_route.model.id;
        const bool sendsReasoning = isOwn && m_request.withheld.reasoningThrough < item.seq;
        const auto calls = api::blocksOf<api::ToolCallBlock>(item.message.content);
        std::pmr::vector<std::string_view> ids(&m_memory);
        m_key.assign(m_routeKey).append(sendsReasoning ? "r" : "-");
        for (const api::ToolCallBlock *call : calls)
            m_key.append(ids.emplace_back(uniqueId(*call, isOwn))).append("\n");
        add(item, [&] { return assistantContent(item.message, ids, sendsReasoning); });

        std::pmr::vector<const HistoryItem *> unused(&m_memory);
        for (const auto &next : following) {
            if (resultIn(*next))
                unused.push_back(next.get());
        }
        for (size_t index = 0; index < calls.size(); ++index) {
            const auto answers = [&](const auto &next) {
                return resultIn(*next) && resultIn(*next)->toolCallId == calls[index]->id;
            };
            if (const auto found = std::ranges::find_if(unused, answers); found != unused.end()) {
                addResult(**found, ids[index]);
                unused.erase(found);
            } else if (const auto late = api::acpInstanceOf({source.provider.value_or("")})
                                             ? std::ranges::find_if(later, answers)
                                             : later.end();
                       late != later.end()) {
                addResult(**late, ids[index]);
            } else {
                const api::TextBlock unknown{"The call was interrupted, and its outcome is unknown."};
                m_messages.push_back(madeUp(api::ToolResultBlock{std::string(ids[index]), {unknown}, true}));
            }
        }
    }

    void addResult(const HistoryItem &item, std::string_view id)
    {
        const api::ToolResultBlock &result = *resultIn(item);
        const bool sendsImages = startKey(item) && !result.isError;
        m_key += id;
        add(item, [&]() -> std::vector<api::ContentBlock> {
            auto content = userContent<api::ResultBlock>(result.content, sendsImages);
            if (content.empty())
                content.emplace_back(api::TextBlock{"(no output)"});
            return {api::ToolResultBlock{std::string(id), std::move(content), result.isError}};
        });
    }

    static const api::ToolResultBlock *resultIn(const HistoryItem &item)
    {
        const auto &content = item.message.content;
        return content.empty() ? nullptr : std::get_if<api::ToolResultBlock>(&content.front());
    }

    // Begins the cache key of a user's message, and says whether its images are sent.
    bool startKey(const HistoryItem &item)
    {
        const bool sendsImages =
            m_route.model.takesImages && !std::ranges::count(m_request.withheld.images, item.seq);
        m_key.assign(m_routeKey).append(sendsImages ? "i" : "-");
        return sendsImages;
    }

    // Each server has its own rules for ids, and some repeat theirs at every step.
    std::string_view uniqueId(const api::ToolCallBlock &call, bool isOwn)
    {
        std::string_view id = call.id;
        for (bool isFit = isOwn && !id.empty(); !isFit || !m_ids.insert(id).second; isFit = true)
            id = m_texts.emplace_back(callIdFrom(std::string(id) + std::to_string(m_ids.size())));
        return id;
    }

    template<class Block>
    static std::vector<Block> userContent(const std::vector<Block> &content, bool sendsImages)
    {
        std::vector<Block> kept;
        for (const Block &block : content) {
            const auto *text = std::get_if<api::TextBlock>(&block);
            const bool isImage = std::holds_alternative<api::ImageBlock>(block);
            if ((text && !trimmed(text->text).empty()) || (isImage && sendsImages))
                kept.push_back(block);
            else if (isImage)
                kept.emplace_back(api::TextBlock{"[An image was here, which this model could not take.]"});
        }
        return kept;
    }

    std::vector<api::ContentBlock>
    assistantContent(const api::Message &message, std::span<const std::string_view> ids, bool sendsReasoning)
    {
        JsonParser parser;
        std::vector<api::ContentBlock> kept;
        size_t callIndex = 0;
        for (const api::ContentBlock &block : message.content) {
            const auto *text = std::get_if<api::TextBlock>(&block);
            if (const auto *call = std::get_if<api::ToolCallBlock>(&block)) {
                const bool isObject =
                    trimmed(call->arguments).starts_with('{') && parser.parse(call->arguments);
                kept.emplace_back(api::ToolCallBlock{
                    std::string(ids[callIndex++]), api::isToolName(call->name) ? call->name : "invalid_name",
                    isObject ? call->arguments : "{}", sendsReasoning ? call->replay : Json()});
            } else if (text ? !trimmed(text->text).empty()
                            : sendsReasoning && std::holds_alternative<api::ReasoningBlock>(block)) {
                kept.push_back(block);
            }
        }
        // Reasoning that leads to nothing is refused.
        while (!kept.empty() && std::holds_alternative<api::ReasoningBlock>(kept.back()))
            kept.pop_back();
        return kept;
    }

    template<class MakeContent>
    void add(const HistoryItem &item, const MakeContent &makeContent)
    {
        const auto encode = [&] {
            const api::Message message{.role = item.message.role, .content = makeContent()};
            return message.content.empty() ? std::string() : m_wire.encodeMessage(message, m_route);
        };
        if (const std::string &text = item.encoded(m_key, std::ref(encode)); !text.empty())
            m_messages.push_back({item.message.role, text});
    }

    EncodedMessage madeUp(api::ContentBlock block)
    {
        return {Role::User,
                m_texts.emplace_back(m_wire.encodeMessage({.content = {std::move(block)}}, m_route))};
    }

    const LlmRequest &m_request;
    const Route &m_route;
    const Wire &m_wire;
    std::string m_routeKey;
    std::string m_key;
    std::deque<std::string> m_texts;
    std::pmr::monotonic_buffer_resource m_memory;
    std::pmr::unordered_set<std::string_view> m_ids{&m_memory};
    std::vector<EncodedMessage> m_messages;
};

} // namespace

void appendTranscript(std::string &body, const LlmRequest &request, const Route &route, const Wire &wire)
{
    constexpr size_t framingBytes = 32;
    const Transcript transcript(request, route, wire);
    size_t size = body.size() + 4 * framingBytes;
    for (const EncodedMessage &message : transcript.messages())
        size += message.text.size() + framingBytes;
    body.reserve(size);
    wire.appendMessages(body, transcript.messages(), route);
}

} // namespace graft::llm
