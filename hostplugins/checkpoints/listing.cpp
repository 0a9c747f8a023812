#include "listing.h"

#include "host/diff.h"

#include <set>
#include <sys/stat.h>

namespace graft::checkpoints {
namespace {

constexpr size_t maxRememberedCounts = 4 * api::maxListedChanges;

QString sentenceFor(Gap gap)
{
    switch (gap) {
    case Gap::None:
        break;
    case Gap::NotAProject:
        return Tr::tr("What commands change is not recorded in a home or system folder. Open a project's "
                      "folder to have it recorded.");
    case Gap::TooManyFiles:
        return Tr::tr("This folder has too many files, so what commands changed is missing. List the large "
                      "folders in a .gitignore.");
    case Gap::Interrupted:
        return Tr::tr("Graft stopped during a turn, so its changes may be incomplete or include later ones.");
    case Gap::Failed:
        return Tr::tr("Some changes could not be recorded.");
    case Gap::Expired:
        return Tr::tr("Older changes were dropped to make room, and cannot be restored.");
    }
    return {};
}

} // namespace

bool isListed(const Change &change)
{
    return change.before.isFile() || change.after.isFile();
}

api::ChangedFile *Lister::add(api::ChangedFiles &files, Ledger &ledger, const std::string &path,
                              const Change &change)
{
    if (!isListed(change) || size_t(++files.count) > api::maxListedChanges)
        return nullptr;
    using enum api::ChangeKind;
    const auto &[before, after, isDoubtful] = change;
    api::ChangedFile &file = files.listed.emplace_back(api::keyOf(path), path);
    file.kind = !before.isFile() ? Created : !after.isFile() ? Deleted : Modified;
    file.caveat = isDoubtful ? api::Caveat::Doubtful : api::Caveat::None;
    if (!before.isCovered() || !after.isCovered()) {
        file.caveat = api::Caveat::Uncovered;
        return &file;
    }
    if (m_counts.size() > maxRememberedCounts)
        m_counts.clear();
    const auto [counts, isNew] = m_counts.try_emplace({before.content, after.content});
    try {
        if (const auto diff = isNew ? diffOfFiles(ledger.load(before), ledger.load(after), 0) : std::nullopt)
            counts->second = {diff->added, diff->removed};
    } catch (const Error &) {
        // One damaged copy must not hide the list. Its diff and its restoring name the damage.
    }
    std::tie(file.added, file.removed) = counts->second;
    return &file;
}

api::ChangeDetail detailOf(Ledger &ledger, const std::string &path, const Change &change)
{
    const auto &[before, after, isDoubtful] = change;
    api::ChangeDetail detail;
    const auto note = [&](const QString &sentence) { detail.notes.push_back(sentence.toStdString()); };
    if (!before.isCovered() || !after.isCovered()) {
        note(Tr::tr("There is no copy of this file, because it is too large, private, unreadable or was "
                    "ignored. It cannot be restored."));
    } else if (auto diff = diffOfFiles(ledger.load(before), ledger.load(after), maxViewedDiffBytes)) {
        detail.diff = std::move(*diff);
    } else {
        note(Tr::tr("This is a binary file."));
    }
    detail.diff.path = path;
    detail.diff.created = !before.isFile();
    if (S_ISLNK(before.mode) || S_ISLNK(after.mode))
        note(Tr::tr("This is or was a symbolic link, whose line is its target."));
    else if (before.isFile() && after.isFile() && before.mode != after.mode)
        note(Tr::tr("Its mode changed from %1 to %2.")
                 .arg(before.mode & 07777, 0, 8)
                 .arg(after.mode & 07777, 0, 8));
    if (isDoubtful)
        note(Tr::tr("You, a background job or another session may have made some of this change."));
    return detail;
}

std::vector<std::string> gapsOf(const std::vector<Record> &records)
{
    std::set<Gap> gaps;
    std::vector<std::string> sentences;
    for (const Record &record : records) {
        if (record.gap != Gap::None && gaps.insert(record.gap).second)
            sentences.push_back(sentenceFor(record.gap).toStdString());
    }
    return sentences;
}

} // namespace graft::checkpoints
