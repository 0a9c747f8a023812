#include "client/lifetime.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "providercard.h"
#include "widgets/menus.h"
#include "widgets/schemaform.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

class ModelsPage : public QWidget
{
public:
    ModelsPage(Context ctx, Slots &slots, const ModelList &models)
        : m_ctx(std::move(ctx))
        , m_models(models)
    {
        m_default->setAccessibleName(Tr::tr("Default model"));
        m_default->setDropdown([this](QMenu &menu) {
            addModelChoices(menu, m_models, m_models.catalog().defaultModel,
                            std::bind_front(&ModelsPage::choose, this));
        });
        m_effort->setAccessibleName(Tr::tr("Default effort"));
        m_effort->setDropdown(std::bind_front(&ModelsPage::listEfforts, this));
        auto *usual = new Card;
        addCardLine(usual, settingLine(Tr::tr("Default model"), Tr::tr("New sessions start with it."),
                                       row({m_default, m_effort})));
        setLayout(column({usual, m_failure, 16, sectionHeading(Tr::tr("Providers")), m_problems, m_providers,
                          m_note, 16, sectionHeading(Tr::tr("Add a provider")),
                          Outlet::of<slot::Onboarding>(slots, Qt::Vertical, 12), stretch}));
        connect(&models, &ModelList::changed, this, &ModelsPage::refresh);
        refresh();
    }

private:
    void choose(api::ModelSelection model)
    {
        m_failure->hide();
        callFor<api::SetDefaultModel>(m_ctx, this, std::move(model), {}, [this](const std::string &message) {
            showText(m_failure, sentenceOf(message));
        });
    }

    std::vector<std::string> efforts() const
    {
        const auto &chosen = m_models.catalog().defaultModel;
        const api::ModelInfo *model = chosen ? m_models.model(*chosen) : nullptr;
        return model ? model->efforts : std::vector<std::string>();
    }

    void listEfforts(QMenu &menu)
    {
        const api::ModelSelection now = m_models.catalog().defaultModel.value_or(api::ModelSelection());
        const auto add = [&](const QString &text, const std::optional<std::string> &effort) {
            addChoice(menu, text, now.effort == effort,
                      std::bind_front(&ModelsPage::choose, this,
                                      api::ModelSelection{now.provider, now.model, effort}));
        };
        add(Tr::tr("Usual effort"), std::nullopt);
        for (const std::string &effort : efforts())
            add(qs(effort), effort);
    }

    void refresh()
    {
        const api::ModelCatalog &catalog = m_models.catalog();
        const auto &chosen = catalog.defaultModel;
        m_default->setText(chosen ? qs(m_models.nameOf(*chosen)) : Tr::tr("No model"));
        m_effort->setText(chosen && chosen->effort ? qs(*chosen->effort) : Tr::tr("Usual effort"));
        m_effort->setHidden(efforts().empty());

        std::map<std::string, ProviderCard *> old = std::exchange(m_cards, {});
        for (const api::ProviderInfo &provider : catalog.providers) {
            if (!provider.ready && !provider.custom)
                continue;
            ProviderCard *card = std::exchange(old[provider.id], nullptr);
            if (!card)
                m_providers->insertWidget(int(m_cards.size()), card = new ProviderCard(m_ctx));
            (m_cards[provider.id] = card)->present(provider, chosen);
        }
        for (const auto &[id, card] : old)
            delete card;
        showText(m_problems, qs(join(catalog.problems, "\n")));
        showText(m_note, !m_cards.empty()      ? QString()
                         : m_models.isLoaded() ? Tr::tr("None is set up yet. Add one below.")
                                               : Tr::tr("Loading…"));
    }

    Context m_ctx;
    const ModelList &m_models;
    Button *m_default = new Button;
    Button *m_effort = new Button;
    Label *m_failure = paragraph({}, Label::Failure);
    Label *m_problems = paragraph({}, Label::Failure);
    QBoxLayout *m_providers = column({});
    Label *m_note = paragraph();
    std::map<std::string, ProviderCard *> m_cards;
};

void apply(Context ctx, Slots &slots, ModelList &models, Connection &)
{
    const auto make = [ctx, &slots, &models] {
        return scrollingPage(column({new ModelsPage(ctx, slots, models)}));
    };
    slots.fill<slot::SettingsSection>(ctx, "models", {Tr::tr("Models"), make}, 10);
    slots.fill<slot::Actions>(ctx, "settings-models", {Tr::tr("Set up models and providers"), {}, [ctx] {
                                                           ctx.emit<OpenSettings>("models");
                                                       }});
}

GRAFT_PLUGIN("ui-settings-models", apply)

} // namespace
} // namespace graft
