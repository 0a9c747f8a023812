#pragma once

#include "host/picture.h"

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

} // namespace graft
