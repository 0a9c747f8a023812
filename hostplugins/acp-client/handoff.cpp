#include "handoff.h"

#include "api/subagents.h"
#include "host/commands.h"

#include <ranges>

namespace graft::external {
namespace {

constexpr size_t maxMissedTextBytes = 400 << 10;
constexpr size_t maxMissedImageBytes = 12 << 20;

class Blocks
{
public:
    explicit Blocks(bool takesImages)
        : m_takesImages(takesImages)
    {}

    void addText(const std::string &text)
    {
        if (auto *last = blocks.empty() ? nullptr : std::get_if<acp::TextContent>(&blocks.back()))
            last->text.append("\n").append(text);
        else
            blocks.emplace_back(acp::TextContent{text});
    }

    void add(const api::Message &message)
    {
        for (const api::ContentBlock &block : message.content) {
            const auto *image = std::get_if<api::ImageBlock>(&block);
            if (const auto *text = std::get_if<api::TextBlock>(&block))
                addText(text->text);
            else if (image && m_takesImages)
                blocks.emplace_back(acp::ImageContent{image->data, image->mediaType});
            else if (image)
                addText("[An image was omitted here, since you do not take images.]");
        }
    }

    std::vector<acp::Content> blocks;

private:
    bool m_takesImages;
};

bool isVisible(const api::Message &message)
{
    return !trimmed(api::textOf(message.content)).empty()
           || !api::blocksOf<api::ImageBlock>(message.content).empty();
}

size_t countThatFit(const std::vector<api::Message> &messages)
{
    size_t count = 0;
    size_t text = 0;
    size_t images = 0;
    for (const api::Message &message : messages | std::views::reverse) {
        text += api::textOf(message.content).size();
        for (const auto *image : api::blocksOf<api::ImageBlock>(message.content))
            images += image->data.size();
        if (text > maxMissedTextBytes || images > maxMissedImageBytes)
            break;
        ++count;
    }
    return count;
}

} // namespace

Handoff Handoff::of(const std::vector<api::SessionEvent> &events, int64_t newAfter,
                    const std::optional<std::string> &ownProvider)
{
    Handoff handoff;
    for (const api::SessionEvent &event : events) {
        if (auto user = event.as<api::UserMessage>()) {
            api::Message message{user->id, user->role, std::move(user->content), user->source};
            if (event.seq > newAfter && message.source.plugin != remarkSource)
                handoff.fresh.push_back(std::move(message));
            else if (message.source.kind == "user" || message.source.plugin == api::fromAncestor)
                handoff.missed.push_back(std::move(message));
        } else if (auto reply = event.as<api::AssistantMessage>()) {
            if (isVisible(reply->message) && (!ownProvider || reply->message.source.provider != ownProvider))
                handoff.missed.push_back(std::move(reply->message));
        }
    }
    return handoff;
}

std::string Handoff::commandName() const
{
    return fresh.size() == 1 ? commandIn(fresh.front()).value_or(api::CommandRun()).name : "";
}

std::vector<acp::Content> Handoff::prompt(bool takesImages) const
{
    Blocks made(takesImages);
    if (!missed.empty()) {
        made.addText("You have not seen this part of the conversation, in which another assistant answered. "
                     "It is context only: act on what follows it.\n<conversation>");
        const size_t count = countThatFit(missed);
        if (count < missed.size())
            made.addText(fill("[%1 earlier messages were left out for their size.]", missed.size() - count));
        for (const api::Message &message : std::span(missed).last(count)) {
            const char *speaker = message.role == api::Role::User ? "user" : "assistant";
            made.addText(fill("<%1>", speaker));
            made.add(message);
            made.addText(fill("</%1>", speaker));
        }
        made.addText("</conversation>\n");
    }
    for (const api::Message &message : fresh)
        made.add(message);
    return std::move(made.blocks);
}

} // namespace graft::external
