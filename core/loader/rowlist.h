#pragma once

#include "loader/patch.h"

namespace graft {

/// Reads a file that is a list of rows, not of patches. At its top, a row may be only an id with
/// "disabled: true", and then has no name. Throws as applyLayer does.
std::vector<Row> readRowList(const std::string &file, const std::string &text, const Path &packages);

} // namespace graft
