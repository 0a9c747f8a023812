#pragma once

#include "kernel/files.h"

#include <sys/stat.h>

// Paths in folders that a confined command can change at any moment. A decision is made on a resolved path,
// which is then opened without following links, so a link swapped in between fails the call. These block.
namespace graft {

/// An absolute path with every link followed, dangling ones too. What does not exist is kept as written.
/// Throws for a loop of links or a NUL character.
Path resolvePath(const Path &path);

/// Makes a path as people write it absolute: `~` is the user's home, and a relative one starts at `base`.
Path expandPath(std::string_view written, const Path &base);

/// Like open(2), but it fails with ELOOP if any part of the path is a link.
Descriptor openResolved(const Path &path, int flags, mode_t mode = 0);

/// Opens a folder, making it and its parents as needed. Throws on failure.
Descriptor makeResolvedFolder(const Path &path);

/// Of the path itself, not of what it links to. Nothing if it does not exist.
std::optional<struct stat> statusOf(const Path &path);

/// Zero if it does not exist.
uint64_t inodeOf(const Path &path);

/// Sorted. Empty if it is not a folder that can be listed.
std::vector<Path> entriesIn(const Path &folder);

/// Up to `maxBytes` from an offset; fewer only at the end of the file. Throws on failure.
std::string readAt(const Descriptor &file, size_t offset, size_t maxBytes);

/// The start of a regular file; nothing if there is no such file to read.
std::optional<std::string> readStart(const Path &path, size_t maxBytes);

/// Like readTextFile, but it throws if any part of the path is a link, or there is no such file.
std::string readResolvedText(const Path &path, size_t maxBytes);

/// False, with errno set, on failure.
bool writeAll(const Descriptor &file, std::string_view bytes);

} // namespace graft
