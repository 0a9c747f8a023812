#pragma once

#include "host/picture.h"
#include "host/scriptbridge.h"

// Scripts send and get messages in Graft's own form; node/messages.js converts to and from DSH's.
namespace graft {

/// Makes blocks from a script fit for a log. A provider that refuses a block would refuse every later
/// request, so each image is decoded and shrunk outside the host. Throws if one is not an image.
template<class Block>
Task<std::vector<Block>> withCheckedImages(Subprocess *subprocess, std::vector<Block> blocks, Stop stop)
{
    for (Block &block : blocks) {
        if (auto *image = std::get_if<api::ImageBlock>(&block)) {
            const std::string bytes =
                QByteArray::fromBase64(QByteArray::fromStdString(image->data)).toStdString();
            api::Picture picture = co_await pictureOf(subprocess, bytes, stop);
            *image = {std::move(picture.mediaType), std::move(picture.data)};
        }
        if constexpr (std::is_same_v<Block, api::ContentBlock>) {
            if (auto *result = std::get_if<api::ToolResultBlock>(&block))
                result->content = co_await withCheckedImages(subprocess, std::move(result->content), stop);
        }
    }
    co_return std::move(blocks);
}

/// A script's message for an agent, marked as that plugin's, so that it never counts as the user's words or
/// as a tool's result. Throws unless it is all text and images. `ctx` injects Subprocess.
inline Task<api::Message> messageFromScript(Context ctx, ScriptPtr script, api::Message given, Stop stop)
{
    const auto isPlain = [](const api::ContentBlock &block) {
        const auto *text = std::get_if<api::TextBlock>(&block);
        return text ? !text->text.empty() : std::holds_alternative<api::ImageBlock>(block);
    };
    if (given.id.empty() || given.content.empty() || !std::ranges::all_of(given.content, isPlain))
        throw Error(Tr::tr("A message needs an id, and text or images and nothing else."));
    api::Message message = api::pluginMessage(script->package(), {});
    message.id = std::move(given.id);
    message.content = co_await withCheckedImages(&ctx.get<Subprocess>(), std::move(given.content), stop);
    co_return message;
}

} // namespace graft
