#pragma once

#include "client/currentsession.h"
#include "kernel/files.h"

namespace graft {

/// Keeps a window's unsent words on the disk. Each window has a file of its own, which it holds by a lock
/// that ends with its process. The next window to start adopts the files that nobody holds.
class DraftFile
{
public:
    /// `name` is where the file's name outlasts a reload.
    DraftFile(Path home, Json &name);

    void adoptInto(CurrentSession::Memory &memory);
    /// Saves soon after each change, and when `ctx` unloads.
    void keep(const Context &ctx, const CurrentSession &session);

private:
    using Drafts = std::map<std::string, CurrentSession::Local>;

    void adopt(const Path &file, CurrentSession::Memory &memory);
    Task<> saveChanges(Context ctx, const CurrentSession *session, Stop stop);
    /// Blocks.
    void save(const Drafts &drafts);

    Path m_home;
    Path m_file;
    Descriptor m_lock;
    /// These stay, locked, until their words are in this window's file.
    std::map<Path, Descriptor> m_adopted;
    /// Why the last save failed, if it did.
    std::string m_problem;
    bool m_isStale = false;
    Condition m_edited;
};

} // namespace graft
