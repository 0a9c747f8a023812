#include "journal.h"

#include "host/paths.h"
#include "host/secrets.h"

#include <QTime>

namespace graft {
namespace {

constexpr size_t maxLogBytes = 64 << 10;
constexpr size_t maxRefusals = 50;

std::optional<api::Refusal> refusalOfPath(const Attempt &attempt, const Enclosure &enclosure,
                                          const Policy &policy, const Path &graftHome)
{
    const bool writes = attempt.kind == api::Refusal::Kind::Write;
    const Path path = resolvePath(Path("/") / attempt.subject);
    const auto isIn = [&](const Path &folder) { return isWithin(path, folder); };
    const bool isThere = statusOf(path).has_value();
    if (policy.accessTo(path) >= (writes ? Access::Write : Access::Read) || (!writes && !isThere)
        || std::ranges::any_of(std::array<Path, 4>{resolvePath(graftHome), "/proc", "/dev", "/sys"}, isIn))
        return {};

    api::Refusal refusal{attempt.kind, path};
    using enum api::Grants::Workspace;
    if (const auto wanted = writes ? Write : Read;
        wanted > enclosure.grants.workspace && std::ranges::any_of(enclosure.workspaces, isIn))
        refusal.needs.workspace = wanted;
    else if (writes)
        refusal.needs.writePaths = {isThere || attempt.isExplicit ? path : path.parent_path()};
    else
        refusal.needs.readPaths = {path};
    return refusal;
}

} // namespace

void Journal::write(std::string_view output)
{
    if (m_log.append(output).size() > 2 * maxLogBytes)
        m_log = log();
}

void Journal::note(const std::string &line)
{
    const bool isMidLine = !m_log.empty() && !m_log.ends_with('\n');
    write(fill("%1[%2] %3\n", isMidLine ? "\n" : "", QTime::currentTime().toString(), line));
}

std::string Journal::log() const
{
    return std::string(lastBytes(m_log, maxLogBytes));
}

void Journal::add(api::Refusal refusal)
{
    const auto isSame = [&](const api::Refusal &other) {
        return other.kind == refusal.kind && other.subject == refusal.subject;
    };
    if (std::erase_if(m_refusals, isSame) == 0)
        note(describe(refusal));
    if (m_refusals.size() == maxRefusals)
        m_refusals.erase(m_refusals.begin());
    m_refusals.push_back(std::move(refusal));
}

std::vector<api::Refusal> Journal::refusals(const api::Grants &grants) const
{
    std::vector<api::Refusal> open = m_refusals;
    std::erase_if(open, [&](const api::Refusal &refusal) { return grants.with(refusal.needs) == grants; });
    return open;
}

std::optional<api::Refusal> refusalOf(const Attempt &attempt, const Enclosure &enclosure,
                                      const Policy &policy, const Path &graftHome)
{
    using enum api::Refusal::Kind;
    if (attempt.kind == Read || attempt.kind == Write)
        return refusalOfPath(attempt, enclosure, policy, graftHome);
    api::Refusal refusal{attempt.kind,
                         attempt.subject,
                         {.network = attempt.kind == Network, .programs = attempt.kind == Program}};
    if (attempt.kind == Credential) {
        // Libraries look for many variables that nobody has set.
        if (!isNamedLikeSecret(attempt.subject)
            && !(attempt.isExplicit && qEnvironmentVariableIsSet(attempt.subject.c_str())))
            return {};
        refusal.needs.credentials = {attempt.subject};
        refusal.needs.check();
    }
    return enclosure.grants.with(refusal.needs) == enclosure.grants ? std::nullopt : std::optional(refusal);
}

std::string describe(const api::Refusal &refusal)
{
    switch (refusal.kind) {
    case api::Refusal::Kind::Network:
        return fill(Tr::tr("The plugin has no grant to use the network (%1)."), refusal.subject);
    case api::Refusal::Kind::Program:
        return fill(Tr::tr("The plugin has no grant to start programs (%1)."), refusal.subject);
    case api::Refusal::Kind::Read:
        return fill(Tr::tr("The plugin has no grant to read %1."), refusal.subject);
    case api::Refusal::Kind::Write:
        return fill(Tr::tr("The plugin has no grant to write %1."), refusal.subject);
    case api::Refusal::Kind::Credential:
        return fill(Tr::tr("The plugin has no grant for the credential %1."), refusal.subject);
    case api::Refusal::Kind::Service:
        return fill(Tr::tr("The plugin has no grant to use %1."), refusal.subject);
    }
    return {};
}

} // namespace graft
