#pragma once

#include "api/modelsettings.h"
#include "kernel/context.h"

namespace graft {

/// Covers the window with the form of a model's limits and prices.
void editModel(const Context &ctx, const api::ModelSelection &model, const api::ModelForm &form);

} // namespace graft
