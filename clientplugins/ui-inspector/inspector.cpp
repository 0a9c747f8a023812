#include "api/tree.h"
#include "client/lifetime.h"
#include "client/wording.h"
#include "loader/loader.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/pluginslots.h"
#include "widgets/rowlist.h"
#include "widgets/windowslots.h"

// Shows both live plugin trees.
namespace graft {
namespace {

constexpr std::string_view serviceLabel = "service ";

QString stateText(FiberState state)
{
    switch (state) {
    case FiberState::Pending:
        return Tr::tr("Waiting");
    case FiberState::Loading:
        return Tr::tr("Loading");
    case FiberState::Active:
        return Tr::tr("Active");
    case FiberState::Unloading:
        return Tr::tr("Unloading");
    case FiberState::Failed:
        return Tr::tr("Failed");
    default:
        return Tr::tr("Disabled");
    }
}

Ink inkOf(FiberState state)
{
    return state == FiberState::Active     ? Ink::Accent
           : state == FiberState::Failed   ? Ink::Error
           : state == FiberState::Disposed ? Ink::Line
                                           : Ink::Warning;
}

struct Node
{
    QString tree;
    /// The names from the root down, which stay the same while the tree changes.
    QString path;
    FiberReport fiber;
};

void flatten(std::vector<FiberReport> fibers, const QString &tree, const QString &above,
             std::vector<Node> &nodes)
{
    for (FiberReport &fiber : fibers) {
        const QString path = above + qs(fiber.name);
        std::vector<FiberReport> children = std::exchange(fiber.children, {});
        nodes.push_back({tree, path, std::move(fiber)});
        flatten(std::move(children), tree, path + " › ", nodes);
    }
}

bool matches(const Node &node, const QString &filter)
{
    const FiberReport &fiber = node.fiber;
    const QString text = qs(fill("%1\n%2\n%3\n%4\n%5\n%6", node.tree, node.path, stateText(fiber.state),
                                 fiber.plugin, join(fiber.effects, "\n"), join(fiber.origins, "\n")));
    return std::ranges::all_of(filter.split(' '),
                               [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
}

class Inspector : public QWidget
{
public:
    Inspector(Context ctx, Loader &loader, Connection &connection)
        : m_ctx(std::move(ctx))
        , m_loader(loader)
    {
        m_filter->setAccessibleName(Tr::tr("Filter rows"));
        m_filter->setPlaceholderText(Tr::tr("Filter by row, state, service, tool or layer"));
        m_rows->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
        QWidget *list = holding(column({m_filter, m_problem, {m_rows, 1}}, 8, {16, 16, 12, 12}),
                                new Panel(Ink::Background, Qt::RightEdge));
        setLayout(
            row({{list, 1}, {scrolling(holding(column({m_details, stretch}, 0, {20, 18, 20, 16}))), 1}}, 0));

        connect(m_filter, &QLineEdit::textChanged, this, &Inspector::showRows);
        connect(m_rows->selectionModel(), &QItemSelectionModel::currentChanged, this,
                &Inspector::showCurrent);
        listen<LoaderChange>(m_ctx, this, [this] { refresh(); });
        listen<ConnectionChange>(m_ctx, this, [this] { refresh(); });
        const Effect news = connection.on<api::TreeChanged>(m_ctx, [this](Nothing) { refresh(); });
        connect(this, &QObject::destroyed, [news] { news.dispose(); });
    }

protected:
    void showEvent(QShowEvent *) override { refresh(); }

private:
    void refresh()
    {
        if (!isVisible())
            return;
        showRows();
        const auto take = [this](std::vector<FiberReport> rows) {
            // They come above the window's rows, and the list should open at its top.
            if (m_hostRows.empty())
                m_chosen.clear();
            m_hostRows = std::move(rows);
            showText(m_problem, {});
            showRows();
        };
        callFor<api::InspectTree>(m_ctx, this, {}, take,
                                  [this](const std::string &why) { showText(m_problem, sentenceOf(why)); });
    }

    void showRows()
    {
        const QString chosen = m_chosen;
        m_nodes.clear();
        flatten(m_hostRows, Tr::tr("Host"), {}, m_nodes);
        flatten(m_loader.report(), Tr::tr("Window"), {}, m_nodes);
        std::erase_if(m_nodes, [this](const Node &node) { return !matches(node, m_filter->text()); });

        std::vector<ListRow> rows;
        int current = 0;
        for (const Node &node : m_nodes) {
            if (node.tree + node.path == chosen)
                current = int(rows.size());
            const FiberState state = node.fiber.state;
            rows.push_back({.title = node.path,
                            .detail = state == FiberState::Active ? QString() : stateText(state),
                            .hint = node.tree,
                            .mark = inkOf(state)});
        }
        m_rows->setRows(std::move(rows));
        m_rows->setCurrentRow(current);
        showCurrent();
    }

    void showCurrent()
    {
        clearLayout(m_details);
        const auto index = size_t(m_rows->currentIndex().row());
        if (index >= m_nodes.size())
            return m_details->addWidget(paragraph(Tr::tr("No row matches.")));
        const auto &[tree, path, fiber] = m_nodes[index];
        m_chosen = tree + path;
        auto *state = new Label(stateText(fiber.state));
        state->setInk(fiber.state == FiberState::Disposed ? Ink::Muted : inkOf(fiber.state));
        m_details->addLayout(row({new Label(qs(fiber.name), Label::Title), state, stretch}));
        if (!fiber.error.empty())
            m_details->addWidget(paragraph(sentenceOf(fiber.error), Label::Failure));

        std::vector<std::string> services;
        std::vector<std::string> others;
        for (const std::string &effect : fiber.effects) {
            if (effect.starts_with(serviceLabel))
                services.push_back(effect.substr(serviceLabel.size()));
            else
                others.push_back(effect);
        }
        addPart(Tr::tr("Plugin"), {fiber.plugin});
        addPart(Tr::tr("Waits for"), fiber.waitsFor);
        addPart(Tr::tr("Provides"), services);
        addPart(Tr::tr("Registered"), others);
        addPart(Tr::tr("Layers"), fiber.origins);
    }

    void addPart(const QString &title, const std::vector<std::string> &lines)
    {
        if (const std::string text = join(lines, "\n"); !text.empty())
            m_details->addLayout(
                column({new Label(title, Label::Muted), paragraph(qs(text), Label::Mono)}, 4));
    }

    Context m_ctx;
    Loader &m_loader;
    std::vector<FiberReport> m_hostRows;
    std::vector<Node> m_nodes;
    QString m_chosen;
    QLineEdit *m_filter = new QLineEdit;
    Label *m_problem = paragraph({}, Label::Failure);
    RowList *m_rows = new RowList(Tr::tr("Rows"));
    QBoxLayout *m_details = column({}, 14);
};

void apply(Context ctx, Slots &slots, Loader &loader, Connection &connection)
{
    const auto make = [ctx, &loader, &connection] { return new Inspector(ctx, loader, connection); };
    slots.fill<slot::PluginsTab>(ctx, "inspector", {Tr::tr("Inspector"), make}, 10);
    slots.fill<slot::Actions>(ctx, "inspector", {Tr::tr("Open the plugin inspector"), {}, [&slots] {
                                                     slots.choose<slot::PluginsTab>("inspector");
                                                 }});
}

GRAFT_PLUGIN("ui-inspector", apply)

} // namespace
} // namespace graft
