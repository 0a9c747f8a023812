#pragma once

#include "host/database.h"

// Both block. The caller has no connection to the file, and keeps other processes from opening one.
namespace graft::sqlite {

/// Whether opening the file would discard saved events, because its write-ahead log is damaged.
bool wouldLoseCommits(const Path &file);

/// Puts a new file, with all that can be read, in the place of a damaged one, and returns the name under
/// which that one is kept. Throws, and changes nothing, if another process has it open or the disk is full.
Path repair(const Path &file);

} // namespace graft::sqlite
