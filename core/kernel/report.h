#pragma once

#include "kernel/fiber.h"

namespace graft {

/// A fiber as it is now, for people to inspect.
struct FiberReport
{
    static FiberReport of(const Fiber &fiber);

    std::string name;
    FiberState state = FiberState::Disposed;
    /// Why it failed.
    std::string error;
    std::vector<std::string> waitsFor;
    /// As in Fiber::effects, such as "service tools" or "tool bash".
    std::vector<std::string> effects;
    std::vector<FiberReport> children;
    /// Of a row: its plugin, and the layers that inserted and patched it. A disabled row reads as disposed.
    std::string plugin;
    std::vector<std::string> origins;
};

} // namespace graft
