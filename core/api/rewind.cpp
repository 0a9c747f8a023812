#include "api/rewind.h"

namespace graft::api {

bool SessionRewound::hides(int64_t seq, std::string_view eventType) const
{
    static constexpr std::array conversation{
        "turn/", "step/",       "request/", "user/",     "assistant/",     "tool/",           "llm/",
        "todo/", "compaction/", "command/", "question/", "approval/asked", "approval/decided"};
    return std::ranges::any_of(hidden,
                               [&](SeqRange range) { return range.first <= seq && seq <= range.last; })
           && std::ranges::any_of(conversation,
                                  [&](const char *start) { return eventType.starts_with(start); });
}

} // namespace graft::api
