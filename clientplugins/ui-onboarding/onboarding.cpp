#include "client/currentsession.h"
#include "client/modellist.h"
#include "widgets/firstrunslots.h"
#include "widgets/layouts.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

QWidget *makeWelcome(Slots &slots)
{
    auto *heading = new Label(Tr::tr("Welcome to Graft"), Label::Title);
    QFont large = heading->font();
    large.setPixelSize(large.pixelSize() + 8);
    heading->setFont(large);
    return scrollingPage(
        column({stretch, heading,
                paragraph(Tr::tr("Graft needs a model to work with. You can add more later, in Settings.")),
                8, Outlet::of<slot::FirstRunOffer>(slots, Qt::Vertical, 12),
                Outlet::of<slot::Onboarding>(slots, Qt::Vertical, 12), 24, stretch}),
        560);
}

void apply(Context ctx, Slots &slots, CurrentSession &current, ModelList &models)
{
    // Earlier sessions stay readable with no model.
    const auto isFirstRun = [&] {
        return models.isLoaded() && !models.orDefault(current.setting<api::ModelSelection>())
               && current.isBlank();
    };
    slots.fill<slot::Page>(ctx, "onboarding", {isFirstRun, [&] { return makeWelcome(slots); }}, 100);
    ctx.connect(&models, &ModelList::changed, [&] { slots.refresh<slot::Page>(); });
    ctx.connect(&current, &CurrentSession::changed, [&] { slots.refresh<slot::Page>(); });
}

GRAFT_PLUGIN("ui-onboarding", apply)

} // namespace
} // namespace graft
