#include "knownsessions.h"

#include <unordered_set>

namespace graft {

std::vector<api::SessionChanges> KnownSessions::learn(api::SessionChanges now)
{
    constexpr size_t sessionsInAnItem = 500;
    if (now.reset) {
        std::unordered_set<std::string_view> stored;
        for (const api::SessionInfo &info : now.changed)
            stored.insert(info.id);
        now.removed.clear();
        for (const auto &[id, info] : m_known) {
            if (!stored.contains(id))
                now.removed.push_back(id);
        }
    }
    for (const std::string &id : now.removed)
        m_known.erase(id);

    std::vector<api::SessionChanges> items;
    if (const bool isFirst = !std::exchange(m_hasBegun, true); isFirst || !now.removed.empty())
        items.push_back({.reset = isFirst, .removed = std::move(now.removed)});
    for (api::SessionInfo &info : now.changed) {
        if (std::exchange(m_known[info.id], info) == info)
            continue;
        if (items.empty() || items.back().changed.size() == sessionsInAnItem)
            items.emplace_back();
        items.back().changed.push_back(std::move(info));
    }
    return items;
}

} // namespace graft
