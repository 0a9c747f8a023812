#include "content.h"

#include "host/picture.h"
#include "mcp/protocol.h"

namespace graft::mcp {
namespace {

constexpr size_t maxImages = 8;

std::string textOfBlock(const Json &block)
{
    const std::string type = textAt(block, {"type"});
    const Json &resource = at(block, {"resource"});
    if (type == "text")
        return textAt(block, {"text"});
    if (type == "resource_link")
        return fill("[Resource %1: %2]", textAt(block, {"uri"}),
                    trimmed(textAt(block, {"name"}) + " " + textAt(block, {"description"})));
    if (type == "resource" && resource.contains("text"))
        return fill("[Resource %1]\n%2", textAt(resource, {"uri"}), textAt(resource, {"text"}));
    if (type == "resource") {
        const std::string mediaType = textAt(resource, {"mimeType"});
        const QByteArray bytes =
            QByteArray::fromBase64(QByteArray::fromStdString(textAt(resource, {"blob"})));
        if (mediaType.starts_with("text/") || mediaType.ends_with("json") || mediaType.ends_with("xml"))
            return fill("[Resource %1]\n%2", textAt(resource, {"uri"}), QString::fromUtf8(bytes));
        return fill("[Resource %1: %2 bytes of %3, which cannot be shown]", textAt(resource, {"uri"}),
                    bytes.size(), mediaType.empty() ? "binary data" : mediaType);
    }
    return fill("[Content that cannot be shown: %1]", trimmed(type + " " + textAt(block, {"mimeType"})));
}

// Base64; empty if the block is no image.
std::string imageIn(const Json &block)
{
    if (at(block, {"type"}) == "image")
        return textAt(block, {"data"});
    return textAt(block, {"resource", "mimeType"}).starts_with("image/") ? textAt(block, {"resource", "blob"})
                                                                         : "";
}

void addText(std::vector<api::ResultBlock> &content, const std::string &text)
{
    if (auto *last = content.empty() ? nullptr : std::get_if<api::TextBlock>(&content.back()))
        last->text.append("\n").append(text);
    else if (!text.empty())
        content.emplace_back(api::TextBlock{text});
}

} // namespace

Task<std::vector<api::ResultBlock>> contentForModel(Context ctx, Json blocks, Stop stop)
{
    std::vector<api::ResultBlock> content;
    size_t images = 0;
    for (const Json &block : blocks) {
        const std::string image = imageIn(block);
        if (image.empty()) {
            addText(content, textOfBlock(block));
            continue;
        }
        // An image that a provider refuses would fail every later request, so each is decoded and shrunk.
        try {
            if (++images > maxImages)
                throw Error("a result shows at most %1", maxImages);
            api::Picture picture = co_await pictureOf(
                &ctx.get<Subprocess>(),
                QByteArray::fromBase64(QByteArray::fromStdString(image)).toStdString(), stop);
            content.emplace_back(api::ImageBlock{picture.mediaType, std::move(picture.data)});
        } catch (const Error &error) {
            addText(content, fill("[An image that cannot be shown: %1]", error.what()));
        }
    }
    co_return content;
}

} // namespace graft::mcp
