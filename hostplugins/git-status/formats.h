#pragma once

#include "api/git.h"

// What git prints.
namespace graft::git {

/// A file that differs.
struct Entry
{
    /// From the repository's root.
    std::string path;
    /// Git's letter, or '?' if it is untracked.
    char mark = 'M';
    /// Its mode and object on the older side, as `update-index --index-info` takes them.
    std::string before;
};

/// Each ends with the separator; an unfinished last one is left out.
std::vector<std::string_view> recordsIn(std::string_view output, char separator);

/// From `status --porcelain=v2 -z --branch --no-renames`: what differs from the index, without conflicts. The
/// branch and its standing go to `status`.
std::vector<Entry> parseStatus(std::string_view output, api::GitStatus &status);
/// From a diff with `--raw -z --no-renames`.
std::vector<Entry> parseRaw(std::string_view output);
/// From a diff with `--numstat -z`.
void addCounts(api::ChangedFiles &files, std::string_view output);
/// From a diff of one file with `--patch`.
api::ChangeDetail parsePatch(std::string_view output);
/// From the same: for each hunk a patch of it alone, to apply to the index, in reverse if it is staged. None
/// for a file that is made or deleted.
std::vector<std::string> hunkPatchesOf(std::string_view patch, bool isStaged);

} // namespace graft::git
