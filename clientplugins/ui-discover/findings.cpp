#include "findings.h"

#include "client/installing.h"
#include "remote/connection.h"

namespace graft::discover {

Findings::Findings(Context ctx)
    : m_ctx(std::move(ctx))
{}

void Findings::refresh()
{
    m_ctx.spawn("discovering", std::bind_front(&Findings::load, this));
}

std::string Findings::failureOf(const std::string &id) const
{
    return m_failures.contains(id) ? m_failures.at(id) : "";
}

bool Findings::isChosen(const api::Finding &finding) const
{
    const auto choice = m_choices.find(finding.id);
    return finding.state == api::Finding::State::New
           && (choice == m_choices.end() ? finding.isSuggested() : choice->second);
}

void Findings::choose(const std::string &id, bool isChosen)
{
    m_choices[id] = isChosen;
    Q_EMIT progressed();
}

std::vector<api::Finding> Findings::chosen() const
{
    std::vector<api::Finding> all;
    for (const api::FoundHome &home : m_homes.value_or(std::vector<api::FoundHome>()))
        std::ranges::copy_if(home.findings, std::back_inserter(all),
                             std::bind_front(&Findings::isChosen, this));
    return all;
}

void Findings::importChosen()
{
    if (m_current.empty())
        m_ctx.spawn("importing", std::bind_front(&Findings::importAll, this));
}

void Findings::cancel()
{
    m_importing.request_stop();
}

Task<> Findings::load(Stop stop)
{
    try {
        m_homes = co_await m_ctx.get<Connection>().call<api::Discover>({}, stop);
        m_problem.clear();
    } catch (const Error &error) {
        m_problem = error.what();
    }
    Q_EMIT changed();
}

Task<> Findings::importAll(Stop stop)
{
    m_importing = {};
    const LinkedStop either(stop, m_importing.get_token());
    m_failures.clear();
    // What needs no review goes first, so that it does not wait for the user.
    std::vector<api::Finding> wanted = chosen();
    std::ranges::sort(wanted, {}, &api::Finding::source);
    for (const api::Finding &finding : wanted) {
        m_current = finding.name;
        Q_EMIT progressed();
        try {
            if (finding.source.empty())
                co_await m_ctx.get<Connection>().call<api::ImportFinding>({finding.id}, either.stop());
            else
                co_await m_ctx.parallel<InstallWithReview>(finding.source, either.stop());
        } catch (const Error &error) {
            m_failures[finding.id] = error.what();
        } catch (const Cancelled &) {
            break;
        }
    }
    co_await load(stop);
    m_current.clear();
    Q_EMIT progressed();
}

} // namespace graft::discover
