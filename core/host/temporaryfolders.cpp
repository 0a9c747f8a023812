#include "host/temporaryfolders.h"

#include "host/packagetools.h"
#include "host/paths.h"

#include <unistd.h>

namespace graft {
namespace {

constexpr std::string_view temporaryPrefix = "graft-";
constexpr std::string_view temporaryRecords = "temporary-folders";

// A record may be damaged, and after a restart of the machine anyone may have taken the name.
void removeTemporary(const Path &folder)
{
    const auto status = statusOf(folder);
    if (!status || status->st_uid != ::geteuid() || !folder.is_absolute()
        || !folder.filename().native().starts_with(temporaryPrefix))
        return;
    try {
        removeTree(folder);
    } catch (const std::filesystem::filesystem_error &error) {
        logWarning(fill(Tr::tr("cannot remove %1: %2"), folder, error.code().message()));
    }
}

} // namespace

TemporaryFolders::TemporaryFolders(const Path &graftHome)
    : m_record(graftHome / temporaryRecords)
{}

TemporaryFolders::~TemporaryFolders()
{
    std::ranges::for_each(m_folders, removeTemporary);
}

Path TemporaryFolders::make()
{
    std::string name =
        resolvePath(absolute(std::filesystem::temp_directory_path())) / fill("%1XXXXXX", temporaryPrefix);
    if (!::mkdtemp(name.data()))
        throw systemError(fill(Tr::tr("cannot make the folder %1"), name));
    const std::scoped_lock lock(m_mutex);
    m_folders.insert(name);
    record();
    return name;
}

void TemporaryFolders::remove(const Path &folder)
{
    removeTemporary(folder);
    const std::scoped_lock lock(m_mutex);
    // The record follows with the next folder: it does no harm by naming one that has gone.
    m_folders.erase(folder);
}

void TemporaryFolders::removeAbandoned(const Path &graftHome)
{
    CrashRecord::collect(graftHome / temporaryRecords, [](const std::string &folders, time_t) {
        for (size_t at = 0, end = 0; (end = folders.find('\0', at)) != folders.npos; at = end + 1)
            removeTemporary(folders.substr(at, end - at));
    });
}

void TemporaryFolders::record()
{
    std::string folders;
    for (const std::string &folder : m_folders)
        folders.append(folder).push_back('\0');
    m_record.write(std::move(folders));
}

} // namespace graft
