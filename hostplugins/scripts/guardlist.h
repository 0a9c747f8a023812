#pragma once

#include "kernel/jsonfile.h"
#include "package.h"

namespace graft {

/// Remembers from one start to the next which rows guard tool calls, so that one which cannot load is missed.
class GuardList
{
public:
    GuardList(Context ctx, const Path &profile);

    /// Saves, in the background, what the package's running rows do now.
    void note(const std::string &name, const Package &package);
    Task<> forget(std::string name, Stop stop);

    /// One of these enabled rows of a package that is known to guard and is not running; null if there is
    /// none. If the package guarded in its trial and it is not known which row did, each counts.
    const Row *absentAmong(const std::vector<const Row *> &rows, const Package *package);

private:
    Context m_ctx;
    Path m_profile;
    JsonFile m_file;
    std::map<JsonPath, bool> m_noted;
};

} // namespace graft
