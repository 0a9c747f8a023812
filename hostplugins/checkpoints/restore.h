#pragma once

#include "host/checkpoints.h"
#include "survey.h"

namespace graft::checkpoints {

/// What it takes to undo a change: from what is there now to what was there before.
struct Reversal
{
    std::string version() const { return fill("%1:%2", change.before.mode, change.before.content); }

    std::string path;
    Change change;
    api::Caveat caveat = api::Caveat::None;
};

/// Copies each file as it is now. Sorted by path, and without those that are already as they were.
std::vector<Reversal> planReversals(Ledger &ledger, const Coverage &coverage, const std::string &sessionId,
                                    const ChangeSelection &selection);

RestoreResult restoreFiles(Ledger &ledger, const Coverage &coverage, const std::string &sessionId,
                           const RestoreOrder &order);

} // namespace graft::checkpoints
