#include "panel.h"

#include "actions.h"
#include "client/lifetime.h"
#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

#include <QDateTime>
#include <QMenu>
#include <ranges>

namespace graft {
namespace {

class DynamicCard : public Card
{
public:
    explicit DynamicCard(const Context &ctx)
    {
        const auto action = [this](const QString &text, Button::Kind kind, const std::function<void()> &run) {
            auto *button = new Button(text, kind);
            connect(button, &Button::clicked, this, run);
            return button;
        };
        m_stop = action(Tr::tr("Stop"), Button::Normal, [ctx, this] { stopDynamic(ctx, m_plugin.pluginId); });
        m_version->setAccessibleName(Tr::tr("Version"));
        m_version->setDropdown(std::bind_front(&DynamicCard::listVersions, this));
        body()->setContentsMargins(16, 12, 16, 12);
        body()->addLayout(column(
            {row({m_name, m_id, stretch, m_state}), m_purpose, m_problem, 2,
             row({m_version,
                  action(Tr::tr("Read and run…"), Button::Normal,
                         [ctx, this] { reviewDynamic(ctx, shown()); }),
                  m_stop, stretch,
                  action(Tr::tr("Save as a package"), Button::Flat,
                         [ctx, this] { saveDynamic(ctx, shown()); }),
                  action(Tr::tr("Delete…"), Button::Flat, [ctx, this] { removeDynamic(ctx, m_plugin); })},
                 6)},
            6));
    }

    void present(api::DynamicPlugin plugin)
    {
        m_plugin = std::move(plugin);
        const auto version =
            std::ranges::find(m_plugin.versions, shown().packageId, &api::DynamicVersion::packageId);
        const api::DynamicVersion &words =
            version == m_plugin.versions.end() ? m_plugin.versions.back() : *version;
        setAccessibleName(qs(m_plugin.pluginId));
        m_name->setText(printable(qs(words.name)));
        m_id->setText(qs(m_plugin.pluginId));
        m_state->setText(m_plugin.running ? Tr::tr("%1 is running").arg(qs(*m_plugin.running))
                                          : Tr::tr("Stopped"));
        m_state->setInk(m_plugin.running ? Ink::Accent : Ink::Muted);
        showText(m_purpose, printable(qs(words.purpose)));
        showText(m_problem, printable(qs(firstBytes(m_plugin.problem, 1000))));
        m_version->setText(qs(shown().packageId));
        m_stop->setVisible(m_plugin.running.has_value());
    }

private:
    api::DynamicRef shown() const
    {
        return {m_plugin.pluginId,
                m_chosen.value_or(m_plugin.running.value_or(m_plugin.versions.back().packageId))};
    }

    void listVersions(QMenu &menu)
    {
        for (const api::DynamicVersion &version : m_plugin.versions | std::views::reverse) {
            const QString age =
                ageText(QDateTime::fromMSecsSinceEpoch(version.definedAt), QDateTime::currentDateTime());
            QAction *item =
                menu.addAction(qs(version.packageId) + '\t' + age, this, [this, id = version.packageId] {
                    m_chosen = id;
                    present(m_plugin);
                });
            item->setCheckable(true);
            item->setChecked(version.packageId == shown().packageId);
        }
    }

    api::DynamicPlugin m_plugin;
    std::optional<std::string> m_chosen;
    Label *m_name = new Label({}, Label::Strong);
    Label *m_id = new Label({}, Label::MutedMono);
    Label *m_state = new Label({}, Label::Small);
    Label *m_purpose = paragraph({}, Label::Body);
    Label *m_problem = paragraph({}, Label::Failure);
    Button *m_version = new Button;
    Button *m_stop;
};

class DynamicPanel : public QWidget
{
public:
    explicit DynamicPanel(Context ctx)
        : m_ctx(std::move(ctx))
        , m_page(scrollingPage(column({m_column, stretch}), 720))
    {
        setLayout(column({{m_page, 1}, {m_state, 1}}));
        m_page->hide();
        const auto watch = [this](Stop stop) {
            return m_ctx.get<Connection>().follow<api::WatchDynamic>(
                [] { return Nothing(); }, std::bind_front(&DynamicPanel::present, this), std::move(stop));
        };
        spawnFor(m_ctx, this, "watching dynamic plugins", watch, [this](const std::string &message) {
            present({});
            m_state->setState({"alert", Tr::tr("The plugins cannot be listed"), qs(message), {}, true});
        });
    }

private:
    void present(const std::vector<api::DynamicPlugin> &plugins)
    {
        std::erase_if(m_cards, [&](const auto &card) {
            const bool hasGone = std::ranges::count(plugins, card.first, &api::DynamicPlugin::pluginId) == 0;
            if (hasGone)
                delete card.second;
            return hasGone;
        });
        for (int place = 0; const api::DynamicPlugin &plugin : plugins) {
            DynamicCard *&card = m_cards[plugin.pluginId];
            if (!card)
                m_column->insertWidget(place, card = new DynamicCard(m_ctx));
            card->present(plugin);
            ++place;
        }
        m_state->setState(
            {"edit", Tr::tr("No dynamic plugins yet"),
             Tr::tr(
                 "Start a session with the creator preset, and ask for a tool or a panel. What the agent writes is listed here.")});
        m_state->setVisible(plugins.empty());
        m_page->setHidden(plugins.empty());
    }

    Context m_ctx;
    QBoxLayout *m_column = column({}, 12);
    QWidget *m_page;
    StateView *m_state = new StateView({.title = Tr::tr("Loading…")});
    std::map<std::string, DynamicCard *> m_cards;
};

} // namespace

QWidget *makeDynamicPanel(const Context &ctx)
{
    return new DynamicPanel(ctx);
}

} // namespace graft
