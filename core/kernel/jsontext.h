#pragma once

#include "kernel/jsonfile.h"

// For JSON that others wrote, where a value of the wrong type counts as absent.
namespace graft {

/// The value if it is a string; else empty.
inline std::string textAt(const Json &root, const JsonPath &path)
{
    const Json &value = valueAt(root, path);
    return value.is_string() ? value.get<std::string>() : "";
}

} // namespace graft
