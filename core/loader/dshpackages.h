#pragma once

#include "loader/patch.h"

// The plugins of DeepSeek Harness that a shipped plugin stands for, from resources/dsh-packages.json.
namespace graft {

/// Any other name stays as it is.
std::string nameInGraft(const std::string &name);

/// Whether an inserted row only asks for a plugin of DSH that Graft, unlike DSH, has from the start.
bool repeatsShippedRow(const Json &inserted, const Row &present);

} // namespace graft
