#pragma once

#include "client/presetstore.h"

class QWidget;

namespace graft {

/// Edits PresetStore::edit, or only shows it if it is shipped. Once saved or given up, that is reset and
/// `closed` is called.
QWidget *makePresetEditor(const Context &ctx, PresetStore &store, std::function<void()> closed);

} // namespace graft
