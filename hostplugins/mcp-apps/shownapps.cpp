#include "shownapps.h"

#include "api/code.h"
#include "api/rewind.h"
#include "kernel/savefile.h"

#include <QDir>

namespace graft {
namespace {

/// The meta of the event, if it is the result of that call. A call that an app made shows no app.
std::optional<Json> metaOf(const api::SessionEvent &event, const std::string &callId)
{
    if (const auto nested = event.as<api::NestedResult>()) {
        if (nested->subCallId == callId && api::isCodeCall(callId, nested->parentCallId))
            return nested->meta;
    } else if (const auto result = event.as<api::ToolResult>()) {
        const auto blocks = api::blocksOf<api::ToolResultBlock>(result->message.content);
        if (std::ranges::count(blocks, callId, &api::ToolResultBlock::toolCallId))
            return result->meta;
    }
    return std::nullopt;
}

} // namespace

ShownApps::ShownApps(const Context &ctx, SessionStore &store, Path folder)
    : m_store(store)
    , m_folder(std::move(folder))
{
    m_disk.setMaxThreadCount(1);
    ctx.on<SessionAppended>([this](Session *session, const api::SessionEvent &event) {
        if (event.type == api::SessionRewound::type)
            m_apps.erase(session->info().id);
    });
    ctx.on<SessionRemoved>([this, ctx](const std::string &id) {
        m_apps.erase(id);
        ctx.spawn("dropping apps' states", [this, id](const Stop &) { return dropStates(id); });
    });
    ctx.spawn("dropping apps' states", std::bind_front(&ShownApps::dropOrphanedStates, this));
}

Task<ShownApps::Logged> ShownApps::read(api::AppRef ref, Stop stop)
{
    api::EventQuery query{ref.sessionId, ref.turnStart};
    query.types = {std::string(api::ToolResult::type), std::string(api::NestedResult::type)};
    for (api::EventPage page; !page.caughtUp; query.pass(page)) {
        page = co_await m_store.read(query);
        throwIfStopped(stop);
        for (const api::SessionEvent &event : page.events) {
            const std::optional<Json> meta = metaOf(event, ref.callId);
            auto call = meta && meta->is_object() ? fromJson<api::McpResultMeta>(*meta).mcp : std::nullopt;
            if (!call || !call->app)
                continue;
            ShownAppPtr &app = m_apps[ref.sessionId][event.seq];
            if (!app)
                app =
                    std::make_shared<ShownApp>(event.seq, ref, call->server, call->server + '/' + call->tool);
            co_return Logged{app, std::move(*call)};
        }
    }
    throw Error(Tr::tr("this session has no such app"));
}

Task<ShownAppPtr> ShownApps::find(api::AppRef ref, Stop stop)
{
    for (const ShownAppPtr &app : of(ref.sessionId)) {
        if (app->ref == ref)
            co_return app;
    }
    co_return (co_await read(std::move(ref), std::move(stop))).app;
}

std::vector<ShownAppPtr> ShownApps::of(const std::string &sessionId) const
{
    std::vector<ShownAppPtr> found;
    if (const auto apps = m_apps.find(sessionId); apps != m_apps.end()) {
        for (const auto &[seq, app] : apps->second)
            found.push_back(app);
    }
    return found;
}

Path ShownApps::fileOf(const std::string &sessionId, int64_t seq) const
{
    return m_folder / sessionId / fill("%1.json", seq);
}

Task<Json> ShownApps::viewState(std::string sessionId, int64_t seq)
{
    const auto load = [file = fileOf(sessionId, seq)] {
        try {
            return parseJson(readTextFile(file, api::maxViewStateBytes).value_or("null"));
        } catch (const Error &error) {
            logWarning(fill(Tr::tr("ignoring %1: %2"), file, error.what()));
            return Json();
        }
    };
    co_return co_await offThread(load, &m_disk);
}

Task<> ShownApps::saveViewState(std::string sessionId, int64_t seq, Json state)
{
    const std::string text = dumpJson(state);
    if (text.size() > api::maxViewStateBytes || !(state.is_object() || state.is_null()))
        throw Error("The state must be null, or an object of at most %1 bytes.", api::maxViewStateBytes);
    const auto save = [&text, file = fileOf(sessionId, seq)] {
        QDir().mkpath(qs(file.parent_path().native()));
        saveFile(file, text);
    };
    co_await offThread(save, &m_disk);
}

Task<> ShownApps::dropStates(std::string sessionId)
{
    co_await offThread([&] { QDir(qs((m_folder / sessionId).native())).removeRecursively(); }, &m_disk);
}

// A command such as `graft session remove` runs without this plugin.
Task<> ShownApps::dropOrphanedStates(Stop stop)
{
    for (const QString &name : QDir(qs(m_folder.native())).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        throwIfStopped(stop);
        if (!co_await m_store.find(name.toStdString()))
            co_await dropStates(name.toStdString());
    }
}

} // namespace graft
