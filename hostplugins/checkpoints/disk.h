#pragma once

#include "kernel/files.h"

#include <functional>

// One file at an absolute path, reached without following any link. These block.
namespace graft::checkpoints {

/// Nanoseconds since 1970.
using Moment = int64_t;

/// By the clock that stamps files, which lags: a file that is changed later has no earlier time.
Moment fileClock();
/// A file that was changed earlier has no later time.
Moment exactClock();

struct FileStatus
{
    /// Zero if there is no such file.
    int64_t mode = 0;
    int64_t size = 0;
    int64_t inode = 0;
    Moment changedAt = 0;
    /// Its last change, where the file system does not know.
    Moment bornAt = 0;
    /// Positive, and different after any change that the clock can tell apart.
    int64_t signature = 0;
};

/// Nothing if it cannot be told, as in a folder that may not be searched.
std::optional<FileStatus> lookAt(const Path &path);
std::optional<FileStatus> lookAt(const Descriptor &folder, const char *name);

/// A regular file's bytes or a link's target. Nothing if it is not of that mode's type, cannot be read or has
/// more than `maxBytes`.
std::optional<std::string> contentOf(const Path &path, int64_t mode, size_t maxBytes);

/// Puts a file or a link in place at once. `check` runs just before, and throws to leave things as they are.
void placeFile(const Path &path, int64_t mode, const std::string &content,
               const std::function<void()> &check);
void placeFolder(const Path &path, int64_t mode);
/// A folder goes only if it is empty. False, with errno set, on failure.
bool removeEntry(const Path &path, int64_t mode);

} // namespace graft::checkpoints
