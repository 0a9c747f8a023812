#pragma once

#include <functional>
#include <string_view>

namespace graft::mcp {

/// Hands on the message in a frame, or each of a batch. Json sorts keys, so the schemas of tools and forms
/// get a `propertyOrder` with the order in which the server wrote their properties. What is not JSON is
/// handed on as it is.
void unpack(std::string_view frame, const std::function<void(std::string_view message)> &take);

} // namespace graft::mcp
