#include "remote/greeting.h"

#include <QScopeGuard>

namespace graft {
namespace {

Task<Json> greetAndCall(Peer *host, std::string method, Json params, LinkedStop *link)
{
    const auto hangUp = qScopeGuard([link] { link->cancel(); });
    co_await greetHost(host, link->stop());
    if (method.empty())
        co_return Json();
    co_return co_await host->request(std::move(method), std::move(params), link->stop());
}

} // namespace

Task<Greeting> greetHost(Peer *host, Stop stop)
{
    const Greeting own{remoteVersion, QCoreApplication::applicationPid()};
    co_return fromJson<Greeting>(co_await host->request(std::string(Hello::method), toJson(own), stop));
}

Task<Json> callOnce(Descriptor socket, std::string method, Json params, Stop stop)
{
    Peer host(std::move(socket), Descriptor(), {});
    LinkedStop link(stop);
    Task<Json> answer = greetAndCall(&host, std::move(method), std::move(params), &link);
    std::vector<Task<>> serving;
    serving.push_back(host.run(link.stop()));
    co_await allSettled(std::move(serving));
    co_return co_await answer;
}

} // namespace graft
