#include "restore.h"

#include "listing.h"

#include <QDateTime>
#include <sys/stat.h>

#include <ranges>

namespace graft::checkpoints {
namespace {

api::Caveat caveatFor(const Change &change, const State &now)
{
    if (!change.before.isCovered() || !now.isCovered())
        return api::Caveat::Uncovered;
    if (now != change.after)
        return api::Caveat::ChangedSince;
    return change.isDoubtful ? api::Caveat::Doubtful : api::Caveat::None;
}

// Empty if it may be restored.
QString objectionTo(const Reversal &reversal, const RestoreOrder &order)
{
    if (reversal.caveat == api::Caveat::Uncovered)
        return Tr::tr("%1 was left as it is, because there is no copy of it.");
    const auto allowed = order.overwrite.find(api::keyOf(reversal.path));
    if (reversal.caveat == api::Caveat::None
        || (allowed != order.overwrite.end() && allowed->second == reversal.version()))
        return {};
    return Tr::tr("%1 was left as it is, because it may hold someone else's changes.");
}

class Restorer
{
public:
    Restorer(Ledger &ledger, const Coverage &coverage)
        : m_ledger(ledger)
        , m_coverage(coverage)
    {}

    /// The first pass, from the deepest path up: what stands in the way goes.
    void clear(const Reversal &reversal) const
    {
        const auto &[now, wanted, isDoubtful] = reversal.change;
        if (!goesFirst(reversal))
            return;
        const Path path = m_coverage.absolute(reversal.path);
        check(path, now);
        if (!removeEntry(path, now.mode))
            throw systemError(Tr::tr("it cannot be removed"));
    }

    void place(const Reversal &reversal) const
    {
        const auto &[now, wanted, isDoubtful] = reversal.change;
        const Path path = m_coverage.absolute(reversal.path);
        if (wanted.isFile())
            placeFile(path, wanted.mode, m_ledger.load(wanted),
                      [&] { check(path, goesFirst(reversal) ? State() : now); });
    }

    /// Last, since its mode may not let files be put in it.
    void finishFolder(const Reversal &reversal) const
    {
        if (S_ISDIR(reversal.change.after.mode))
            placeFolder(m_coverage.absolute(reversal.path), reversal.change.after.mode);
    }

private:
    static bool goesFirst(const Reversal &reversal)
    {
        const auto &[now, wanted, isDoubtful] = reversal.change;
        return now.mode && (!wanted.mode || now.isFile() != wanted.isFile());
    }

    void check(const Path &path, const State &expected) const
    {
        const std::string content = m_ledger.load(expected);
        const auto status = lookAt(path);
        if (!status || status->mode != expected.mode
            || (expected.isFile() && contentOf(path, status->mode, content.size()) != content))
            throw Error(Tr::tr("it has just changed"));
    }

    Ledger &m_ledger;
    const Coverage &m_coverage;
};

} // namespace

std::vector<Reversal> planReversals(Ledger &ledger, const Coverage &coverage, const std::string &sessionId,
                                    const ChangeSelection &selection)
{
    const std::string only = api::pathOf(selection.key.value_or(""));
    std::vector<Reversal> plan;
    Survey survey(ledger, coverage);
    ledger.transaction([&] {
        for (const auto &[path, change] : ledger.changesOf(sessionId, selection.range)) {
            if (change.before == change.after || (selection.key && !isWithin(only, path)))
                continue;
            const State unknown{S_IFREG, -1};
            const State now =
                coverage.isOffLimits(path) ? unknown : survey.lookAtPath(path).value_or(unknown);
            if (now != change.before || !now.isCovered())
                plan.push_back({path, {now, change.before}, caveatFor(change, now)});
        }
    });
    return plan;
}

RestoreResult restoreFiles(Ledger &ledger, const Coverage &coverage, const std::string &sessionId,
                           const RestoreOrder &order)
{
    RestoreResult result;
    Record record{.sessionId = sessionId,
                  .checkpoint = {order.seq, QDateTime::currentMSecsSinceEpoch(), true},
                  .seq = order.seq};
    std::vector<Reversal> plan;
    if (order.selection) {
        record.checkpoint.title = api::pathOf(order.selection->key.value_or(""));
        plan = planReversals(ledger, coverage, sessionId, *order.selection);
    }
    std::erase_if(plan, [&](const Reversal &reversal) {
        const QString objection = objectionTo(reversal, order);
        if (!objection.isEmpty() && isListed(reversal.change))
            result.left[reversal.path] = fill(objection, reversal.path);
        return !objection.isEmpty();
    });
    ledger.durably([&] {
        ledger.save(record);
        for (const Reversal &reversal : plan)
            ledger.credit(record.id, reversal.path, reversal.change);
    });

    const Restorer restorer(ledger, coverage);
    std::set<std::string> failed;
    const auto attempt = [&](auto pass, const Reversal &reversal) {
        try {
            if (!failed.contains(reversal.path))
                (restorer.*pass)(reversal);
        } catch (const Error &error) {
            failed.insert(reversal.path);
            if (isListed(reversal.change))
                result.left[reversal.path] =
                    fill(Tr::tr("%1 was not restored: %2."), reversal.path, error.what());
        }
    };
    for (auto &next : std::views::reverse(plan))
        attempt(&Restorer::clear, next);
    for (const Reversal &reversal : plan)
        attempt(&Restorer::place, reversal);
    for (auto &next : std::views::reverse(plan))
        attempt(&Restorer::finishFolder, next);

    // Seen at once, so that another session's running turn is not credited with it.
    Survey survey(ledger, coverage);
    ledger.transaction([&] {
        for (const auto &[path, change, caveat] : plan) {
            if (!failed.contains(path)) {
                survey.claim(path);
                if (isListed(change))
                    result.restored.push_back(path);
            } else if (const auto now = lookAt(coverage.absolute(path));
                       !now || now->mode || !change.before.mode) {
                // One that was cleared and then not replaced keeps its change, which holds its only copy.
                ledger.discredit(record.id, path);
            }
        }
    });
    return result;
}

} // namespace graft::checkpoints
