#pragma once

#include "client/currentsession.h"

namespace graft {

/// The open session's folder as a tree, of which only the unfolded folders are read and followed.
QWidget *makeFileTree(const Context &ctx, const CurrentSession &current, std::function<void()> findFile);

} // namespace graft
