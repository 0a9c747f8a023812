#include "api/acpagents.h"
#include "client/currentsession.h"
#include "client/modelchoices.h"
#include "client/navigation.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "widgets/filterlist.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

// Puts the external agents in the model picker, with the options that each reports.
namespace graft {
namespace {

class AgentModels : public QObject
{
public:
    AgentModels(Context ctx, Slots &slots, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
        , m_current(current)
    {}

    void read(std::vector<api::AcpAgentOffer> offers)
    {
        m_offers = std::move(offers);
        m_slots.refresh<slot::ModelOptions>();
    }

    std::vector<slot::ModelOption> rows()
    {
        return agentOptions(m_offers, m_current, [this](const std::string &id) { discover(id); });
    }

    /// One for each value of each option of the chosen model.
    std::vector<ListRow> optionRows() const
    {
        std::vector<ListRow> rows;
        for (const api::AcpOption &option : options()) {
            for (ListRow &row : rowsOf(option)) {
                row.detail = qs(option.description);
                rows.push_back(std::move(row));
            }
        }
        return rows;
    }

    QWidget *makeOptionsButton()
    {
        auto *button = new Button({}, Button::Flat);
        button->setIcon(themeIcon("sliders"));
        button->setToolTip(Tr::tr("Options of the agent"));
        button->setAccessibleName(Tr::tr("Options of the agent"));
        button->setDropdown([this](QMenu &menu) {
            for (const api::AcpOption &option : options()) {
                menu.addSeparator();
                for (const ListRow &row : rowsOf(option))
                    addChoice(menu, row.title, !row.hint.isEmpty(), row.choose);
            }
        });
        QWidget *holder = holding(row({button}));
        follow(holder, [this, button] { button->setHidden(options().empty()); });
        return holder;
    }

    QWidget *makeNote()
    {
        Label *note = paragraph({}, Label::Small);
        note->setInk(Ink::Warning);
        auto *settings = new Button(Tr::tr("Agent settings"), Button::Flat);
        connect(settings, &Button::clicked, this, [this] { openSettings(); });
        QWidget *strip = holding(row({{note, 1}, settings}, 8, {4, 0, 0, 6}));
        QWidget *holder = holding(row({strip}));
        follow(holder, [this, note, strip] {
            showText(note, noteText());
            strip->setHidden(noteText().isEmpty());
        });
        return holder;
    }

    /// For a first run, which has no picker yet.
    QWidget *makeWelcome()
    {
        auto *button = new Button(Tr::tr("Use an external agent"));
        button->setDropdown([this](QMenu &menu) {
            for (const slot::ModelOption &option : rows()) {
                addChoice(menu, option.name, false, [this, option] {
                    m_current.choose(
                        api::SessionSetting::of(api::ModelSelection{option.provider, option.model}));
                    if (option.chosen)
                        option.chosen();
                });
            }
            addChoice(menu, Tr::tr("Set up an agent…"), false, [this] { openSettings(); });
        });
        return holding(row({button, stretch}));
    }

    void openSettings() const { m_ctx.emit<OpenSettings>(std::string("agents")); }

private:
    const api::AcpAgentOffer *chosenOffer() const
    {
        const auto instance = m_current.setting<api::ModelSelection>().and_then(api::acpInstanceOf);
        const auto found = std::ranges::find(m_offers, instance.value_or(""), &api::AcpAgentOffer::id);
        return found == m_offers.end() ? nullptr : &*found;
    }

    /// With the values that they have in this conversation. A sub-agent's are not the user's to choose.
    std::vector<api::AcpOption> options() const
    {
        const api::AcpAgentOffer *offer = chosenOffer();
        if (!offer || m_ctx.get<SessionList>().isSubagent(m_current.id()))
            return {};
        const auto now = m_current.setting<api::ModelSelection>().value_or(api::ModelSelection());
        const auto model = std::ranges::find(offer->models, now.model, &api::AcpModel::id);
        if (model == offer->models.end())
            return {};
        api::AcpValues values = choices().byModel[api::AcpOptionChoices::keyOf(now)];
        std::vector<api::AcpOption> options = model->options;
        for (api::AcpOption &option : options)
            option.value = values.try_emplace(option.id, option.value).first->second;
        return options;
    }

    std::vector<ListRow> rowsOf(const api::AcpOption &option) const
    {
        const auto rowFor = [&](const QString &title, bool isOn, const Json &value) {
            return ListRow{title, {}, isOn ? Tr::tr("In use") : QString(), [this, id = option.id, value] {
                               set(id, value);
                           }};
        };
        if (option.choices.empty())
            return {rowFor(qs(option.name), option.value == true, option.value != true)};
        std::vector<ListRow> rows;
        for (const api::AcpChoice &choice : option.choices)
            rows.push_back(rowFor(Tr::tr("%1: %2").arg(qs(option.name), nameOf(choice)),
                                  option.value == choice.value, choice.value));
        return rows;
    }

    api::AcpOptionChoices choices() const
    {
        return m_current.setting<api::AcpOptionChoices>().value_or(api::AcpOptionChoices());
    }

    void set(const std::string &option, const Json &value) const
    {
        api::AcpOptionChoices all = choices();
        const auto now = m_current.setting<api::ModelSelection>().value_or(api::ModelSelection());
        all.byModel[all.keyOf(now)][option] = value;
        m_current.choose(api::SessionSetting::of(all));
    }

    void discover(const std::string &instance)
    {
        const auto tell = [this, instance](const QString &news) {
            m_news[instance] = news;
            m_slots.refresh<slot::ModelOptions>();
        };
        tell(Tr::tr("Asking the agent for its models…"));
        callFor<api::DiscoverAcpAgent>(
            m_ctx, this, {instance}, [tell](Nothing) { tell({}); },
            [tell](const std::string &failure) { tell(sentenceOf(failure)); });
    }

    QString noteText() const
    {
        const api::AcpAgentOffer *offer = chosenOffer();
        if (!offer)
            return {};
        QStringList lines;
        if (const auto news = m_news.find(offer->id); news != m_news.end() && offer->models.empty())
            lines << news->second;
        if (offer->unconfined)
            lines << Tr::tr("%1 It has your full rights, even in a read-only session or in plan mode.")
                         .arg(qs(*offer->unconfined));
        return lines.join('\n').trimmed();
    }

    void follow(QWidget *widget, const std::function<void()> &refresh) const
    {
        connect(&m_current, &CurrentSession::changed, widget, refresh);
        connect(&m_slots, &Slots::changed, widget, refresh);
        refresh();
    }

    Context m_ctx;
    Slots &m_slots;
    CurrentSession &m_current;
    std::vector<api::AcpAgentOffer> m_offers;
    /// By instance: how its discovery stands.
    std::map<std::string, QString> m_news;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &connection, SessionList &)
{
    auto &models = ctx.make<AgentModels>(ctx, slots, current);
    connection.watch<api::WatchAcpOffers>(ctx, std::bind_front(&AgentModels::read, &models));
    slots.fill<slot::ModelOptions>(ctx, "agents", [&] { return models.rows(); });
    slots.fill<slot::InputRight>(ctx, "agent-options", [&] { return models.makeOptionsButton(); }, 21);
    slots.fill<slot::Onboarding>(ctx, "agents", [&] { return models.makeWelcome(); }, 30);
    slots.fill<slot::ComposerDock>(ctx, "agent-note", [&] { return models.makeNote(); }, 40);
    slots.fill<slot::Actions>(
        ctx, "agent-options",
        {Tr::tr("Choose the agent's options"),
         {},
         [ctx, &models] {
             (new FilterList(ctx, Tr::tr("Choose the agent's options")))->setRows(models.optionRows());
         },
         [&] { return !models.optionRows().empty(); }});
}

GRAFT_PLUGIN("ui-acp-models", apply)

} // namespace
} // namespace graft
