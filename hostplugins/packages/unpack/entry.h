#pragma once

#include <algorithm>
#include <archive_entry.h>
#include <filesystem>

namespace graft::unpack {

inline bool leadsOut(const std::filesystem::path &path)
{
    return path.is_absolute() || std::ranges::count(path, "..") > 0;
}

/// A word for why the entry may not be unpacked; empty if it may.
inline std::string_view faultOf(archive_entry *entry, int64_t maxDepth)
{
    const char *name = archive_entry_pathname(entry);
    const char *original = archive_entry_hardlink(entry);
    const auto type = archive_entry_filetype(entry);
    if (!name || leadsOut(name) || (original && leadsOut(original)))
        return "outside";
    if (type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK && !original)
        return "special";
    return std::ranges::distance(std::filesystem::path(name)) > maxDepth ? "deep" : "";
}

} // namespace graft::unpack
