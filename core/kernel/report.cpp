#include "kernel/report.h"

namespace graft {

FiberReport FiberReport::of(const Fiber &fiber)
{
    FiberReport report{.name = fiber.name(),
                       .state = fiber.state(),
                       .error = fiber.error() ? messageOf(fiber.error()) : "",
                       .waitsFor = fiber.missingServices(),
                       .effects = fiber.effects()};
    for (const FiberPtr &child : fiber.children())
        report.children.push_back(of(*child));
    return report;
}

} // namespace graft
