#include "client/modelchoices.h"

#include "client/sessionlist.h"
#include <span>

namespace graft {

namespace {

slot::ModelOption optionOf(const api::AcpAgentOffer &offer, const api::AcpModel &model)
{
    slot::ModelOption row{api::acpProviderOf(offer.id), model.id,
                          qs(model.name.empty() ? offer.name : offer.name + " · " + model.name)};
    for (const api::AcpChoice &choice : model.reasoning.value_or(api::AcpOption()).choices) {
        row.efforts.push_back({choice.value, nameOf(choice)});
        if (model.reasoning->value == choice.value)
            row.usualEffort = nameOf(choice);
    }
    return row;
}

} // namespace

QString effortText(const std::optional<std::string> &effort)
{
    const QString word = qs(effort.value_or(""));
    return effort ? word.left(1).toUpper() + word.mid(1) : Tr::tr("Default");
}

bool ModelChoices::isOwn() const
{
    return !ctx.get<SessionList>().isSubagent(current.id());
}

std::optional<api::ModelSelection> ModelChoices::chosen() const
{
    return models.orDefault(current.setting<api::ModelSelection>());
}

ListRow ModelChoices::rowFor(const api::ModelSelection &selection, QString title, QString detail,
                             bool isInUse) const
{
    return {std::move(title), std::move(detail), isInUse ? Tr::tr("In use") : QString(),
            [this, selection] { current.choose(api::SessionSetting::of(selection)); }};
}

std::vector<slot::ModelOption> ModelChoices::contributed() const
{
    std::vector<slot::ModelOption> options;
    for (const Contribution &source : ctx.get<Slots>().list<slot::ModelOptions>())
        attempt(source, [&] {
            std::ranges::move(valueOf<slot::ModelOptions>(source)(), std::back_inserter(options));
        });
    return options;
}

slot::ModelOption ModelChoices::describe(const api::ModelSelection &selection) const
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

std::vector<ListRow> ModelChoices::modelRows() const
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
    return rows;
}

std::vector<ListRow> ModelChoices::effortRows() const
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

QString nameOf(const api::AcpChoice &choice)
{
    return !choice.name.empty()   ? qs(choice.name)
           : choice.value.empty() ? Tr::tr("Automatic")
                                  : qs(choice.value);
}

std::vector<slot::ModelOption> agentOptions(const std::vector<api::AcpAgentOffer> &offers,
                                            const CurrentSession &current,
                                            const std::function<void(const std::string &id)> &discover)
{
    std::vector<slot::ModelOption> rows;
    const auto now = current.setting<api::ModelSelection>().value_or(api::ModelSelection());
    for (const api::AcpAgentOffer &offer : offers) {
        const std::string provider = api::acpProviderOf(offer.id);
        const std::string usual(api::acpDefaultModel);
        const bool isOnUsual = now.provider == provider && now.model == usual
                               && !std::ranges::count(offer.models, usual, &api::AcpModel::id);
        if (offer.models.empty() || isOnUsual)
            rows.push_back({provider, usual, qs(offer.name), {}, {}, std::bind_front(discover, offer.id)});
        for (const api::AcpModel &model : offer.models)
            rows.push_back(optionOf(offer, model));
    }
    return rows;
}

} // namespace graft
