#include "link.h"

#include "api/acpagents.h"
#include "api/archive.h"
#include "api/startingpermission.h"
#include "editorservers.h"
#include "host/paths.h"
#include "host/sandboxpolicy.h"
#include "host/sessionstore.h"
#include "host/workspace.h"
#include "kernel/jsonfile.h"
#include "remote/remote.h"

#include <QDateTime>
#include <sys/socket.h>

namespace graft::acp {
namespace {

constexpr size_t pageSessions = 100;
constexpr std::string_view ownKeys = "graft-settings";

struct SessionParams
{
    std::string sessionId;
    std::string modeId;
    std::string title;
};
struct ListParams
{
    std::optional<std::string> cwd;
    std::string cursor = "0";
};

template<class Read>
auto readingParams(const Read &read)
{
    try {
        return read();
    } catch (const RpcError &) {
        throw;
    } catch (const Error &error) {
        throw RpcError(RpcError::InvalidParams, error);
    }
}

template<class T>
T paramsAs(const Json &params, Version version)
{
    return readingParams([&] { return decode<T>(params, version); });
}

template<class T>
T paramsAs(const Json &params)
{
    return readingParams([&] { return fromJson<T>(params); });
}

Task<std::string> workspaceAt(std::string cwd)
{
    return offThread([cwd = std::move(cwd)] {
        if (!cwd.starts_with('/'))
            throw invalidParams(Tr::tr("The cwd must be an absolute path, not \"%1\"."), cwd);
        return readingParams([&] { return resolveWorkspace(cwd).string(); });
    });
}

RpcError noSession(const std::string &id)
{
    return {notFound, Error(Tr::tr("there is no session %1"), firstBytes(id, 80)), {{"sessionId", id}}};
}

std::string keyAdvice()
{
    return fill(
        Tr::tr("Run graft and add a provider under Settings → Models, or give this agent a key such as "
               "DEEPSEEK_API_KEY in the editor's settings."));
}

Task<api::PresetRoster> presetsOf(Connection *host, Stop stop)
{
    try {
        co_return co_await host->call<api::ListPresets>({}, stop);
    } catch (const Unavailable &) {
        co_return {};
    }
}

Task<api::PermissionChoice> startingPermission(Connection *host, Stop stop)
{
    api::PermissionChoice choice;
    LinkedStop enough(stop);
    const auto take = [&](api::PermissionChoice first) {
        choice = first;
        enough.cancel();
    };
    try {
        co_await host->stream<api::WatchStartingPermission>({}, take, enough.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    co_return choice;
}

} // namespace

Link::Link(Context ctx, Descriptor input, Descriptor output, std::optional<api::ModelSelection> model)
    : m_ctx(std::move(ctx))
    , m_model(std::move(model))
    , m_editor{Channel(std::move(input), std::move(output)),
               Peer([this](const Json &message) { m_editor.channel.send(dumpJson(message)); },
                    {std::bind_front(&Link::answer, this), std::bind_front(&Link::hear, this)}),
               Connection(m_ctx)}
{}

Task<> Link::run(Stop stop)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw systemError("socketpair");
    std::stop_source inner;
    std::vector<Task<>> halves;
    halves.push_back(m_ctx.get<Remote>().attach(Descriptor(ends[0]), Descriptor(), inner.get_token()));
    halves.push_back(m_editor.host.attach(Descriptor(ends[1]), Descriptor(), inner.get_token()));

    std::exception_ptr failure;
    try {
        co_await converse(stop);
    } catch (...) {
        failure = std::current_exception();
    }
    while (!m_sessions.empty())
        co_await close(m_sessions.begin()->first, true);
    inner.request_stop();
    co_await allSettled(std::move(halves));
    if (failure)
        std::rethrow_exception(failure);
}

Task<> Link::converse(Stop stop)
{
    std::stop_source ended;
    std::vector<Task<>> serving;
    serving.push_back(m_editor.peer.run(ended.get_token()));
    std::exception_ptr failure;
    try {
        co_await m_editor.channel.run(std::bind_front(&Peer::receive, &m_editor.peer), stop);
    } catch (...) {
        failure = std::current_exception();
    }
    ended.request_stop();
    co_await allSettled(std::move(serving));
    if (failure)
        std::rethrow_exception(failure);
}

Task<Json> Link::answer(std::string method, Json params, Peer::SendItem, Stop stop)
{
    try {
        co_return co_await dispatch(std::move(method), std::move(params), stop);
    } catch (const Unavailable &error) {
        // Its code would tell the editor that Graft lacks the method.
        throw Error("%1", error.what());
    }
}

Task<Json> Link::dispatch(std::string method, Json params, Stop stop)
{
    if (method == "initialize")
        co_return initialize(params);
    if (!m_editor.hello)
        throw RpcError(RpcError::InvalidRequest, Error(Tr::tr("the first call must be %1"), "initialize"));
    const Version version = m_editor.version();
    if (method == loginMethod(version)) {
        if (valueAt(params, {"methodId"}) != ownKeys)
            throw invalidParams(Tr::tr("The only way to sign in is \"%1\"."), ownKeys);
        co_await requireModel(stop);
        m_isSignedOut = false;
        co_return Json::object();
    }
    if (method == logoutMethod(version)) {
        // The keys are the user's, for every surface, so they stay.
        m_isSignedOut = true;
        co_return Json::object();
    }
    if (m_isSignedOut && (method == "session/new" || method == "session/prompt"))
        throw RpcError(authRequired, Error(Tr::tr("This editor has signed out of Graft.")));
    if (method == "session/list")
        co_return co_await list(params);
    if (method == "session/new")
        co_return co_await create(paramsAs<SessionRequest>(params, version), stop);
    if (method == "session/resume" || method == "session/fork"
        || (method == "session/load" && version == Version::V1)) {
        auto request = paramsAs<SessionRequest>(params, version);
        request.replays |= method == "session/load";
        co_return co_await reopen(request, method == "session/fork", stop);
    }
    if (method == "session/close" || method == "session/delete") {
        const std::string id = paramsAs<SessionParams>(params).sessionId;
        const Turnstile::Pass pass = co_await m_turnstile.enter(id, stop);
        hear("session/cancel", params);
        co_await close(id, true);
        if (method == "session/delete" && co_await m_ctx.get<SessionStore>().find(id))
            co_await m_editor.host.call<api::RemoveSession>({id}, stop);
        co_return Json::object();
    }
    if (method == "session/set_title" && !m_sessions.contains(paramsAs<SessionParams>(params).sessionId)) {
        const auto [id, modeId, title] = paramsAs<SessionParams>(params);
        co_await stored(id);
        co_await m_editor.host.call<api::RenameSession>({id, title}, stop);
        co_return Json{{"title", (co_await stored(id)).title}};
    }
    co_return co_await dispatchToSession(method, params, stop);
}

Task<Json> Link::dispatchToSession(std::string method, Json params, Stop stop)
{
    const Version version = m_editor.version();
    const bool setsMode = method == "session/set_mode" && version == Version::V1;
    if (!setsMode && method != "session/prompt" && method != "session/set_config_option"
        && method != "session/set_title")
        throw RpcError(RpcError::MethodNotFound, Error(Tr::tr("Graft has no method %1."), method));
    const auto named = paramsAs<SessionParams>(params);
    if (!m_sessions.contains(named.sessionId))
        throw noSession(named.sessionId);
    const SessionPtr session = m_sessions.at(named.sessionId);
    const Work work(session->context(), method, stop);
    if (method == "session/prompt")
        co_return co_await session->prompt(paramsAs<Prompt>(params, version), stop);
    if (method == "session/set_title")
        co_return Json{{"title", co_await session->rename(named.title, work.stop())}};
    if (!setsMode)
        co_return encode(co_await session->configure(paramsAs<ConfigChange>(params, version), work.stop()),
                         version);
    co_await session->configure({named.sessionId, std::string(Choices::modeOption), named.modeId},
                                work.stop());
    co_return Json::object();
}

void Link::hear(const std::string &method, const Json &params) const
{
    if (method != "session/cancel")
        return;
    if (const auto found = m_sessions.find(fromJson<SessionParams>(params).sessionId);
        found != m_sessions.end())
        found->second->cancel();
}

Json Link::initialize(const Json &params)
{
    using enum AgentAbility;
    if (m_editor.hello)
        throw RpcError(RpcError::InvalidRequest, Error(Tr::tr("This connection is initialized already.")));
    m_editor.hello = readingParams([&] { return decodeClientHello(params); });
    const AuthMethod method{.id = std::string(ownKeys),
                            .name = fill(Tr::tr("Use a key from Graft's settings")),
                            .description = keyAdvice()};
    return encode(AgentHello{
        m_editor.version(),
        {"graft", "Graft", GRAFT_VERSION},
        {Images, EmbeddedContext, McpStdio, McpHttp, Load, Resume, List, Close, Delete, Title, Fork},
        {method}});
}

Task<> Link::requireModel(Stop stop) const
{
    auto &providers = m_ctx.get<Providers>();
    try {
        const auto model = m_model ? m_model : providers.defaultModel();
        if (!model)
            throw Error("%1 %2", Tr::tr("Graft has no model to use yet."), keyAdvice());
        if (api::acpInstanceOf(*model))
            co_return;
        // It then says which key is missing. Reading one that is there might wake the keychain.
        if (const Provider provider = providers.find(model->provider); provider.key == api::KeySource::None)
            co_await providers.keyOf(provider, stop);
    } catch (const Error &error) {
        throw RpcError(authRequired, error);
    }
}

Task<Json> Link::list(Json params) const
{
    const auto query = paramsAs<ListParams>(params);
    bool isNumber = false;
    const size_t offset = qs(query.cursor).toUInt(&isNumber);
    if (!isNumber)
        throw invalidParams(Tr::tr("This is not a cursor that Graft gave."));
    std::optional<std::string> cwd;
    if (query.cwd)
        cwd = co_await offThread([&] { return resolvePath(*query.cwd).string(); });
    std::vector<api::SessionInfo> sessions = co_await m_ctx.get<Sessions>().list();
    std::erase_if(sessions, [&](const api::SessionInfo &info) {
        return info.archived || info.parent || cwd.value_or(info.cwd) != info.cwd;
    });
    Json page{{"sessions", Json::array()}};
    for (size_t index = offset; index < std::min(sessions.size(), offset + pageSessions); ++index) {
        const api::SessionInfo &info = sessions[index];
        const QString time =
            QDateTime::fromMSecsSinceEpoch(info.updatedAt).toUTC().toString(Qt::ISODateWithMs);
        page["sessions"].push_back(toJson(ListedSession{info.id, info.cwd, info.title, time.toStdString()}));
    }
    if (offset + pageSessions < sessions.size())
        page["nextCursor"] = std::to_string(offset + pageSessions);
    co_return page;
}

Task<Json> Link::create(SessionRequest request, Stop stop)
{
    const api::SessionInfo info{.id = api::newId(), .cwd = co_await workspaceAt(request.cwd)};
    co_await requireModel(stop);
    request.sessionId.reset();
    co_return co_await open(info, request, stop);
}

Task<Json> Link::reopen(SessionRequest request, bool forks, Stop stop)
{
    const Turnstile::Pass pass = co_await m_turnstile.enter(request.sessionId.value_or(""), stop);
    api::SessionInfo info = co_await stored(request.sessionId.value_or(""));
    if (info.parent)
        throw invalidParams(Tr::tr("This session is a sub-agent's. Open the one that started it."));
    if (co_await workspaceAt(request.cwd) != info.cwd)
        throw invalidParams(Tr::tr("This session belongs to the folder %1."), info.cwd);
    if (forks)
        info = co_await m_editor.host.call<api::ForkSession>({info.id}, stop);
    co_await close(info.id, false);
    co_return co_await open(info, request, stop);
}

// It is a new session if the request names none.
Task<Json> Link::open(api::SessionInfo info, SessionRequest request, Stop stop)
{
    const api::Permissions usual = m_ctx.get<SandboxPolicy>().defaultPermissions();
    Choices choices(m_ctx.get<Providers>(), co_await presetsOf(&m_editor.host, stop), usual);
    std::vector<api::SessionSetting> settings;
    if (!request.sessionId) {
        if (const auto starting = co_await startingPermission(&m_editor.host, stop);
            starting.preset != usual.preset())
            settings.push_back(api::SessionSetting::of(starting));
        if (m_model)
            settings.push_back(api::SessionSetting::of(*m_model));
    }

    const Context scope = m_ctx.openScope("ACP session " + info.id);
    const auto session = std::make_shared<ServedSession>(scope, m_editor, info, std::move(choices));
    std::exception_ptr failure;
    try {
        co_await startServers(scope, info.id, info.cwd, request.mcpServers, stop);
        co_await session->offerAgents(stop);
        if (request.sessionId)
            co_await session->resume(request.replays, stop);
        else
            session->begin(settings);
    } catch (...) {
        failure = std::current_exception();
    }
    m_sessions[info.id] = session;
    if (failure) {
        co_await close(info.id, false);
        std::rethrow_exception(failure);
    }
    OpenedSession opened = session->describe();
    if (request.sessionId != info.id)
        opened.sessionId = info.id;
    session->greet();
    co_return encode(opened, m_editor.version());
}

Task<api::SessionInfo> Link::stored(std::string id) const
{
    const auto info = co_await m_ctx.get<SessionStore>().find(id);
    if (!info)
        throw noSession(id);
    co_return *info;
}

Task<> Link::close(std::string id, bool stopsWork)
{
    const auto entry = m_sessions.extract(id);
    if (!entry)
        co_return;
    if (stopsWork)
        co_await entry.mapped()->stopWork();
    co_await entry.mapped()->unload();
}

} // namespace graft::acp
