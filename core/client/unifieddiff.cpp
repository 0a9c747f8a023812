#include "client/unifieddiff.h"

#include <charconv>
#include <ranges>

namespace graft {

std::vector<api::DiffHunk> hunksOf(const std::string &diff)
{
    std::vector<api::DiffHunk> hunks;
    for (const auto part :
         std::views::split(std::string_view(diff).substr(0, diff.size() - diff.ends_with('\n')), '\n')) {
        std::string line(part.begin(), part.end());
        if (line.ends_with('\r'))
            line.pop_back();
        if (line.starts_with("@@ -")) {
            api::DiffHunk &hunk = hunks.emplace_back();
            const char *const end = line.data() + line.size();
            std::from_chars(line.data() + line.find('-') + 1, end, hunk.oldStart);
            std::from_chars(line.data() + (line.find('+') + 1), end, hunk.newStart);
        } else if (!hunks.empty()) {
            hunks.back().lines.push_back(std::move(line));
        }
    }
    return hunks;
}

} // namespace graft
