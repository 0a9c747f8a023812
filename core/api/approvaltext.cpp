#include "api/approvaltext.h"

namespace graft::api {

std::string describe(const ApprovalAsked &asked)
{
    std::vector<std::string> lines{questionOf(asked), asked.subject};
    if (asked.asker)
        lines.insert(lines.begin() + 1, fill(Tr::tr("Asked by %1"), *asked.asker));
    if (asked.diff) {
        for (const DiffHunk &hunk : asked.diff->hunks) {
            lines.push_back(fill("@@ -%1 +%2 @@", hunk.oldStart, hunk.newStart));
            lines.insert(lines.end(), hunk.lines.begin(), hunk.lines.end());
        }
    }
    for (const std::string &remark : {asked.reason, asked.note}) {
        if (!remark.empty())
            lines.push_back(remark);
    }
    return join(lines, "\n");
}

} // namespace graft::api
