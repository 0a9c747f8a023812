#pragma once

#include <QByteArray>
#include <ranges>

// Seeded tests are quick by default. `./dev faults` sets GRAFT_LONG, and GRAFT_SEED repeats one failure.
namespace graft::test {

// Read at the start, since a Scratch replaces the environment.
inline const bool isLongRun = qEnvironmentVariableIsSet("GRAFT_LONG");
inline const QByteArray givenSeed = qgetenv("GRAFT_SEED");

inline int amount(int quick, int whenLong)
{
    return isLongRun ? whenLong : quick;
}

inline auto seeds(int quick, int whenLong)
{
    return std::views::iota(givenSeed.toInt(),
                            givenSeed.isEmpty() ? amount(quick, whenLong) : givenSeed.toInt() + 1);
}

} // namespace graft::test
