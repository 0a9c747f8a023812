#include "lists.h"

#include "exchange.h"
#include "mcp/protocol.h"

#include <set>

namespace graft::mcp {
namespace {

constexpr size_t maxPages = 1000;
constexpr size_t maxItems = 20'000;
constexpr double usualLifeMs = 30'000;

} // namespace

Lists::Lists(ConnectionPtr connection, std::function<void(const std::string &)> onChange)
    : m_connection(std::move(connection))
    , m_onChange(std::move(onChange))
{}

Task<> Lists::run(Stop stop)
{
    std::vector<Task<>> jobs;
    jobs.push_back(listen(stop));
    for (const char *method : {toolList, promptList, resourceList, templateList})
        jobs.push_back(keepFresh(method, stop));
    co_await allSettled(std::move(jobs));
}

void Lists::noteNotification(const std::string &method, const Json &params)
{
    for (auto &[listMethod, list] : m_lists) {
        if (method == "notifications/subscriptions/acknowledged")
            list.isFollowed = at(params, {"notifications", list.capability + "ListChanged"}) == true;
        if (method == fill("notifications/%1/list_changed", list.capability))
            markStale(listMethod);
    }
}

void Lists::markStale(const std::string &method)
{
    m_lists.at(method).isStale = true;
    m_changed.notifyAll();
}

Task<> Lists::untilFresh(std::string method, Stop stop)
{
    const List &list = m_lists.at(method);
    // A server may announce changes without end, so this waits for two fetches at most.
    for (const int64_t enough = list.fetches + 2;
         (list.isStale || list.isFetching) && list.fetches < enough;) {
        if (m_hasEnded)
            throw Error(Tr::tr("the connection was lost"));
        co_await m_changed.wait(stop);
    }
    if (list.failure)
        std::rethrow_exception(list.failure);
}

Task<std::vector<Json>> Lists::get(std::string method, Stop stop)
{
    const auto self = shared_from_this();
    const auto found = m_lists.find(method);
    if (found == m_lists.end())
        throw Error("%1 is not a list", method);
    const List &list = found->second;
    const bool isAnnounced = list.isFollowed && at(capability(list.capability), {"listChanged"}) == true;
    if (!list.isFetching && (list.failure || (!isAnnounced && list.expiry.hasExpired())))
        markStale(method);
    co_await untilFresh(method, std::move(stop));
    co_return auto(list.items);
}

Task<> Lists::keepFresh(std::string method, Stop stop)
{
    const auto end = qScopeGuard([this] {
        m_hasEnded = true;
        m_changed.notifyAll();
    });
    for (List &list = m_lists.at(method);;) {
        while (!std::exchange(list.isStale, false))
            co_await m_changed.wait(stop);
        list.isFetching = true;
        list.failure = {};
        try {
            if (co_await fetch(method, stop))
                m_onChange(method);
        } catch (const Error &error) {
            list.failure = std::current_exception();
            m_connection->around().log->writeLine(fill("%1: %2", method, error.what()));
        }
        list.isFetching = false;
        ++list.fetches;
        m_changed.notifyAll();
        if (list.isStale)
            co_await sleep(Milliseconds(50), stop);
    }
}

Task<bool> Lists::fetch(std::string method, Stop stop)
{
    List &list = m_lists.at(method);
    const Json offer = capability(list.capability);
    std::vector<Json> items;
    double lifeMs = usualLifeMs;
    std::set<Json> cursors;
    for (Json params = Json::object(); !offer.is_null();) {
        Json page;
        try {
            Exchange exchange(m_connection, {}, stop);
            page = co_await exchange.run(method, params);
        } catch (const RpcError &error) {
            // Many servers with resources have no method for templates.
            if (error.code != RpcError::MethodNotFound || !cursors.empty())
                throw;
        }
        for (Json &item : page[list.key]) {
            if (item.is_object() && items.size() < maxItems)
                items.push_back(std::move(item));
        }
        if (page["ttlMs"].is_number())
            lifeMs = std::clamp(page["ttlMs"].get<double>(), 0.0, cursors.empty() ? 1e9 : lifeMs);
        params["cursor"] = page["nextCursor"];
        if (!params["cursor"].is_string() || !cursors.insert(params["cursor"]).second)
            break;
        if (cursors.size() == maxPages || items.size() == maxItems) {
            m_connection->around().log->writeLine(
                fill(Tr::tr("%1 is cut after %2 items."), method, items.size()));
            break;
        }
    }
    list.expiry = QDeadlineTimer(qint64(lifeMs));
    const bool isNew = items != list.items;
    list.items = std::move(items);
    co_return isNew;
}

// A server without a handshake tells of changes only while it is asked to.
Task<> Lists::listen(Stop stop)
{
    Json wanted;
    for (const std::string name : {"tools", "prompts", "resources"}) {
        if (at(capability(name), {"listChanged"}) == true)
            wanted[name + "ListChanged"] = true;
    }
    if (wanted.empty() || !m_connection->isModern())
        co_return;
    for (Milliseconds pause(500);; pause = std::min(pause * 2, Milliseconds(60'000))) {
        const QDeadlineTimer steady(60'000);
        try {
            co_await m_connection->send("subscriptions/listen", {{"notifications", wanted}}, stop);
        } catch (const RpcError &error) {
            for (auto &[method, list] : m_lists)
                list.isFollowed = false;
            co_return m_connection->around().log->writeLine(fill("subscriptions/listen: %1", error.what()));
        } catch (const Error &error) {
            m_connection->around().log->writeLine(fill("subscriptions/listen: %1", error.what()));
        }
        if (steady.hasExpired())
            pause = Milliseconds(500);
        co_await sleep(pause, stop);
        for (const auto &[method, list] : m_lists)
            markStale(method);
    }
}

const Json &Lists::capability(const std::string &name) const
{
    return at(m_connection->introduction().capabilities, {name});
}

} // namespace graft::mcp
