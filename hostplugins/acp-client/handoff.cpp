#include "handoff.h"

#include "api/subagents.h"
#include "host/commands.h"

#include <QRegularExpression>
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

// Text of the conversation must not pass for the end of it, or for another speaker's.
std::string withoutOwnTags(std::string_view text)
{
    static const QRegularExpression tag("</(?=(conversation|user|assistant)\\s*>)",
                                        QRegularExpression::CaseInsensitiveOption);
    return qs(text).replace(tag, "<\\/").toStdString();
}

// The newest text and the newest images that fit, each within a limit of its own.
std::vector<api::Message> quotable(std::vector<api::Message> messages)
{
    size_t textRoom = maxMissedTextBytes;
    size_t imageBytes = 0;
    auto message = messages.rbegin();
    for (; message != messages.rend() && textRoom > 0; ++message) {
        for (api::ContentBlock &block : message->content | std::views::reverse) {
            if (auto *text = std::get_if<api::TextBlock>(&block)) {
                const char *mark =
                    text->text.size() > textRoom ? "[The start was left out for its size.]\n" : "";
                const size_t kept = std::min(textRoom, text->text.size());
                text->text = mark + withoutOwnTags(lastBytes(text->text, kept));
                textRoom -= kept;
            } else if (const auto *image = std::get_if<api::ImageBlock>(&block)) {
                imageBytes += image->data.size();
                if (imageBytes > maxMissedImageBytes)
                    block = api::TextBlock{"[An image was left out here for its size.]"};
            }
        }
    }
    messages.erase(messages.begin(), message.base());
    return messages;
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
        const std::vector<api::Message> quoted = quotable(missed);
        if (quoted.size() < missed.size())
            made.addText(
                fill("[%1 earlier messages were left out for their size.]", missed.size() - quoted.size()));
        for (const api::Message &message : quoted) {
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
