#pragma once

#include "remote/declare.h"

// All that the two halves share. The compiler checks both against it.
namespace notes {

using Notes = std::vector<std::string>;
using Watch = graft::Stream<"notes/watch", graft::Nothing, Notes>;
using Clear = graft::Method<"notes/clear", graft::Nothing>;

} // namespace notes
