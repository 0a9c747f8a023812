#include "host/fs.h"
#include "host/llm.h"
#include "host/paths.h"
#include "host/picture.h"
#include "kernel/plugin.h"

namespace graft {
namespace {

const api::ToolSchema imageSchema{
    "read_image", "Look at a PNG, JPEG, GIF, WebP or BMP file. A large one is shrunk for you.",
    R"({"type":"object","properties":{"file_path":{"type":"string"}},"required":["file_path"]})"};

struct ImageReader
{
    Task<ToolResult> read(ToolCallPtr call, Stop stop) const
    {
        const auto header = call->agent->session().latest<api::RequestHeader>();
        if (header && !llm.modelInfo(header->config).takesImages)
            throw Error(
                "The model %1 cannot see images. If this one matters, ask the user to describe it or to "
                "switch models.",
                header->config.model);
        const OpenFile file =
            co_await fs.open(call, call->arguments.at("file_path").get<std::string>(), stop);
        if (file.isFolder)
            throw Error("%1 is a folder. Use glob to see what is in it.", file.shown);
        if (file.size > api::maxImageBytes)
            throw Error("%1 is over the limit of %2 MiB for an image.", file.shown, api::maxImageBytes >> 20);
        std::string bytes = co_await offThread([&] { return readAt(file.descriptor, 0, file.size); });

        api::Picture picture;
        try {
            picture = co_await pictureOf(&subprocess, std::move(bytes), stop);
        } catch (const Error &error) {
            throw Error("%1 cannot be shown: %2.", file.shown, error.what());
        }
        std::string caption = fill("%1, %2x%3 pixels", file.shown, picture.fullWidth, picture.fullHeight);
        if (picture.width != picture.fullWidth || picture.height != picture.fullHeight)
            caption += fill(", shown at %1x%2. For finer detail, crop a copy", picture.width, picture.height);
        co_return ToolResult{
            {api::TextBlock{caption + "."}, api::ImageBlock{picture.mediaType, std::move(picture.data)}}};
    }

    Fs &fs;
    Llm &llm;
    Subprocess &subprocess;
};

void apply(Context ctx, Tools &tools, Fs &fs, Llm &llm, Subprocess &subprocess)
{
    // One at a time, since each may take as much memory as a converter is allowed.
    tools.add(ctx, {imageSchema, false,
                    std::bind_front(&ImageReader::read, &ctx.make<ImageReader>(fs, llm, subprocess))});
}

GRAFT_PLUGIN("tool-read-image", apply)

} // namespace
} // namespace graft
