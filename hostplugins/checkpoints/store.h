#pragma once

#include "coverage.h"
#include "host/turnstile.h"
#include "shelf.h"

#include <QThreadPool>

namespace graft::checkpoints {

/// The ledgers of all workspaces, a file each.
class Store
{
public:
    /// The sole use of one ledger, among all processes, for as long as this lives.
    struct Hold
    {
        /// Runs the job on another thread.
        Task<> run(std::function<void(Ledger &)> job, Shelf::OnDamage onDamage = Shelf::OnDamage::Fail) const
        {
            return offThread([this, job = std::move(job), onDamage] { shelf->use(job, onDamage); }, pool);
        }
        Lister &lister() const { return shelf->lister; }
        /// What the writer of an open record keeps, so that its death shows. Empty if someone has it.
        Descriptor lockRecord(int64_t id) const;
        bool isAbandoned(const Record &record) const { return record.isOpen && lockRecord(record.id); }

        Shelf *shelf = nullptr;
        QThreadPool *pool = nullptr;
        Turnstile::Pass pass;
        Descriptor lock;
    };

    Store(Path folder, Config config);

    bool has(const Path &workspace) const;
    Task<Hold> hold(const Path &workspace, Stop stop) { return holdFile(fileOf(workspace), std::move(stop)); }
    /// Keeps this workspace, and then all together, within their limits.
    Task<> trim(Path workspace);
    /// Nothing may be held.
    Task<> close();

private:
    Path fileOf(const Path &workspace) const;
    Task<Hold> holdFile(Path file, Stop stop);

    Path m_folder;
    Config m_config;
    std::map<Path, Shelf> m_shelves;
    Turnstile m_turnstile;
    /// Of its own, so that a first look at a large tree does not keep the tools waiting for a thread.
    QThreadPool m_pool;
};

/// Closes the records whose writers died, after crediting them with whatever has changed since.
void closeAbandoned(const Store::Hold &hold, Ledger &ledger, const Coverage &coverage, const Stop &stop);

} // namespace graft::checkpoints
