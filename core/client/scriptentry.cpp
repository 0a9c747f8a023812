#include "client/scriptentry.h"

#include "api/scripts.h"
#include "client/clientscripts.h"

namespace graft {

ScriptLink::ScriptLink(Context ctx, std::string package, Connection &connection, CurrentSession &current,
                       Slots &slots)
    : ctx(std::move(ctx))
    , package(std::move(package))
    , connection(connection)
    , current(current)
    , slots(slots)
{}

std::string ScriptLink::name() const
{
    return package.starts_with('/') ? package.substr(package.rfind('/') + 1) : package;
}

Json ScriptLink::props(const Json &more) const
{
    Json all{{"sessionId", current.id()},
             {"folder", current.folder()},
             {"isRunning", current.conversation().isRunning()}};
    if (more.is_object())
        all.update(more);
    return all;
}

void ScriptLink::restart()
{
    if (!ctx.isLive())
        return;
    spawnFor(
        ctx, this, "restarting a script",
        [this](Stop stop) -> Task<> { co_await connection.call<api::RestartScript>({package}, stop); },
        std::bind_front(&ScriptLink::report, this));
}

void ScriptLink::report(const std::string &fault)
{
    lastFault = fault;
    ctx.emit<ClientScriptFault>(name(), fault);
    Q_EMIT changed();
}

ScriptEntry::ScriptEntry(std::shared_ptr<ScriptLink> link, api::SlotEntry described)
    : link(std::move(link))
    , described(std::move(described))
{}

std::string ScriptEntry::word(const std::string &field) const
{
    const Json value = described.fields.value(field, Json(""));
    if (!value.is_string())
        throw Error(Tr::tr("\"%1\" must be a string"), field);
    return value.get<std::string>();
}

Task<Json> ScriptEntry::ask(std::string method, Json argument, Stop stop) const
{
    if (!link->ctx.isLive() || described.id == 0)
        throw Error(Tr::tr("the plugin is not running"));
    const Work work(link->ctx, "calling a script", stop);
    co_return co_await link->connection.call<api::CallEntry>(
        {link->instance, described.id, std::move(method), std::move(argument)}, work.stop());
}

void ScriptEntry::tell(std::string method, Json argument) const
{
    if (!link->ctx.isLive())
        return;
    if (method == "run" || method == "event") {
        ++link->gestures;
        link->lastFault.clear();
        Q_EMIT link->used();
    }
    spawnFor(
        link->ctx, link.get(), "calling a script",
        [self = shared_from_this(), method = std::move(method),
         argument = std::move(argument)](Stop stop) -> Task<> { co_await self->ask(method, argument, stop); },
        std::bind_front(&ScriptLink::report, link.get()));
}

void ScriptEntry::run(const Json &moreProps) const
{
    if (link->ctx.isLive())
        tell("run", link->props(moreProps));
}

ScriptView::ScriptView(ScriptEntryPtr entry, Json moreProps)
    : m_entry(std::move(entry))
    , m_id(++m_entry->link->lastView)
    , m_moreProps(std::move(moreProps))
{
    m_entry->link->views[m_id] = this;
    review();
}

ScriptView::~ScriptView()
{
    m_entry->link->views.erase(m_id);
    if (m_entry->link->ctx.isLive() && m_entry->described.id != 0)
        show({});
}

void ScriptView::setProps(Json moreProps)
{
    m_moreProps = std::move(moreProps);
    review();
}

void ScriptView::send(int64_t frame, const std::string &handler, Json value) const
{
    if (handler.empty() || !m_entry->link->ctx.isLive())
        return;
    if (m_isCurrent)
        m_entry->tell("event", toJson(api::ViewEvent{m_id, frame, handler, std::move(value)}));
    else
        m_entry->link->report(fill(Tr::tr("it is starting again; try once more")));
}

void ScriptView::review()
{
    const ScriptLink &link = *m_entry->link;
    if (!link.ctx.isLive())
        return;
    if (std::exchange(m_entryId, m_entry->described.id) != m_entryId) {
        m_isCurrent = false;
        m_props = {};
    }
    if (Json props = link.props(m_moreProps); m_entryId != 0 && props != m_props)
        show(m_props = std::move(props));
}

void ScriptView::take(api::ViewFrame frame)
{
    m_frame = std::move(frame);
    m_isCurrent = true;
    Q_EMIT changed();
}

void ScriptView::show(Json props) const
{
    ScriptLink &link = *m_entry->link;
    // If it fails the stream has ended too, and the next one opens every view again.
    spawnFor(
        link.ctx, &link, "showing a view",
        [&link, shown = api::ViewProps{link.instance, m_entry->described.id, m_id, std::move(props)}](
            Stop stop) -> Task<> { co_await link.connection.call<api::ShowView>(shown, stop); },
        [](const std::string &) {});
}

} // namespace graft
