#pragma once

#include "api/tools.h"
#include "host/sandboxpolicy.h"
#include "host/tools.h"

namespace graft {

/// Larger files can be read a part at a time, but not changed.
inline constexpr size_t maxEditableBytes = 16 << 20;

/// A regular file or a folder, open for reading.
struct OpenFile
{
    Descriptor descriptor;
    Path path;
    /// The path for the model and the user.
    std::string shown;
    bool isFolder = false;
    size_t size = 0;
    /// The session's policy, with what the user has just allowed.
    PolicyPtr policy;
};

/// Makes a file's new text from its old, which is absent for a new file. It runs on another thread, and may
/// throw. Neither text has a byte order mark; the file keeps its own, and its encoding.
using TextChange = std::function<std::string(const std::optional<std::string> &before)>;

/// Tells one content of a file from another.
enum class FileVersion : size_t {};
inline FileVersion versionOf(std::string_view bytes)
{
    return FileVersion(std::hash<std::string_view>()(bytes));
}

/// The model has seen this version of a resolved path.
using FsObserved = Emit<"fs/observed", AgentPtr, Path, FileVersion>;
/// Before an existing file is changed. An answer refuses, and tells the model why.
using FsWriteIntent = Bail<"fs/write-intent", std::string, AgentPtr, Path, FileVersion>;

/// Around the writing of a resolved path, once nothing is left to ask.
using FsWrite = Waterfall<"fs/write", Nothing, AgentPtr, Path>;

/// Files for the model's calls, under the session's policy. What the policy does not allow is put to the
/// user. Failures and refusals are Errors for the model.
class Fs
{
public:
    static constexpr std::string_view serviceName = "fs";
    virtual ~Fs() = default;

    /// `use` may block: it runs with the open file on the same pool thread, which saves a second trip there.
    virtual Task<OpenFile> open(ToolCallPtr call, std::string path, Stop stop,
                                std::function<void(const OpenFile &)> use = {}) = 0;

    /// Changes or makes a text file, keeping its mode, owner and links. It fails, and writes nothing, if the
    /// file changes in the meantime.
    virtual Task<api::FileDiff> change(ToolCallPtr call, std::string path, TextChange change, Stop stop) = 0;
};

} // namespace graft
