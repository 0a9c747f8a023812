#pragma once

#include "api/git.h"

// What git prints.
namespace graft::git {

/// Each ends with the separator; an unfinished last one is left out.
std::vector<std::string_view> recordsIn(std::string_view output, char separator);

/// From `status --porcelain=v2 -z --branch --no-renames`, whose paths all begin with `prefix`.
api::GitStatus parseStatus(std::string_view output, std::string_view prefix);
/// From `diff-index --numstat -z --relative`.
void addCounts(api::ChangedFiles &files, std::string_view output);
/// From `diff-index --patch`, of one file.
api::ChangeDetail parsePatch(std::string_view output);

} // namespace graft::git
