#include "scratches.h"

#include "host/paths.h"

#include <unistd.h>

namespace graft {
namespace {

Path makeScratchFolder()
{
    std::string name = resolvePath(absolute(std::filesystem::temp_directory_path())) / "graft-XXXXXX";
    if (!::mkdtemp(name.data()))
        throw systemError(fill(Tr::tr("cannot make the folder %1"), name));
    return name;
}

void removeScratchFolder(const Path &folder)
{
    // After a restart of the machine, anyone may have taken the name.
    std::error_code ignored;
    if (const auto status = statusOf(folder); status && status->st_uid == ::geteuid())
        remove_all(folder, ignored);
}

} // namespace

Scratches::Scratches(Path records)
    : m_records(std::move(records))
    , m_record(m_records)
{}

Path Scratches::folderOf(const std::string &sessionId, const std::optional<Path> &shared)
{
    if (!m_folders.contains(sessionId)) {
        m_folders.emplace(sessionId, shared ? *shared : makeScratchFolder());
        if (!shared)
            record();
    }
    return m_folders.at(sessionId);
}

Task<> Scratches::forget(std::string sessionId)
{
    const auto entry = m_folders.extract(sessionId);
    if (entry && std::ranges::count(m_folders | std::views::values, entry.mapped()) == 0)
        co_await offThread([&] { removeScratchFolder(entry.mapped()); });
}

Task<> Scratches::forgetAll()
{
    while (!m_folders.empty())
        co_await forget(m_folders.begin()->first);
}

Task<> Scratches::removeAbandoned() const
{
    return offThread([this] {
        CrashRecord::collect(m_records, [](const std::string &folders, time_t) {
            for (size_t at = 0, end = 0; (end = folders.find('\0', at)) != folders.npos; at = end + 1) {
                // A damaged record must not lead anywhere else.
                const Path folder = folders.substr(at, end - at);
                if (folder.is_absolute() && folder.filename().native().starts_with("graft-"))
                    removeScratchFolder(folder);
            }
        });
    });
}

void Scratches::record()
{
    std::string folders;
    for (const auto &[sessionId, folder] : m_folders)
        folders.append(folder).push_back('\0');
    m_record.write(std::move(folders));
}

} // namespace graft
