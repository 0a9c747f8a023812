#pragma once

#include "api/approvals.h"

namespace graft::api {

/// All of an approval as lines of plain text, where no card can be shown.
std::string describe(const ApprovalAsked &asked);

} // namespace graft::api
