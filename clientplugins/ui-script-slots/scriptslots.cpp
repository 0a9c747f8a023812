#include "shapes.h"
#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/overlay.h"
#include "widgets/paint.h"
#include "widgets/shellslots.h"
#include "widgets/toast.h"

// Lets client scripts fill the window's slots, and shows overlays.
namespace graft {
namespace {

constexpr int overlayWidth = 560;

class OverlayShower : public QObject
{
public:
    OverlayShower(Context ctx, Slots &slots)
        : m_ctx(std::move(ctx))
    {
        slots.declare<slot::Overlays>(this, [this, &slots] { draw(slots.list<slot::Overlays>()); });
    }

private:
    void draw(const std::vector<Contribution> &wanted)
    {
        if (!m_ctx.isLive())
            return;
        std::erase_if(m_shown, [&](const auto &shown) {
            const bool isGone = std::ranges::count(wanted, shown.first) == 0;
            if (isGone && shown.second && !shown.second->isHidden())
                shown.second->dismiss();
            return isGone;
        });
        for (const Contribution &entry : wanted) {
            if (!m_shown.contains(entry))
                attempt(entry, [&] { m_shown[entry] = show(entry); });
        }
    }

    Overlay *show(const Contribution &entry)
    {
        const slot::OverlayEntry &shown = valueOf<slot::Overlays>(entry);
        auto *overlay = new Overlay(m_ctx, shown.title, overlayWidth);
        auto *done = new Button({}, Button::Flat);
        done->setIcon(themeIcon("close"));
        done->setAccessibleName(Tr::tr("Close %1").arg(shown.title));
        connect(done, &Button::clicked, overlay, &Overlay::dismiss);
        overlay->body()->addLayout(column(
            {row({new Label(shown.title, Label::Title), stretch, done}), makeWidget(entry, shown.make)}, 8,
            {20, 12, 16, 16}));
        connect(
            overlay, &QObject::destroyed, this,
            [this, entry] {
                if (m_shown.contains(entry))
                    attempt(entry, valueOf<slot::Overlays>(entry).closed);
            },
            Qt::QueuedConnection);
        return overlay;
    }

    Context m_ctx;
    std::map<Contribution, QPointer<Overlay>> m_shown;
};

void apply(Context ctx, ClientScripts &, Slots &slots)
{
    addViewShapes(ctx);
    addActionShapes(ctx);
    addConversationShapes(ctx);
    ctx.make<OverlayShower>(ctx, slots);
    ctx.on<ClientScriptFault>([ctx](const std::string &name, const std::string &fault) {
        showToast(ctx, {.text = printable(Tr::tr("The plugin %1 failed: %2").arg(qs(name), qs(fault))),
                        .isFailure = true});
    });
}

GRAFT_PLUGIN("ui-script-slots", apply)

} // namespace

} // namespace graft
