#pragma once

#include "kernel/json.h"

namespace graft::mcp {

/// A tool's input schema in the part of JSON Schema that all providers take. It admits whatever the original
/// does, and is of bounded size however its references nest. What it drops, the server still checks.
/// It is JSON text, with properties in their `propertyOrder`.
std::string portableSchema(const Json &schema);

} // namespace graft::mcp
