#pragma once

#include "api/discover.h"
#include "kernel/context.h"

#include <QObject>

namespace graft::discover {

/// What the host has found of other agents, and the user's choice among it.
class Findings : public QObject
{
    Q_OBJECT

public:
    explicit Findings(Context ctx);

    void refresh();
    /// Nothing until the host has answered.
    const std::optional<std::vector<api::FoundHome>> &homes() const { return m_homes; }
    /// Why the host could not look; empty if it could.
    const std::string &problem() const { return m_problem; }
    /// Why the last import of this finding failed; empty if it did not.
    std::string failureOf(const std::string &id) const;

    bool isChosen(const api::Finding &finding) const;
    void choose(const std::string &id, bool isChosen);
    std::vector<api::Finding> chosen() const;

    void importChosen();
    void cancel();
    /// The name of what is being imported; empty while nothing is.
    const std::string &current() const { return m_current; }

Q_SIGNALS:
    void changed();
    /// Only the choice, or `current`.
    void progressed();

private:
    Task<> load(Stop stop);
    Task<> importAll(Stop stop);

    Context m_ctx;
    std::optional<std::vector<api::FoundHome>> m_homes;
    std::string m_problem;
    std::map<std::string, bool> m_choices;
    std::map<std::string, std::string> m_failures;
    std::string m_current;
    std::stop_source m_importing;
};

} // namespace graft::discover
