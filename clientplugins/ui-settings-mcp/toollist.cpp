#include "toollist.h"

#include "client/wording.h"
#include "widgets/paint.h"

namespace graft {
namespace {

constexpr int mostShown = 20;

} // namespace

ToolList::ToolList(std::function<void(const std::string &, bool)> flip)
    : m_flip(std::move(flip))
{
    m_filter->setPlaceholderText(Tr::tr("Filter"));
    m_filter->setAccessibleName(Tr::tr("Filter the tools"));
    connect(m_filter, &QLineEdit::textChanged, this, &ToolList::list);
    setLayout(column({m_filter, m_rows}, 8, {0, 4, 0, 4}));
}

void ToolList::present(std::vector<api::McpToolStatus> tools)
{
    const auto isSame = [](api::McpToolStatus one, const api::McpToolStatus &other) {
        one.isEnabled = other.isEnabled;
        return one == other;
    };
    const bool differs = !std::ranges::equal(tools, m_tools, isSame);
    m_tools = std::move(tools);
    if (differs && isVisible())
        list();
    for (const api::McpToolStatus &tool : m_tools) {
        if (const auto found = m_switches.find(tool.name); found != m_switches.end())
            found->second->setChecked(tool.isEnabled);
    }
}

void ToolList::list()
{
    clearLayout(m_rows);
    m_switches.clear();
    m_filter->setVisible(m_tools.size() > mostShown / 2);
    int matches = 0;
    QWidget *last = m_filter;
    for (const api::McpToolStatus &tool : m_tools) {
        const QString wanted = m_filter->isHidden() ? QString() : m_filter->text().trimmed();
        if (!qs(tool.name + ' ' + tool.title).contains(wanted, Qt::CaseInsensitive) || ++matches > mostShown)
            continue;
        const QString title = printable(qs(tool.title));
        auto *toggle = m_switches[tool.name] = new Switch(Tr::tr("Use %1").arg(title), tool.isEnabled);
        connect(toggle, &Switch::clicked, this, std::bind_front(m_flip, tool.name));
        QLayout *words =
            column({row({new Label(title),
                         new Label(tool.isReadOnly ? Tr::tr("read-only") : "", Label::Small), stretch}),
                    new Label(printable(qs(tool.description).simplified()), Label::Small),
                    paragraph(printable(qs(tool.problem)), Label::Failure)},
                   1);
        m_rows->addLayout(row({{words, 1}, toggle}));
        setTabOrder(std::exchange(last, toggle), toggle);
    }
    if (matches == 0)
        m_rows->addWidget(paragraph(Tr::tr("No tool matches.")));
    if (matches > mostShown)
        m_rows->addWidget(paragraph(Tr::tr("%1 more match. Filter to find them.").arg(matches - mostShown)));
}

} // namespace graft
