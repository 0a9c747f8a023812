#include "formats.h"

#include <charconv>

namespace graft::git {
namespace {

std::string_view afterWords(std::string_view text, int count, char separator = ' ')
{
    for (; count > 0; --count)
        text.remove_prefix(std::min(text.find(separator), text.size() - 1) + 1);
    return text;
}

// Zero if there is none.
int leadingNumber(std::string_view text)
{
    int number = 0;
    text.remove_prefix(text.starts_with('+') || text.starts_with('-'));
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

// Of a range such as "-12,7 …".
int lengthOf(std::string_view range)
{
    range = range.substr(0, range.find(' '));
    return range.contains(',') ? leadingNumber(afterWords(range, 1, ',')) : 1;
}

void readHeader(api::GitStatus &status, std::string_view line)
{
    const std::string_view value = afterWords(line, 2);
    if (line.starts_with("# branch.oid ") && value != "(initial)") {
        status.head.commit = value;
    } else if (line.starts_with("# branch.head ") && value != "(detached)") {
        status.head.branch = value;
    } else if (line.starts_with("# branch.upstream ")) {
        status.upstream = value;
    } else if (line.starts_with("# branch.ab ")) {
        status.ahead = leadingNumber(value);
        status.behind = leadingNumber(afterWords(value, 1));
    }
}

} // namespace

std::vector<std::string_view> recordsIn(std::string_view output, char separator)
{
    std::vector<std::string_view> records;
    for (size_t end = 0; (end = output.find(separator)) != std::string_view::npos;
         output.remove_prefix(end + 1))
        records.push_back(output.substr(0, end));
    return records;
}

std::vector<Entry> parseStatus(std::string_view output, api::GitStatus &status)
{
    std::vector<Entry> entries;
    for (const std::string_view line : recordsIn(output, '\0')) {
        if (line.starts_with('#'))
            readHeader(status, line);
        else if (line.starts_with("? "))
            entries.push_back({std::string(line.substr(2)), '?'});
        else if (line.starts_with("1 ") && line.size() > 3 && line[3] != '.')
            entries.push_back({std::string(afterWords(line, 8)), line[3]});
    }
    return entries;
}

std::vector<Entry> parseRaw(std::string_view output)
{
    std::vector<Entry> entries;
    const auto records = recordsIn(output, '\0');
    for (size_t at = 0; at + 1 < records.size() && records[at].size() > 1; at += 2) {
        const std::string_view line = records[at].substr(1);
        const std::string_view object = afterWords(line, 2);
        entries.push_back(
            {std::string(records[at + 1]), line.back(),
             fill("%1 %2", line.substr(0, line.find(' ')), object.substr(0, object.find(' ')))});
    }
    return entries;
}

void addCounts(api::ChangedFiles &files, std::string_view output)
{
    std::map<std::string_view, std::string_view> lines;
    for (const std::string_view line : recordsIn(output, '\0'))
        lines[afterWords(line, 2, '\t')] = line;
    for (api::ChangedFile &file : files.listed) {
        if (const auto line = lines.find(api::pathOf(file.key)); line != lines.end()) {
            file.added = leadingNumber(line->second);
            file.removed = leadingNumber(afterWords(line->second, 1, '\t'));
        }
    }
}

std::vector<std::string> hunkPatchesOf(std::string_view patch, bool isStaged)
{
    std::vector<std::string> patches;
    std::string header;
    for (const std::string_view line : recordsIn(patch, '\n')) {
        if (line.starts_with("new file ") || line.starts_with("deleted file "))
            return {};
        if (line.starts_with("@@ ")) {
            // Git looks for the lines from the place that they would have after all the hunks before, and
            // could find others like them there.
            const int start = leadingNumber(afterWords(line, isStaged ? 2 : 1));
            patches.push_back(fill("%1@@ -%2,%3 +%2,%4 @@\n", header, start, lengthOf(afterWords(line, 1)),
                                   lengthOf(afterWords(line, 2))));
        } else if (!patches.empty()) {
            patches.back().append(line) += '\n';
        } else if (line.starts_with("diff ") || line.starts_with("--- ") || line.starts_with("+++ ")) {
            header.append(line) += '\n';
        }
    }
    return patches;
}

api::ChangeDetail parsePatch(std::string_view output)
{
    api::ChangeDetail detail;
    api::FileDiff &diff = detail.diff;
    bool isInHunk = false;
    for (std::string_view line : recordsIn(output, '\n')) {
        if (line.starts_with("@@ ")) {
            diff.hunks.push_back({leadingNumber(afterWords(line, 1)), leadingNumber(afterWords(line, 2))});
            isInHunk = true;
        } else if (line.starts_with("diff ")) {
            isInHunk = false;
        } else if (isInHunk && !line.starts_with('\\')) {
            line.remove_suffix(line.ends_with('\r'));
            diff.hunks.back().lines.emplace_back(line.empty() ? " " : line);
            diff.added += line.starts_with('+');
            diff.removed += line.starts_with('-');
        } else if (line.starts_with("Binary files ")) {
            detail.notes.push_back(fill(Tr::tr("This is a binary file.")));
        } else if (line.starts_with("new mode ")) {
            detail.notes.push_back(fill(Tr::tr("Its mode changed to %1."), lastBytes(line, 3)));
        }
    }
    return detail;
}

} // namespace graft::git
