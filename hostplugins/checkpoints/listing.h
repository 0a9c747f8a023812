#pragma once

#include "ledger.h"

// Changes as clients see them. These block.
namespace graft::checkpoints {

/// Folders come and go with their files, unlisted.
bool isListed(const Change &change);

/// Remembers the counts of lines that it has made.
class Lister
{
public:
    /// Counts the file, and lists it if there is room. Null if it is not listed.
    api::ChangedFile *add(api::ChangedFiles &files, Ledger &ledger, const std::string &path,
                          const Change &change);

private:
    std::map<std::pair<int64_t, int64_t>, std::pair<int, int>> m_counts;
};

api::ChangeDetail detailOf(Ledger &ledger, const std::string &path, const Change &change);

/// A sentence for each kind of gap that the records have.
std::vector<std::string> gapsOf(const std::vector<Record> &records);

} // namespace graft::checkpoints
