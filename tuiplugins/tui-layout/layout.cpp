#include "tuikit/slots.h"

// The frame: banners, a sidebar where there is room, the conversation, a side panel of tabs, and overlays.
namespace graft::tui {
namespace {

struct Config
{
    /// From how many columns on each shows by itself.
    int sidebarFrom = 160;
    int sidePanelFrom = 120;
};

constexpr int sidebarWidth = 32;
constexpr int overlayWidth = 76;
constexpr int largeOverlayWidth = 140;

class Layout
{
public:
    Layout(const Context &ctx, const Config &config, Slots &slots)
        : m_config(config)
        , m_slots(slots)
    {
        ctx.on<Toast>([this, ctx](const std::string &text, bool isFailure) {
            m_toast = {text, isFailure ? Ink::Error : Ink::Muted};
            ctx.emit<Redraw>();
        });
        ctx.connect(&slots, &Slots::chosen, [this](const std::string &slot, const std::string &key) {
            if (slot == slot::Details::name)
                m_tab = key;
        });
    }

    Node render(int columns)
    {
        m_columns = columns;
        Node body = pageOf<slot::ShellPage>(m_slots);
        if (body.isNothing())
            body = row({sidebar(), growing(only<slot::OnePanel<"conversation">>()), sidePanel()}, 0);
        Node base = column({padded(column(nodesOf<slot::Banner>(m_slots))), growing(std::move(body)),
                            padded(paragraph(m_toast.text, m_toast.style.ink))});
        Node layers{Layers()};
        layers.children.push_back(withKeys(std::bind_front(&Layout::runShortcut, this), std::move(base)));
        if (Node cover = overlay(); !cover.isNothing())
            layers.children.push_back(std::move(cover));
        return layers;
    }

    /// After the last tab comes none.
    void showNextTab()
    {
        const std::vector<Contribution> all = tabs();
        auto next = std::ranges::find(all, shownTab());
        next = next == all.end() ? all.begin() : next + 1;
        m_tab = next == all.end() ? "" : (*next)->name;
    }

    std::vector<Contribution> tabs() const
    {
        std::vector<Contribution> all = m_slots.list<slot::Details>();
        std::ranges::copy(m_slots.list<slot::Tabs<"settings.section">>(), std::back_inserter(all));
        std::ranges::copy(m_slots.list<slot::Tabs<"plugins.tab">>(), std::back_inserter(all));
        return all;
    }

private:
    static Node padded(Node node) { return indented({" "}, {" "}, std::move(node)); }

    template<class S>
    Node only() const
    {
        Nodes nodes = nodesOf<S>(m_slots);
        return nodes.empty() ? Node() : std::move(nodes.front());
    }

    Node sidebar() const
    {
        Node content = m_columns >= m_config.sidebarFrom ? only<slot::Sidebar>() : Node();
        if (content.isNothing())
            return {};
        const Span edge("│", Ink::Line);
        return sized(sidebarWidth,
                     row({growing(padded(std::move(content))), sized(1, indented(edge, edge, {}))}));
    }

    Contribution shownTab() const
    {
        const std::vector<Contribution> all = m_tab ? tabs() : m_slots.list<slot::Details>();
        for (const Contribution &entry : all) {
            if (m_tab ? entry->name == *m_tab : m_columns >= m_config.sidePanelFrom)
                return entry;
        }
        return nullptr;
    }

    Node sidePanel() const
    {
        const Contribution shown = shownTab();
        if (!shown)
            return {};
        Nodes titles;
        for (const Contribution &entry : tabs())
            titles.push_back(
                line({{valueOf<slot::Details>(entry).title, entry == shown ? Ink::Accent : Ink::Muted,
                       entry == shown ? Style::Bold : 0}}));
        Node content = column({row({{Flow(), std::move(titles)}, growing(), line({{"Ctrl+T", Ink::Muted}})}),
                               growing(renderFor(shown, valueOf<slot::Details>(shown).render)),
                               column(nodesOf<slot::DetailsFooter>(m_slots)),
                               pageOf<slot::Pages<"tasks.agents">>(m_slots)},
                              1);
        const Span edge("│ ", Ink::Line);
        return sized(std::clamp(m_columns / 4, 32, 52),
                     row({growing(indented(edge, edge, std::move(content))), sized(1, blankLine())}, 0));
    }

    Node overlay()
    {
        std::vector<Contribution> open = m_slots.list<slot::Overlays>();
        std::erase_if(m_closed,
                      [&](const Contribution &entry) { return std::ranges::count(open, entry) == 0; });
        std::erase_if(open, [&](const Contribution &entry) { return m_closed.contains(entry); });
        if (open.empty())
            return {};
        const Contribution entry = open.back();
        const Overlay &shown = valueOf<slot::Overlays>(entry);
        const auto close = [this, entry](const Key &key) {
            if (key.name != "Esc" && key.name != "Ctrl+C")
                return false;
            m_closed.insert(entry);
            if (const auto closed = valueOf<slot::Overlays>(entry).closed)
                attempt(entry, closed);
            return true;
        };
        Node card = framed(shown.title, Ink::Accent, {{Scroll(), {renderFor(entry, shown.render)}}});
        return keyed(entry->name, sized(shown.isLarge ? largeOverlayWidth : overlayWidth,
                                        withKeys(close, std::move(card))));
    }

    bool runShortcut(const Key &key) const
    {
        const std::vector<Command> commands = commandsOf(m_slots);
        const auto found = std::ranges::find(commands, key.name, &Command::shortcut);
        if (key.name.empty() || found == commands.end())
            return false;
        found->run();
        return true;
    }

    Config m_config;
    Slots &m_slots;
    int m_columns = 0;
    Span m_toast;
    /// What the user has chosen, which is empty for no side panel.
    std::optional<std::string> m_tab;
    std::set<Contribution> m_closed;
};

void apply(Context ctx, Config config, Slots &slots)
{
    auto &layout = ctx.make<Layout>(ctx, config, slots);
    slots.fill<slot::Root>(ctx, std::bind_front(&Layout::render, &layout));
    slots.fill<slot::Actions>(ctx, "side-panel",
                              {Tr::tr("Show the next tab of the side panel"), "panel", "Ctrl+T",
                               [&] { layout.showNextTab(); }, [&] { return !layout.tabs().empty(); }},
                              50);
}

GRAFT_PLUGIN("tui-layout", apply)

} // namespace
} // namespace graft::tui
