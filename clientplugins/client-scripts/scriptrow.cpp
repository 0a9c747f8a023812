#include "scriptrow.h"

namespace graft {
namespace {

using Phase = api::ClientScriptState::Phase;

bool isSameEntry(const api::SlotEntry &one, const api::SlotEntry &other)
{
    return std::tie(one.slot, one.key, one.order, one.fields)
           == std::tie(other.slot, other.key, other.order, other.fields);
}

size_t nodesIn(const Json &value)
{
    size_t count = value.is_object() && value.contains("type") ? 1 : 0;
    if (value.is_structured()) {
        for (const Json &inner : value)
            count += nodesIn(inner);
    }
    return count;
}

// The host checks what a script draws, with tighter limits. These are for a host that is another machine's.
void checkSize(const api::ClientScriptNews &news)
{
    constexpr size_t mostEntries = 100;
    constexpr size_t mostNodes = 2000;
    constexpr size_t mostBytes = 2 << 20;
    if ((news.state && news.state->entries.size() > mostEntries)
        || (news.frame
            && (dumpJson(news.frame->node).size() > mostBytes || nodesIn(news.frame->node) > mostNodes)))
        throw Error(Tr::tr("the host sent more than a script may draw"));
}

} // namespace

SlotShapes::EntryPtr shapeOf(const std::string &slot, const SlotShapes &shapes)
{
    if (const auto known = slotCatalog().find(slot); known != slotCatalog().end())
        return shapes.find(known->second.value.name());
    for (const SlotShapes::EntryPtr &shape : shapes.list()) {
        if (api::isScriptSlot(slot) && shape->value.name == "panel")
            return shape;
    }
    return nullptr;
}

SlotKind kindOf(const std::string &slot)
{
    const auto known = slotCatalog().find(slot);
    return known == slotCatalog().end() ? SlotKind::List : known->second.kind;
}

ScriptRow::ScriptRow(Row row, std::shared_ptr<ScriptLink> link, const ClientScripts &scripts,
                     const SlotShapes &shapes, std::function<void()> changed)
    : m_row(std::move(row))
    , m_link(std::move(link))
    , m_scripts(scripts)
    , m_shapes(shapes)
    , m_changed(std::move(changed))
{
    const Context &ctx = m_link->ctx;
    ctx.connect(m_link.get(), &ScriptLink::changed, m_changed);
    ctx.connect(&m_link->current, &CurrentSession::changed, [this] { reviewViews(); });
    ctx.spawn("client script", std::bind_front(&ScriptRow::follow, this));
}

Task<> ScriptRow::follow(Stop stop)
{
    // The shapes come from other rows.
    co_await m_link->ctx.fiber().treeSettled(stop);
    const auto open = [this] {
        takeState({});
        const Module module = m_row.module.value_or(Module());
        return api::ClientScriptRow{m_link->instance = api::newId(),
                                    m_row.id,
                                    module.package,
                                    module.root,
                                    module.entry,
                                    m_row.config,
                                    m_row.disabledIf,
                                    m_scripts.slots()};
    };
    try {
        co_await m_link->connection.follow<api::RunClientScript>(
            open, std::bind_front(&ScriptRow::take, this), stop);
    } catch (const Error &error) {
        takeState({Phase::Failed, error.what()});
    }
}

void ScriptRow::take(api::ClientScriptNews news)
{
    if (!m_link->ctx.isLive())
        return;
    checkSize(news);
    if (news.state)
        takeState(*news.state);
    const auto found = news.frame ? m_link->views.find(news.frame->view) : m_link->views.end();
    if (found == m_link->views.end())
        return;
    ScriptView &view = *found->second;
    const bool changesStatus = !view.isCurrent() || view.frame().problem != news.frame->problem;
    view.take(std::move(*news.frame));
    if (changesStatus)
        m_changed();
}

void ScriptRow::takeState(const api::ClientScriptState &state)
{
    if (std::exchange(m_link->phase, state.phase) != state.phase)
        m_link->lastFault.clear();
    m_link->problem = state.problem;
    std::vector<api::SlotEntry> fresh = state.entries;
    for (Placed &placed : m_placed) {
        api::SlotEntry &described = placed.entry->described;
        described.id = 0;
        if (const auto same = std::ranges::find_if(fresh, std::bind_front(isSameEntry, described));
            same != fresh.end()) {
            described = *same;
            fresh.erase(same);
        } else if (state.phase == Phase::Running) {
            placed.effect.dispose();
            placed.entry.reset();
        }
    }
    std::erase_if(m_placed, [](const Placed &placed) { return !placed.entry; });
    for (const api::SlotEntry &described : fresh)
        m_placed.push_back(place(described));
    reviewViews();
    Q_EMIT m_link->changed();
}

ScriptRow::Placed ScriptRow::place(const api::SlotEntry &described) const
{
    Placed placed{std::make_shared<ScriptEntry>(m_link, described)};
    try {
        const SlotKind kind = kindOf(described.slot);
        const auto shape = shapeOf(described.slot, m_shapes);
        if (!shape)
            throw Error(Tr::tr("this window cannot show an entry of %1"), described.slot);
        placed.key = kind == SlotKind::Single  ? described.slot
                     : kind == SlotKind::Keyed ? described.key
                                               : fill("%1/%2", m_row.id, described.key);
        placed.effect =
            m_link->slots.add(m_link->ctx, described.slot, placed.key,
                              {shape->value.firstOrder + described.order, shape->value.adapt(placed.entry)});
    } catch (const Error &error) {
        placed.problem = graft::fill("%1 (%2)", error.what(), described.place);
        placed.entry->tell("log", placed.problem);
        m_link->ctx.emit<ClientScriptFault>(m_link->name(), placed.problem);
    }
    return placed;
}

void ScriptRow::reviewViews() const
{
    for (const auto &[id, view] : m_link->views)
        view->review();
}

ClientScriptStatus ScriptRow::status() const
{
    ClientScriptStatus status{m_row.id, m_link->package, m_link->phase != Phase::Starting};
    std::vector<std::string> problems{m_link->problem, m_link->lastFault};
    for (const Placed &placed : m_placed) {
        if (placed.problem.empty())
            status.entries.emplace_back(placed.entry->described.slot, placed.key);
        else if (placed.entry->described.id != 0)
            problems.push_back(placed.problem);
    }
    for (const auto &[id, view] : m_link->views) {
        const api::SlotEntry &entry = view->entry().described;
        status.isSettled &= entry.id == 0 || view->isCurrent();
        if (entry.id != 0 && view->isCurrent() && !view->frame().problem.empty())
            problems.push_back(
                fill(Tr::tr("the entry of %1 at %2: %3"), entry.slot, entry.place, view->frame().problem));
    }
    std::erase(problems, "");
    status.problem = join(problems, "\n");
    return status;
}

std::vector<std::string> ScriptRow::declaredSlots() const
{
    std::vector<std::string> names;
    for (const auto &[id, view] : m_link->views)
        std::ranges::copy(view->frame().slots, std::back_inserter(names));
    return names;
}

} // namespace graft
