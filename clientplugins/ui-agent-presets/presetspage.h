#pragma once

#include "client/presetstore.h"

class QWidget;

namespace graft {

QWidget *makePresetsPage(const Context &ctx, PresetStore &store);

} // namespace graft
