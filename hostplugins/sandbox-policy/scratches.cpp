#include "scratches.h"

namespace graft {

Scratches::Scratches(const Path &graftHome)
    : m_temporary(graftHome)
{}

Path Scratches::folderOf(const std::string &sessionId, const std::optional<Path> &shared)
{
    if (!m_folders.contains(sessionId))
        m_folders.emplace(sessionId, shared ? *shared : m_temporary.make());
    return m_folders.at(sessionId);
}

Task<> Scratches::forget(std::string sessionId)
{
    const auto entry = m_folders.extract(sessionId);
    if (entry && std::ranges::count(m_folders | std::views::values, entry.mapped()) == 0)
        co_await offThread([&] { m_temporary.remove(entry.mapped()); });
}

Task<> Scratches::forgetAll()
{
    while (!m_folders.empty())
        co_await forget(m_folders.begin()->first);
}

} // namespace graft
