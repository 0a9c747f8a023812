#include "api/approvals.h"

namespace graft::api {

std::string questionOf(const ApprovalAsked &asked)
{
    const bool isCommand = asked.toolName == "bash";
    switch (asked.need) {
    case Need::Network:
        return fill(isCommand ? Tr::tr("Allow network access for this command?")
                              : Tr::tr("Allow network access?"));
    case Need::Read:
        return fill(Tr::tr("Allow reading this path?"));
    case Need::Write:
        return fill(isCommand ? Tr::tr("Allow this command to write outside its sandbox?")
                              : Tr::tr("Allow this change?"));
    case Need::Unconfined:
        return fill(isCommand ? Tr::tr("Run this command without the sandbox?")
                              : Tr::tr("Let an agent do this task without the sandbox?"));
    case Need::Plugin:
        return fill(Tr::tr("Run this plugin?"));
    case Need::Tool:
        break;
    }
    return fill(Tr::tr("Allow this call to %1?"), asked.toolName);
}

} // namespace graft::api
