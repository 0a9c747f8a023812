#include "client/currentsession.h"
#include "client/navigation.h"
#include "client/sessionlist.h"
#include "widgets/filterlist.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/modelslots.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

QString effortText(const std::optional<std::string> &effort)
{
    const QString word = qs(effort.value_or(""));
    return effort ? word.left(1).toUpper() + word.mid(1) : Tr::tr("Default");
}

struct Picker
{
    /// A sub-agent follows its parent.
    bool isOwn() const { return !ctx.get<SessionList>().isSubagent(current.id()); }

    std::optional<api::ModelSelection> chosen() const
    {
        return models.orDefault(current.setting<api::ModelSelection>());
    }

    ListRow rowFor(const api::ModelSelection &selection, QString title, QString detail, bool isInUse) const
    {
        return {std::move(title), std::move(detail), isInUse ? Tr::tr("In use") : QString(),
                [this, selection] { current.choose(api::SessionSetting::of(selection)); }};
    }

    std::vector<slot::ModelOption> contributed() const
    {
        std::vector<slot::ModelOption> options;
        for (const Contribution &source : ctx.get<Slots>().list<slot::ModelOptions>())
            attempt(source, [&] {
                std::ranges::move(valueOf<slot::ModelOptions>(source)(), std::back_inserter(options));
            });
        return options;
    }

    /// From the slot, or else from the catalog.
    slot::ModelOption describe(const api::ModelSelection &selection) const
    {
        for (slot::ModelOption &option : contributed()) {
            if (option.provider == selection.provider && option.model == selection.model)
                return std::move(option);
        }
        slot::ModelOption option{selection.provider, selection.model, qs(models.nameOf(selection))};
        if (const api::ModelInfo *info = models.model(selection)) {
            for (const std::string &effort : info->efforts)
                option.efforts.push_back({effort, effortText(effort)});
        }
        return option;
    }

    /// The one in use comes first.
    std::vector<ListRow> modelRows() const
    {
        std::vector<ListRow> rows;
        const auto now = chosen();
        for (const api::ProviderInfo &provider : models.catalog().providers) {
            for (const api::ModelInfo &model :
                 provider.ready ? std::span(provider.models) : std::span<const api::ModelInfo>()) {
                const bool isInUse = now && now->provider == provider.id && now->model == model.id;
                const api::ModelSelection one = isInUse ? *now : api::ModelSelection{provider.id, model.id};
                rows.insert(isInUse ? rows.begin() : rows.end(),
                            rowFor(one, qs(models.nameOf(one)), qs(provider.id + '/' + model.id), isInUse));
            }
        }
        for (const slot::ModelOption &option : contributed()) {
            const bool isInUse = now && now->provider == option.provider && now->model == option.model;
            api::ModelSelection one{option.provider, option.model};
            if (isInUse && std::ranges::count(option.efforts, now->effort, &slot::ModelOption::Effort::value))
                one.effort = now->effort;
            ListRow row = rowFor(one, option.name, qs(option.provider + '/' + option.model), isInUse);
            if (option.chosen)
                row.choose = [choose = row.choose, chosen = option.chosen] {
                    choose();
                    chosen();
                };
            rows.insert(isInUse ? rows.begin() : rows.end(), std::move(row));
        }
        rows.push_back(
            {Tr::tr("Add a provider…"), {}, {}, [this] { ctx.emit<OpenSettings>(std::string("models")); }});
        rows.push_back(
            {Tr::tr("Set up an agent…"), {}, {}, [this] { ctx.emit<OpenSettings>(std::string("agents")); }});
        return rows;
    }

    /// None if the model has no such control.
    std::vector<ListRow> effortRows() const
    {
        const auto now = chosen();
        const slot::ModelOption model = now ? describe(*now) : slot::ModelOption();
        if (model.efforts.empty())
            return {};
        const QString usual =
            model.usualEffort.isEmpty() ? effortText({}) : Tr::tr("Default (%1)").arg(model.usualEffort);
        std::vector<ListRow> rows{rowFor({now->provider, now->model}, usual, {}, !now->effort)};
        for (const auto &[value, name] : model.efforts)
            rows.push_back(rowFor({now->provider, now->model, value}, name, {}, value == now->effort));
        return rows;
    }

    void pickModel() const
    {
        auto *list = new FilterList(ctx, Tr::tr("Choose a model"));
        ctx.get<Slots>().declare<slot::ModelOptions>(list, [this, list] { list->setRows(modelRows()); });
        QObject::connect(&models, &ModelList::changed, list, [this, list] { list->setRows(modelRows()); });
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

    Context ctx;
    CurrentSession &current;
    const ModelList &models;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, ModelList &models, SessionList &)
{
    const auto &picker = ctx.make<Picker>(ctx, current, models);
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
