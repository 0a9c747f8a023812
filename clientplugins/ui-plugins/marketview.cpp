#include "marketview.h"

#include "client/lifetime.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/paint.h"

namespace graft {
namespace {

constexpr size_t cardsAtOnce = 30;

} // namespace

template<class M>
void MarketView::change(const std::string &name, const QString &activity)
{
    if (m_change)
        return;
    m_change = std::make_unique<QObject>();
    m_activity = activity;
    m_problem.clear();
    const auto finish = [this](const std::string &problem) {
        m_change.release()->deleteLater();
        m_problem = problem;
        if (problem.empty() && std::is_same_v<M, api::AddMarketplace>)
            m_source->clear();
        presentActivity();
        load();
    };
    callFor<M>(m_ctx, m_change.get(), {name}, [finish](const auto &) { finish({}); }, finish);
    presentActivity();
}

MarketView::MarketView(Context ctx, PluginList &list, int columnWidth)
    : m_ctx(std::move(ctx))
    , m_list(list)
    , m_shown(cardsAtOnce)
{
    setAccessibleName(Tr::tr("Marketplaces"));
    m_source->setAccessibleName(Tr::tr("Marketplace to add"));
    m_source->setPlaceholderText(Tr::tr("OWNER/REPOSITORY on GitHub, git URL or path"));
    m_search->setAccessibleName(Tr::tr("Search the marketplaces"));
    m_search->setPlaceholderText(Tr::tr("Search the marketplaces"));
    m_search->setClearButtonEnabled(true);
    QLayout *top = column({row({{m_source, 1}, m_add}), row({{m_status, 1}, m_cancel}), m_failure}, 6);
    m_scroll = scrolling(holding(
        centered(column({m_marketRows, m_search, m_cards, stretch}, 12), columnWidth, {24, 4, 24, 24})));
    setLayout(column({centered(top, columnWidth, {24, 24, 24, 0}), {m_scroll, 1}, {m_state, 1}}, 12));
    m_scroll->hide();

    connect(m_source, &QLineEdit::textChanged, this, &MarketView::presentActivity);
    connect(m_source, &QLineEdit::returnPressed, m_add, &Button::click);
    connect(m_add, &Button::clicked, this, [this] {
        change<api::AddMarketplace>(m_source->text().toStdString(), Tr::tr("Fetching the marketplace…"));
    });
    connect(m_cancel, &Button::clicked, this, [this] {
        if (!std::exchange(m_change, nullptr))
            m_list.cancelInstall();
        presentActivity();
    });
    connect(m_search, &QLineEdit::textChanged, this, [this] {
        m_shown = cardsAtOnce;
        presentPlugins();
    });
    connect(m_state, &StateView::triggered, this, &MarketView::load);
    connect(&list, &PluginList::installChanged, this, &MarketView::presentActivity);
    connect(&list, &PluginList::changed, this, &MarketView::presentActivity);
    presentActivity();
}

void MarketView::load()
{
    const auto present = [this](std::vector<api::Marketplace> markets, const StateView::State &whenEmpty) {
        m_markets = std::move(markets);
        m_state->setState(whenEmpty);
        m_state->setVisible(m_markets.empty());
        m_scroll->setVisible(!m_markets.empty());
        presentMarkets();
        presentPlugins();
    };
    const StateView::State none{
        "plus", Tr::tr("No marketplaces in this profile"),
        Tr::tr("A marketplace is a list of plugins. Graft takes those made for Claude Code and Codex.")};
    callFor<api::ListMarketplaces>(
        m_ctx, this, {}, [=](std::vector<api::Marketplace> markets) { present(std::move(markets), none); },
        [=](const std::string &problem) {
            present({}, {"alert", Tr::tr("The marketplaces cannot be listed"), qs(problem),
                         Tr::tr("Try again"), true});
        });
}

void MarketView::presentMarkets()
{
    clearLayout(m_marketRows);
    for (const api::Marketplace &market : m_markets) {
        const std::string name = market.name;
        const int count = int(market.plugins.size());
        auto *source = new Label(printable(qs(market.source)), Label::Small);
        source->setElideMode(Qt::ElideMiddle);
        auto *refresh = new Button(Tr::tr("Refresh"), Button::Flat);
        auto *remove = new Button(Tr::tr("Remove"), Button::Flat);
        refresh->setAccessibleName(Tr::tr("Refresh the marketplace %1").arg(qs(name)));
        remove->setAccessibleName(Tr::tr("Remove the marketplace %1").arg(qs(name)));
        connect(refresh, &Button::clicked, this,
                [this, name] { change<api::RefreshMarketplace>(name, Tr::tr("Fetching the marketplace…")); });
        connect(remove, &Button::clicked, this,
                [this, name] { change<api::RemoveMarketplace>(name, Tr::tr("Removing the marketplace…")); });
        QLayout *title = row({new Label(qs(name), Label::Strong),
                              new Label(Tr::tr("%n plugins", nullptr, count), Label::Muted), stretch});
        m_marketRows->addLayout(row({{column({title, source}, 0), 1}, refresh, remove}, 2));
        if (!market.problem.empty())
            m_marketRows->addWidget(paragraph(sentenceOf(market.problem), Label::Failure));
    }
}

QWidget *MarketView::cardOf(const api::MarketPlugin &plugin, const std::string &market)
{
    const std::string source = fill("%1@%2", plugin.name, market);
    QBoxLayout *words = column(
        {row({new Label(printable(qs(plugin.name)), Label::Strong),
              new Label(printable(qs(plugin.version + "  " + market).trimmed()), Label::Small), stretch})},
        4);
    if (!plugin.description.empty())
        words->addWidget(paragraph(printable(qs(plugin.description))));
    QBoxLayout *content = row({{words, 1}}, 14, {14, 10, 14, 10});
    if (plugin.problem.empty()) {
        Button *install = m_installButtons[source] = new Button(Tr::tr("Install"));
        install->setAccessibleName(Tr::tr("Install %1").arg(qs(source)));
        connect(install, &Button::clicked, this, [this, source] { m_list.install({source}); });
        content->addWidget(install, 0, Qt::AlignTop);
    } else {
        words->addWidget(paragraph(printable(Tr::tr("It cannot be installed: %1").arg(qs(plugin.problem))),
                                   Label::Failure));
    }
    auto *card = new Card;
    card->body()->addLayout(content);
    return card;
}

void MarketView::presentPlugins()
{
    clearLayout(m_cards);
    m_installButtons.clear();
    std::vector<std::pair<const api::MarketPlugin *, std::string>> found;
    // Those that match by name come first.
    for (const bool isByName : {true, false}) {
        for (const api::Marketplace &market : m_markets) {
            for (const api::MarketPlugin &plugin : market.plugins) {
                if (api::matches(plugin, market.name, m_search->text())
                    && qs(plugin.name).contains(m_search->text().trimmed(), Qt::CaseInsensitive) == isByName)
                    found.emplace_back(&plugin, market.name);
            }
        }
    }
    for (const auto &[plugin, market] : std::span(found).first(std::min(m_shown, found.size())))
        m_cards->addWidget(cardOf(*plugin, market));
    if (found.empty())
        m_cards->addWidget(paragraph(Tr::tr("Nothing matches.")));
    if (found.size() > m_shown) {
        auto *more =
            new Button(Tr::tr("Show more of the other %1").arg(found.size() - m_shown), Button::Flat);
        connect(more, &Button::clicked, this, [this] {
            m_shown += cardsAtOnce;
            presentPlugins();
        });
        m_cards->addWidget(more);
    }
    presentActivity();
}

void MarketView::presentActivity()
{
    const bool isBusy = m_change || m_list.isInstalling();
    const auto &progress = m_list.progress();
    m_add->setEnabled(!m_change && !m_source->text().trimmed().isEmpty());
    m_cancel->setVisible(isBusy);
    showText(m_status, m_change ? m_activity : progress ? api::describe(*progress) : QString());
    showText(m_failure, !m_problem.empty() ? sentenceOf(m_problem)
                        : !m_list.failure().empty()
                            ? Tr::tr("The install failed: %1").arg(qs(m_list.failure()))
                            : QString());
    const std::vector<api::PackageInfo> packages = m_list.packages().value_or(api::PackageList()).packages;
    for (const auto &[source, button] : m_installButtons) {
        const bool isInstalled = std::ranges::any_of(
            packages, [&](const api::PackageInfo &package) { return package.review.source == source; });
        button->setText(isInstalled ? Tr::tr("Installed") : Tr::tr("Install"));
        button->setEnabled(!isInstalled);
    }
}

} // namespace graft
