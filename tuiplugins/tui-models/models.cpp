#include "client/modelchoices.h"
#include "client/sessionlist.h"
#include "tuikit/dialogs.h"

namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current, ModelList &models, SessionList &)
{
    const auto &choices = ctx.make<ModelChoices>(ctx, current, models);
    const auto offer = [&](const std::string &name, const QString &title,
                           std::vector<ListRow> (ModelChoices::*rows)() const,
                           std::function<bool()> isAvailable) {
        slots.fill<slot::Actions>(ctx, name,
                                  {title,
                                   name,
                                   {},
                                   [=, &choices] { showPicker(ctx, title, std::bind_front(rows, &choices)); },
                                   std::move(isAvailable)},
                                  10);
    };
    offer("model", Tr::tr("Choose a model"), &ModelChoices::modelRows, [&] { return choices.isOwn(); });
    offer("effort", Tr::tr("Choose the effort"), &ModelChoices::effortRows,
          [&] { return choices.isOwn() && !choices.effortRows().empty(); });
    slots.fill<slot::InputRight>(
        ctx, "model",
        [&] {
            const auto now = choices.chosen();
            if (!now)
                return models.isLoaded() ? line({{Tr::tr("No model"), Ink::Warning}}) : Node();
            return line({{choices.describe(*now).name, Ink::Muted},
                         {now->effort ? " · " + *now->effort : "", Ink::Muted}});
        },
        20);
}

GRAFT_PLUGIN("tui-models", apply)

} // namespace
} // namespace graft::tui
