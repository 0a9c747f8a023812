#include "client/navigation.h"
#include "widgets/callcard.h"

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
        addImages(use, qs(path));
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
