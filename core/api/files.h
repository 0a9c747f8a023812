#pragma once

#include "api/messages.h"
#include "remote/declare.h"

// A workspace's files, for the user to look at. What the policy hides from the model is left out or refused.
namespace graft::api {

struct FileEntry
{
    bool operator==(const FileEntry &) const = default;

    /// Relative to the folder that was asked about.
    std::string path;
    bool isFolder = false;
};

struct FindFilesParams
{
    std::string cwd;
    /// Its characters must come in a path in this order, in any letter case.
    std::string query;
    /// Whether to list the workspace again, as when a picker opens.
    bool refresh = false;
    bool withFolders = true;
    size_t limit = 50;
};
struct FileList
{
    std::vector<FileEntry> entries;
    /// Whether there was more than could be listed.
    bool isCut = false;
};
/// The best matches first, without what ignore files name. An item comes at once from the last listing if
/// there is one, and another when a listing that is under way has ended.
using FindFiles = Stream<"file/find", FindFilesParams, FileList>;

struct FolderParams
{
    std::string cwd;
    /// Relative to `cwd`.
    std::string path;
};
/// Its entries, folders first: now, and after each change.
using WatchFolder = Stream<"file/watchFolder", FolderParams, FileList>;

inline constexpr size_t maxImageBytes = 32 << 20;

/// An image that every provider takes, as graft-image prints it.
struct Picture
{
    std::string mediaType;
    /// Base64.
    std::string data;
    int width = 0;
    int height = 0;
    int fullWidth = 0;
    int fullHeight = 0;
};

struct FileParams
{
    std::string cwd;
    /// Absolute, or relative to `cwd`.
    std::string path;
    /// A long text comes in parts, numbered from 0.
    int part = 0;
    /// If above 0, the part that holds this line is given instead.
    int64_t line = 0;
};
/// A binary file has neither text nor picture.
struct FileView
{
    /// Relative to the workspace if inside it.
    std::string path;
    int64_t size = 0;
    /// With \n between the lines, whatever the file has.
    std::optional<std::string> text;
    /// Empty for UTF-8.
    std::string encoding;
    int part = 0;
    int partCount = 1;
    int64_t firstLine = 1;
    std::optional<Picture> picture;
    /// Why it cannot be read for now, such as that it does not exist.
    std::optional<std::string> problem;
};
/// Now, and after each change.
using WatchFile = Stream<"file/watch", FileParams, FileView>;

} // namespace graft::api
