#include "registry.h"

#include "api/schema.h"
#include "host/download.h"
#include "kernel/savefile.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QSysInfo>

namespace graft {

// As the Registry has them.
struct PublishedTarget
{
    std::string package;
    std::string archive;
    std::string sha256;
    std::string cmd;
    std::vector<std::string> args;
    Environment env;
};

struct PublishedAgent
{
    struct Distributions
    {
        std::map<std::string, Json> binary;
        std::optional<PublishedTarget> npx;
        std::optional<PublishedTarget> uvx;
    };

    std::string id;
    std::string name;
    std::string version;
    std::string description;
    std::vector<std::string> authors;
    Distributions distribution;
};

namespace {

constexpr size_t maxRegistryBytes = 2 << 20;
constexpr int64_t freshSeconds = 3600;

QRegularExpressionMatch requireForm(const QString &form, const std::string &text)
{
    const auto match = QRegularExpression(QRegularExpression::anchoredPattern(form)).match(qs(text));
    if (!match.hasMatch())
        throw Error(Tr::tr("\"%1\" has the wrong form"), text);
    return match;
}

// With no version, a tag or a range, a package could run something else tomorrow.
std::string pinned(const std::string &package, const std::string &version, const std::string &separator)
{
    static const QRegularExpression exact(R"(\A(@|==)(\d+(\.\d+){2}[\w.+-]*)\z)");
    const auto parts =
        requireForm(R"(((?:@\w[\w.-]*/)?\w[\w.-]*(?:\[[\w,.-]+\])?)([@=<>~][^:/]*)?)", package);
    const auto stated = exact.match(parts.captured(2));
    return fill("%1%2%3", parts.captured(1), separator, stated.hasMatch() ? stated.captured(2) : qs(version));
}

std::string hostPlatform()
{
    const QString processor = QSysInfo::currentCpuArchitecture();
    return fill("%1-%2", QSysInfo::kernelType(), processor == "arm64" ? "aarch64" : processor);
}

api::AcpListing listingOf(const Json &entry, const QStringList &searchPath)
{
    const auto agent = fromJson<PublishedAgent>(entry);
    requireForm("[a-z][a-z0-9-]{0,80}", agent.id);
    requireForm(R"(\d+\.\d+\.\d+[\w.+-]{0,60})", agent.version);
    api::AcpListing listing{agent.name.empty() ? agent.id : agent.name, agent.version, agent.description,
                            agent.authors, schema::wordOf(entry, "license_url")};

    const auto &[binary, npx, uvx] = agent.distribution;
    if (const auto found = binary.find(hostPlatform()); found != binary.end()) {
        const auto target = fromJson<PublishedTarget>(found->second);
        listing.distributions.push_back({{agent.id, agent.version, "binary"},
                                         target.cmd,
                                         target.args,
                                         target.env,
                                         target.archive,
                                         qs(target.sha256).toLower().toStdString()});
    }
    const auto addRunner = [&](const std::string &runner, std::vector<std::string> args,
                               const PublishedTarget &target, const QString &advice) {
        args.insert(args.end(), target.args.begin(), target.args.end());
        listing.distributions.push_back({{agent.id, agent.version, runner}, runner, args, target.env});
        if (QStandardPaths::findExecutable(qs(runner), searchPath).isEmpty())
            listing.distributions.back().missing = fill(advice);
    };
    if (npx)
        addRunner("npx", {"--yes", pinned(npx->package, agent.version, "@")}, *npx,
                  Tr::tr("This needs npx, which is not installed. Install Node.js with npm first."));
    if (uvx)
        addRunner("uvx", {pinned(uvx->package, agent.version, "==")}, *uvx,
                  Tr::tr("This needs uvx, which is not installed. Install uv, the Python tool, first."));
    std::ranges::sort(listing.distributions, {}, [](const api::AcpDistribution &one) {
        return std::tuple(!one.missing.empty(), one.origin.distribution == "binary" && one.sha256.empty(),
                          one.origin.distribution);
    });
    return listing;
}

std::vector<api::AcpListing> listingsOf(const Json &entries, const QStringList &searchPath)
{
    std::vector<api::AcpListing> listings;
    for (const Json &entry : entries) {
        try {
            listings.push_back(listingOf(entry, searchPath));
        } catch (const Error &error) {
            logWarning(fill(Tr::tr("The ACP Registry's entry %1 is left out: %2"),
                            schema::wordOf(entry, "id"), error.what()));
        }
    }
    std::ranges::sort(listings, {}, [](const api::AcpListing &one) { return qs(one.name).toLower(); });
    return listings;
}

} // namespace

AgentRegistry::AgentRegistry(std::string url, Path cache, Http &http, Subprocess &subprocess)
    : m_url(std::move(url))
    , m_cache(std::move(cache))
    , m_http(http)
    , m_subprocess(subprocess)
{}

Task<Json> AgentRegistry::fetch(Stop stop) const
{
    const HttpResponsePtr response = co_await requestFollowing(&m_http, m_url, stop);
    const std::string text = co_await response->readUpTo(maxRegistryBytes + 1, stop);
    if (text.size() > maxRegistryBytes)
        throw Error(Tr::tr("%1 is larger than the limit of %2 bytes"), m_url, maxRegistryBytes);
    co_return co_await offThread([&] {
        Json agents = valueAt(parseJson(text), {"agents"});
        if (!agents.is_array())
            throw Error(Tr::tr("%1 is not a list of agents"), m_url);
        create_directories(m_cache.parent_path());
        saveFile(
            m_cache,
            dumpJson({{"url", m_url}, {"time", QDateTime::currentSecsSinceEpoch()}, {"agents", agents}}));
        return agents;
    });
}

Task<api::AcpRegistry> AgentRegistry::read(bool isAfresh, Stop stop) const
{
    const Json copy = co_await offThread([&] { return JsonFile(m_cache).value(); });
    Json agents = valueAt(copy, {"url"}) == m_url ? valueAt(copy, {"agents"}) : Json();
    const Json &time = valueAt(copy, {"time"});
    const int64_t now = QDateTime::currentSecsSinceEpoch();
    api::AcpRegistry registry;
    if (isAfresh || agents.is_null() || time < now - freshSeconds || time > now) {
        try {
            agents = co_await fetch(stop);
        } catch (const Error &error) {
            if (agents.is_null())
                throw;
            registry.problem = error.what();
        }
    }
    Environment environment = co_await m_subprocess.environment("/", stop);
    registry.agents =
        co_await offThread([&] { return listingsOf(agents, qs(environment["PATH"]).split(':')); });
    co_return registry;
}

} // namespace graft
