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

void readHeader(api::GitStatus &status, std::string_view line)
{
    const std::string_view value = afterWords(line, 2);
    if (line.starts_with("# branch.oid ") && value != "(initial)") {
        status.commit = value;
    } else if (line.starts_with("# branch.head ") && value != "(detached)") {
        status.branch = value;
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

api::GitStatus parseStatus(std::string_view output, std::string_view prefix)
{
    using enum api::ChangeKind;
    api::GitStatus status{.isRepository = true};
    for (const std::string_view line : recordsIn(output, '\0')) {
        if (line.starts_with('#')) {
            readHeader(status, line);
        } else if (line.size() > 2 && size_t(++status.files.count) <= api::maxListedChanges) {
            const bool isUntracked = line[0] == '?';
            const std::string_view whole = afterWords(line, isUntracked ? 1 : line[0] == 'u' ? 10 : 8);
            const std::string path(whole.substr(whole.starts_with(prefix) ? prefix.size() : 0));
            const std::string_view marks = isUntracked ? "A" : line.substr(2, 2);
            status.files.listed.push_back({api::keyOf(path), path,
                                           marks.contains('D')   ? Deleted
                                           : marks.contains('A') ? Created
                                                                 : Modified});
        }
    }
    return status;
}

void addCounts(api::ChangedFiles &files, std::string_view output)
{
    std::map<std::string_view, std::string_view> lines;
    for (const std::string_view line : recordsIn(output, '\0'))
        lines[afterWords(line, 2, '\t')] = line;
    for (api::ChangedFile &file : files.listed) {
        if (const auto line = lines.find(file.path); line != lines.end()) {
            file.added = leadingNumber(line->second);
            file.removed = leadingNumber(afterWords(line->second, 1, '\t'));
        }
    }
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
