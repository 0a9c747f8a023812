#include "host/diff.h"

#include "host/textfile.h"

#include <QDeadlineTimer>
#include <dtl/dtl.hpp>
#include <unordered_set>

namespace graft {
namespace {

constexpr size_t contextLines = 3;
constexpr size_t maxDiffLineBytes = 2000;
constexpr size_t windowLines = 600;
constexpr int diffMilliseconds = 200;

struct Side
{
    explicit Side(std::string_view text)
    {
        while (!text.empty()) {
            lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
            text.remove_prefix(lines.back().size());
        }
        isKept.resize(lines.size());
    }

    std::vector<std::string_view> window(size_t from) const
    {
        std::vector<std::string_view> part;
        for (size_t at = from; at < candidates.size() && part.size() < windowLines; ++at)
            part.push_back(lines[candidates[at]]);
        return part;
    }

    std::vector<std::string_view> lines;
    std::vector<bool> isKept;
    /// The lines still to be matched.
    std::vector<size_t> candidates;
};

// Keeps the common ends, and leaves out of the search the lines that only one side has.
void findCandidates(Side &old, Side &now)
{
    size_t start = 0;
    size_t oldEnd = old.lines.size();
    size_t newEnd = now.lines.size();
    for (; start < oldEnd && start < newEnd && old.lines[start] == now.lines[start]; ++start)
        old.isKept[start] = now.isKept[start] = true;
    while (oldEnd > start && newEnd > start && old.lines[oldEnd - 1] == now.lines[newEnd - 1])
        old.isKept[--oldEnd] = now.isKept[--newEnd] = true;
    const auto choose = [start](Side &side, size_t end, const Side &other, size_t otherEnd) {
        const std::unordered_set<std::string_view> others(other.lines.begin() + start,
                                                          other.lines.begin() + otherEnd);
        for (size_t at = start; at < end; ++at) {
            if (others.contains(side.lines[at]))
                side.candidates.push_back(at);
        }
    };
    choose(old, oldEnd, now, newEnd);
    choose(now, newEnd, old, oldEnd);
}

// The search is quadratic, so it sees a window at a time, of which the first half counts.
void matchCandidates(Side &old, Side &now)
{
    const QDeadlineTimer deadline(diffMilliseconds);
    size_t left = 0;
    size_t right = 0;
    while (left < old.candidates.size() && right < now.candidates.size() && !deadline.hasExpired()) {
        dtl::Diff<std::string_view> search(old.window(left), now.window(right));
        search.compose();
        const size_t leftEnd = left + windowLines / 2;
        const size_t rightEnd = right + windowLines / 2;
        for (const auto &[line, step] : search.getSes().getSequence()) {
            if (left == leftEnd || right == rightEnd)
                break;
            if (step.type == dtl::SES_COMMON)
                old.isKept[old.candidates[left]] = now.isKept[now.candidates[right]] = true;
            left += step.type != dtl::SES_ADD;
            right += step.type != dtl::SES_DELETE;
        }
    }
}

struct HunkWriter
{
    void add(char mark, std::string_view line)
    {
        line.remove_suffix(line.ends_with("\r\n") ? 2 : line.ends_with('\n') ? 1 : 0);
        diff.truncated |= bytes > maxBytes || (mark != ' ' && line.size() > maxLineBytes);
        if (bytes > maxBytes)
            return;
        diff.hunks.back().lines.push_back(
            mark + std::string(firstBytes(line, mark == ' ' ? maxDiffLineBytes : maxLineBytes)));
        bytes += diff.hunks.back().lines.back().size() + 4;
    }

    size_t maxBytes = 0;
    /// Of a changed line.
    size_t maxLineBytes = 0;
    api::FileDiff diff;
    size_t bytes = 0;
};

api::FileDiff writeDiff(std::string_view before, std::string_view after, HunkWriter writer)
{
    Side old(before);
    Side now(after);
    findCandidates(old, now);
    matchCandidates(old, now);

    api::FileDiff &diff = writer.diff;
    const auto addContext = [&](size_t from, size_t to) {
        for (; from < to; ++from)
            writer.add(' ', old.lines[from]);
    };
    for (size_t left = 0, right = 0;;) {
        const size_t runStart = left;
        for (; left < old.lines.size() && right < now.lines.size() && old.isKept[left] && now.isKept[right];
             ++left)
            ++right;
        const size_t context = std::min(left - runStart, contextLines);
        const bool isEnd = left == old.lines.size() && right == now.lines.size();
        if (!diff.hunks.empty() && !isEnd && left - runStart <= 2 * contextLines) {
            addContext(runStart, left);
        } else {
            if (!diff.hunks.empty())
                addContext(runStart, runStart + context);
            if (isEnd)
                return diff;
            if (writer.bytes <= writer.maxBytes)
                diff.hunks.push_back({int(left - context + 1), int(right - context + 1)});
            addContext(left - context, left);
        }
        for (; left < old.lines.size() && !old.isKept[left]; ++diff.removed)
            writer.add('-', old.lines[left++]);
        for (; right < now.lines.size() && !now.isKept[right]; ++diff.added)
            writer.add('+', now.lines[right++]);
    }
}

} // namespace

api::FileDiff diffOf(std::string_view before, std::string_view after, size_t maxBytes)
{
    return writeDiff(before, after, {maxBytes, maxDiffLineBytes});
}

api::FileDiff wholeDiffOf(std::string_view before, std::string_view after)
{
    return writeDiff(before, after, {maxViewedDiffBytes, maxViewedDiffBytes});
}

std::optional<api::FileDiff> diffOfFiles(std::string_view before, std::string_view after, size_t maxBytes)
{
    const auto old = TextFile::decode(before);
    const auto now = TextFile::decode(after);
    return old && now ? std::optional(diffOf(old->text, now->text, maxBytes)) : std::nullopt;
}

} // namespace graft
