#include "client/currentsession.h"
#include "client/modelchoices.h"
#include "client/navigation.h"
#include "client/sessionlist.h"
#include "widgets/filterlist.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

struct Picker : ModelChoices
{
    std::vector<ListRow> rowsWithSetUp() const
    {
        std::vector<ListRow> rows = modelRows();
        rows.push_back(
            {Tr::tr("Add a provider…"), {}, {}, [this] { ctx.emit<OpenSettings>(std::string("models")); }});
        rows.push_back(
            {Tr::tr("Set up an agent…"), {}, {}, [this] { ctx.emit<OpenSettings>(std::string("agents")); }});
        return rows;
    }

    void pickModel() const
    {
        auto *list = new FilterList(ctx, Tr::tr("Choose a model"));
        ctx.get<Slots>().declare<slot::ModelOptions>(list, [this, list] { list->setRows(rowsWithSetUp()); });
        QObject::connect(&models, &ModelList::changed, list,
                         [this, list] { list->setRows(rowsWithSetUp()); });
    }

    void pickEffort() const { (new FilterList(ctx, Tr::tr("Choose the effort")))->setRows(effortRows()); }

    QWidget *makeButtons() const
    {
        auto *model = new Button({}, Button::Flat);
        model->setToolTip(Tr::tr("Choose a model (Ctrl+M)"));
        QObject::connect(model, &Button::clicked, model, [this] { pickModel(); });
        auto *effort = new Button({}, Button::Flat);
        effort->setToolTip(Tr::tr("How long the model reasons"));
        effort->setDropdown([this](QMenu &menu) {
            for (const ListRow &row : effortRows())
                addChoice(menu, row.title, !row.hint.isEmpty(), row.choose);
        });
        QWidget *buttons = holding(row({model, effort}, 0));
        const auto refresh = [this, model, effort, buttons] {
            buttons->setEnabled(isOwn());
            const auto now = chosen();
            model->setText(now                 ? describe(*now).name
                           : models.isLoaded() ? Tr::tr("No model")
                                               : Tr::tr("Model"));
            model->setAccessibleName(Tr::tr("Model: %1").arg(model->text()));
            QString level = effortText(now ? now->effort : std::nullopt);
            for (const auto &[value, name] : (now ? describe(*now) : slot::ModelOption()).efforts)
                level = value == now->effort ? name : level;
            effort->setText(now && now->effort ? level : Tr::tr("Effort"));
            effort->setAccessibleName(Tr::tr("Effort: %1").arg(level));
            effort->setHidden(effortRows().empty());
        };
        QObject::connect(&current, &CurrentSession::changed, buttons, refresh);
        QObject::connect(&models, &ModelList::changed, buttons, refresh);
        QObject::connect(&ctx.get<SessionList>(), &SessionList::changed, buttons, refresh);
        ctx.get<Slots>().declare<slot::ModelOptions>(buttons, refresh);
        return buttons;
    }
};

void apply(Context ctx, Slots &slots, CurrentSession &current, ModelList &models, SessionList &)
{
    const auto &picker = ctx.make<Picker>(ModelChoices{ctx, current, models});
    slots.fill<slot::InputRight>(ctx, "model", [&] { return picker.makeButtons(); }, 20);
    slots.fill<slot::Actions>(ctx, "model",
                              {Tr::tr("Choose a model"), Qt::CTRL | Qt::Key_M, [&] { picker.pickModel(); },
                               [&] { return picker.isOwn(); }});
    slots.fill<slot::Actions>(ctx, "effort",
                              {Tr::tr("Choose the effort"),
                               {},
                               [&] { picker.pickEffort(); },
                               [&] { return picker.isOwn() && !picker.effortRows().empty(); }});
}

GRAFT_PLUGIN("ui-model-selection", apply)

} // namespace
} // namespace graft
