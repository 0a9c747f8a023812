#pragma once

#include "listing.h"

namespace graft::checkpoints {

/// The place of one workspace's ledger. Whoever uses it holds the workspace's lock. Everything blocks.
class Shelf
{
public:
    enum class OnDamage { Fail, Repeat };

    explicit Shelf(Path ledgerFile)
        : file(std::move(ledgerFile))
    {}

    /// If the ledger proves to be damaged, it is set aside for an empty one.
    void use(const std::function<void(Ledger &)> &job, OnDamage onDamage);
    /// A sentence, if changes of the session from `firstSeq` on may have gone with a damaged ledger.
    std::optional<std::string> lossOf(const api::SessionInfo &session, int64_t firstSeq);

    const Path file;
    Lister lister;

private:
    Ledger &ledger();
    Path keptFile() const;
    void setAside();

    std::optional<Ledger> m_ledger;
};

/// Deletes the ledgers that were set aside before `since`.
void dropDamagedLedgers(const Path &folder, int64_t since);

} // namespace graft::checkpoints
