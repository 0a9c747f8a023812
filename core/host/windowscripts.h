#pragma once

#include "kernel/fiber.h"

namespace graft {

struct Row;

/// Runs a client row in the process of its package, with the window's services in place of the host's.
class WindowScripts
{
public:
    static constexpr std::string_view serviceName = "windowScripts";
    virtual ~WindowScripts() = default;

    /// As ScriptRows::run. No turn waits for it, and it waits while the package's host rows are of another
    /// version.
    virtual void runForWindow(const Context &ctx, const Row &row) = 0;
    /// Whether the row of this fiber has loaded, and its process lives. ScriptsChange tells of a change.
    virtual bool isUp(const Fiber &fiber) const = 0;
};

} // namespace graft
