#include "instance.h"

#include "api/schema.h"
#include "loader/patch.h"

namespace graft {
namespace {

constexpr size_t maxEntries = 50;
constexpr int lastOrder = 10'000;
constexpr size_t maxNodesOfRow = 5000;
constexpr size_t maxProblemBytes = 2000;
constexpr size_t maxAnswerBytes = 64 << 10;
constexpr Milliseconds gestureTime(10'000);
constexpr Milliseconds longestHandler(600'000);
constexpr Milliseconds pauseForState(50);
constexpr Milliseconds pauseForEntry(10);

// Several times what a window needs to read and lay out as much.
Milliseconds pauseAfter(const Load &load)
{
    return Milliseconds(2 + load.nodes / 4 + load.levels / 32 + load.rows / 100 + load.bytes / 4096
                        + load.proseBytes / 256);
}

} // namespace

Instance::Instance(api::ClientScriptRow row, WindowScripts &scripts)
    : m_row(std::move(row))
    , m_scripts(scripts)
{}

Task<> Instance::serve(Context ctx, Sink<api::ClientScriptNews> send, Stop stop)
{
    const Row row{.id = m_row.id,
                  .module = Module{m_row.package, m_row.root, m_row.entry},
                  .config = m_row.config,
                  .disabledIf = m_row.disabledIf};
    m_fiber = ctx.mount(
        makePlugin(row.id, [row](Context own, WindowScripts &scripts) { scripts.runForWindow(own, row); }));
    const auto end = qScopeGuard([this] {
        m_fiber->dispose();
        m_views.clear();
        m_changed.notifyAll();
    });
    QDeadlineTimer nextState;
    for (std::optional<api::ClientScriptState> sent;;) {
        if (sent != state()) {
            co_await sleep(Milliseconds(nextState.remainingTime()), stop);
            co_await send({.state = sent.emplace(state())});
            nextState.setRemainingTime(pauseForState + pauseForEntry * sent->entries.size());
        } else if (m_queue.empty()) {
            co_await m_changed.wait(stop);
        } else {
            const auto view = m_views.find(m_queue.front());
            m_queue.pop_front();
            if (view == m_views.end())
                continue;
            const Milliseconds pause = pauseAfter(view->second.load);
            co_await send({.frame = std::exchange(view->second.frame, {})});
            m_changed.notifyAll();
            co_await sleep(pause, stop);
        }
    }
}

api::ClientScriptState Instance::state() const
{
    using enum api::ClientScriptState::Phase;
    if (m_fiber->state() == FiberState::Failed)
        return {Failed, messageOf(m_fiber->error())};
    if (!m_scripts.isUp(*m_fiber))
        return {Starting};
    api::ClientScriptState running{Running};
    for (const auto &[id, entry] : m_entries)
        running.entries.push_back(entry.described);
    return running;
}

void Instance::show(const api::ViewProps &shown)
{
    const auto entry = m_entries.find(shown.entry);
    if (entry == m_entries.end())
        return;
    if (shown.props.is_null())
        m_views.erase(shown.view);
    else
        m_views[shown.view].entry = shown.entry;
    entry->second.object.tell("show", toJson(shown));
    m_changed.notifyAll();
}

Task<Json> Instance::call(api::EntryCall call, Stop stop)
{
    const auto entry = m_entries.find(call.entry);
    if (entry == m_entries.end())
        throw Error(Tr::tr("the plugin has withdrawn this"));
    if (call.method == "run" || call.method == "event")
        m_gesture.setRemainingTime(gestureTime);
    else if (call.method == "close")
        m_gesture = {};
    const ScriptObject object = entry->second.object;
    Json answer;
    try {
        answer = co_await object.call(call.method, std::move(call.argument), stop, longestHandler);
    } catch (const Error &error) {
        throw Error("%1", firstBytes(error.what(), maxProblemBytes));
    }
    if (dumpJson(answer).size() > maxAnswerBytes)
        throw Error(Tr::tr("an answer has at most %1 bytes"), maxAnswerBytes);
    co_return answer;
}

// It stays the same from one run to the next, so that the window keeps the entry's widgets.
std::string Instance::freeKey(const api::SlotEntry &entry) const
{
    const std::string wanted = entry.key.empty() ? schema::wordOf(entry.fields, "title") : entry.key;
    for (int count = 1;; ++count) {
        std::string key = count == 1 ? wanted : fill("%1 %2", wanted, count);
        if (std::ranges::none_of(m_entries, [&](const auto &other) {
                return other.second.described.slot == entry.slot && other.second.described.key == key;
            }))
            return key;
        if (!entry.key.empty())
            throw Error(Tr::tr("%1 already has an entry with the key \"%2\""), entry.slot, key);
    }
}

ScriptRegistration Instance::accept(const ScriptObject &object, api::SlotEntry entry)
{
    const api::SlotInfo &slot = checkEntry(entry, m_row.slots);
    if (m_entries.size() == maxEntries)
        throw Error(Tr::tr("a row has at most %1 entries"), maxEntries);
    if (slot.needsGesture && std::exchange(m_gesture, {}).hasExpired())
        throw Error(Tr::tr("%1 can be filled only in answer to a click or a command"), entry.slot);
    entry.key = freeKey(entry);
    entry.order = std::clamp(entry.order, 0, lastOrder);
    entry.id = ++m_lastEntry;
    m_entries[entry.id] = {entry, object};
    m_changed.notifyAll();
    ScriptRegistration registration{
        {object.ctx.defer("slot entry", [self = shared_from_this(), id = entry.id] { self->withdraw(id); })}};
    if (!slot.needsGesture)
        registration.contribution = {api::Contribution::Kind::Slot, entry.slot};
    return registration;
}

void Instance::withdraw(int64_t entry)
{
    m_entries.erase(entry);
    std::erase_if(m_views, [entry](const auto &view) { return view.second.entry == entry; });
    m_changed.notifyAll();
}

Load Instance::admit(api::ViewFrame &frame) const
{
    try {
        const Load load = checkFrame(frame);
        size_t nodes = load.nodes;
        for (const auto &[id, other] : m_views)
            nodes += id == frame.view ? 0 : other.load.nodes;
        if (nodes > maxNodesOfRow)
            throw Error(Tr::tr("the views of a row have at most %1 nodes together"), maxNodesOfRow);
        return load;
    } catch (const Error &error) {
        frame = {frame.view, frame.number, frame.isOffered, {}, {}, error.what()};
        return {};
    }
}

Task<> Instance::draw(ScriptPtr script, api::ViewFrame frame, Stop stop)
{
    const int64_t id = frame.view;
    const auto found = m_views.find(id);
    if (found == m_views.end() || m_entries.at(found->second.entry).object.script != script
        || found->second.frame)
        co_return;
    View &view = found->second;
    view.load = admit(frame);
    if (!frame.problem.empty()) {
        frame.problem = firstBytes(frame.problem, maxProblemBytes);
        script->note(fill("%1: %2", m_entries.at(view.entry).described.place, frame.problem));
    }
    view.frame = std::move(frame);
    m_queue.push_back(id);
    m_changed.notifyAll();
    while (m_views.contains(id) && m_views.at(id).frame)
        co_await m_changed.wait(stop);
}

} // namespace graft
