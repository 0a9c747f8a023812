#include "client/navigation.h"
#include "widgets/callcard.h"
#include "widgets/imageview.h"
#include "widgets/layouts.h"

namespace graft {
namespace {

/// The picture just as the model was given it.
class ImageCard : public CallCard
{
public:
    ImageCard(Context ctx, Slots &slots)
        : CallCard(&slots)
        , m_ctx(std::move(ctx))
    {}

    void present(const ToolUse &use) override
    {
        const std::string path = use.argument("file_path");
        setHeading(use.images.empty() ? Tr::tr("View") : Tr::tr("Viewed"), path);
        subject()->setOpener([this, path] { m_ctx.emit<OpenFile>(FileLocation{path}); });
        setOutcome(use);
        setOutput(use.images.empty() ? use.result : "");
        for (const api::ImageBlock &image : use.images) {
            const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(image.data));
            addToBody(
                holding(row({new ImageView(bytes, qs(path), {480, 280}), stretch}, 0, {12, 10, 12, 10})));
        }
    }

private:
    Context m_ctx;
};

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::ToolViews>(ctx, "read_image", {[ctx, &slots] { return new ImageCard(ctx, slots); }});
}

GRAFT_PLUGIN("ui-tool-image", apply)

} // namespace
} // namespace graft
