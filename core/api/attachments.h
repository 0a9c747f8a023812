#pragma once

#include "api/files.h"

// What goes with a message besides its words. An image is a block of the message. Any other file stays on the
// host, and a block of text tells the model where.
namespace graft::api {

inline constexpr size_t maxAttachmentBytes = 100 << 20;
inline constexpr std::string_view attachedFilePrefix = "Attached file: ";

inline TextBlock attachedFile(const std::string &path)
{
    return {std::string(attachedFilePrefix) + path};
}

/// The path, if attachedFile made the block.
inline std::optional<std::string> attachedFileIn(const ContentBlock &block)
{
    const auto *text = std::get_if<TextBlock>(&block);
    if (!text || !text->text.starts_with(attachedFilePrefix) || text->text.contains('\n'))
        return std::nullopt;
    return text->text.substr(attachedFilePrefix.size());
}

inline constexpr std::string_view attachedTextPrefix = "Attached text: ";

/// Text that is part of the message, but is shown to people by its name alone.
inline TextBlock attachedText(const QString &name, std::string_view text)
{
    return {fill("%1%2\n\n%3", attachedTextPrefix, name.simplified(), text)};
}

/// The name, if attachedText made the block.
inline std::optional<std::string> attachedTextIn(const ContentBlock &block)
{
    const auto *text = std::get_if<TextBlock>(&block);
    if (!text || !text->text.starts_with(attachedTextPrefix))
        return std::nullopt;
    return text->text.substr(attachedTextPrefix.size(), text->text.find('\n') - attachedTextPrefix.size());
}

/// A file that the host keeps until its session is deleted. The client chooses the id.
struct Upload
{
    std::string sessionId;
    std::string id;
    std::string name;
};

struct UploadParams
{
    Upload upload;
    size_t offset = 0;
    /// Base64.
    std::string data;
};
/// Writes one piece, and answers with the path at which the model's tools can read the file.
using UploadPiece = Method<"attachment/write", UploadParams, std::string>;

/// Decodes and shrinks an upload, which is deleted whether or not that works.
using TakePicture = Method<"attachment/takePicture", Upload, Picture>;

struct SessionUploadParams
{
    Upload upload;
    std::string sourceId;
};
/// Writes another session as Markdown, and answers as UploadPiece does.
using UploadSession = Method<"attachment/writeSession", SessionUploadParams, std::string>;

using DiscardUpload = Method<"attachment/discard", Upload>;

} // namespace graft::api
