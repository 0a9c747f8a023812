#include "prompts.h"

#include "api/attachments.h"
#include "editor.h"
#include "host/picture.h"

#include <QCryptographicHash>
#include <QUrl>

namespace graft::acp {
namespace {

// The model's tools take paths.
std::string mentionOf(const std::string &uri)
{
    const QUrl url(qs(uri));
    return url.isLocalFile() ? fill(url.hasFragment() ? "%1#%2" : "%1", url.toLocalFile(), url.fragment())
                             : uri;
}

Task<api::ImageBlock> imageOf(Context ctx, std::string base64, Stop stop)
{
    auto *subprocess = ctx.find<Subprocess>();
    if (!subprocess)
        throw Error(Tr::tr("Images need the plugin subprocess."));
    const Work work(ctx.providerOf<Subprocess>(), "reading an image", stop);
    try {
        std::string bytes = QByteArray::fromBase64(QByteArray::fromStdString(base64)).toStdString();
        const api::Picture picture = co_await pictureOf(subprocess, std::move(bytes), work.stop());
        co_return {picture.mediaType, picture.data};
    } catch (const Error &error) {
        throw invalidParams(Tr::tr("An image of the prompt cannot be used: %1"), error.what());
    }
}

} // namespace

Task<api::Message> messageOf(Context ctx, Prompt prompt, Stop stop)
{
    // An editor cuts a sentence apart at each mention.
    std::string words;
    bool endsInMention = true;
    const auto mention = [&](const std::string &uri) {
        words += (words.empty() || words.back() == ' ' || words.back() == '\n' ? "" : " ") + mentionOf(uri);
        endsInMention = true;
    };
    std::vector<api::ContentBlock> attached;
    for (const Content &block : prompt.prompt) {
        const auto *embedded = std::get_if<EmbeddedResource>(&block);
        if (const auto *text = std::get_if<TextContent>(&block)) {
            words += (std::exchange(endsInMention, false) ? "" : "\n") + text->text;
        } else if (const auto *link = std::get_if<ResourceLink>(&block)) {
            mention(link->uri);
        } else if (const auto *image = std::get_if<ImageContent>(&block)) {
            attached.emplace_back(co_await imageOf(ctx, image->data, stop));
        } else if (embedded && embedded->resource.text) {
            mention(embedded->resource.uri);
            attached.emplace_back(api::attachedText(qs(embedded->resource.uri), *embedded->resource.text));
        } else if (embedded && embedded->resource.mimeType.value_or("").starts_with("image/")) {
            attached.emplace_back(co_await imageOf(ctx, embedded->resource.blob.value_or(""), stop));
        } else if (embedded && embedded->resource.uri.starts_with("file:")) {
            mention(embedded->resource.uri);
        } else {
            throw invalidParams(Tr::tr("A prompt may have text, images and files, and nothing else."));
        }
    }

    api::Message message{.id = api::newId(), .content = std::move(attached)};
    if (!trimmed(words).empty())
        message.content.insert(message.content.begin(), api::TextBlock{words});
    if (message.content.empty())
        throw invalidParams(Tr::tr("The message is empty."));
    if (prompt.idempotencyKey) {
        const QByteArray digest =
            QCryptographicHash::hash(*prompt.idempotencyKey, QCryptographicHash::Sha256);
        message.id = digest.left(16).toHex().toStdString();
    }
    co_return message;
}

std::vector<Content> contentOf(const std::vector<api::ContentBlock> &blocks)
{
    std::vector<Content> content;
    for (const api::ContentBlock &block : blocks) {
        const auto *text = std::get_if<api::TextBlock>(&block);
        if (const auto name = api::attachedTextIn(block); name && name->starts_with("file:")) {
            const size_t start = std::min(text->text.size(), api::attachedText(qs(*name), "").text.size());
            content.emplace_back(EmbeddedResource{{.uri = *name, .text = text->text.substr(start)}});
        } else if (text) {
            content.emplace_back(TextContent{text->text});
        } else if (const auto *image = std::get_if<api::ImageBlock>(&block)) {
            content.emplace_back(ImageContent{image->data, image->mediaType});
        }
    }
    return content;
}

} // namespace graft::acp
