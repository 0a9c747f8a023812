#pragma once

#include "kernel/context.h"
#include "kernel/files.h"

namespace graft {

/// A small file with a JSON object, which people and other processes may change at any time.
class JsonFile
{
public:
    /// An error about a secret file quotes none of it.
    enum class Content { Plain, Secret };

    explicit JsonFile(Path path, Content content = Content::Plain);

    const Path &path() const { return m_path; }

    /// As the file is now, and empty if there is none. While it cannot be parsed, which is logged once, this
    /// is the last good value. The reference lasts until the next call.
    const Json &value();
    /// Why the last call of value() could not read the file; empty if it could.
    const std::string &problem() const { return m_problem; }
    /// Goes up whenever value() finds that the file has changed.
    int revision() const { return m_revision; }

    /// Locks the file, reads it again, applies `edit` on another thread and replaces the file atomically,
    /// with mode 0600. Throws, and leaves the file alone, if it cannot be parsed.
    Task<> update(std::function<void(Json &)> edit, Stop stop) const;

private:
    Json read() const;
    void write(const Json &value) const;

    Path m_path;
    Content m_content;
    Json m_value = Json::object();
    std::string m_problem;
    std::array<int64_t, 4> m_stamp{};
    int m_revision = 0;
};

/// Keys from the top of a document down.
using JsonPath = std::vector<std::string>;

/// Null if there is none.
const Json &valueAt(const Json &root, const JsonPath &path);
/// Null removes the value. Throws if the path leads through something that is not an object.
void setValueAt(Json &root, const JsonPath &path, Json value);

/// Calls `changed` soon after one of the files is written, replaced, made or removed, and at times when none
/// was, for as long as `ctx` lives. Nothing runs in between.
void watchFiles(const Context &ctx, std::vector<Path> files, std::function<void()> changed);

} // namespace graft
