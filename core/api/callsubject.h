#pragma once

#include "kernel/text.h"

namespace graft::api {

/// The start of a text's first line, with a mark if there is more.
std::string oneLine(std::string_view text);

/// What a call acts on, such as its command or file, in one line.
std::string subjectOfCall(const std::string &arguments);

} // namespace graft::api
