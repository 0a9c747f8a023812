#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Versions and ranges by npm's rules.
namespace graft {

struct Version
{
    /// Takes a leading "v", and drops what follows "+".
    static std::optional<Version> parse(std::string_view text);

    bool operator==(const Version &) const = default;
    std::strong_ordering operator<=>(const Version &other) const;

    std::array<uint64_t, 3> numbers{};
    std::vector<std::string> prerelease;
};

class VersionRange
{
public:
    static std::optional<VersionRange> parse(std::string_view text);

    /// A prerelease is admitted only by an alternative that names a prerelease of the same numbers.
    bool admits(const Version &version) const;
    /// Whether it admits any version from `least` up to, but not including, `end`.
    bool admitsAny(const Version &least, const Version &end) const;

    struct Bound
    {
        /// Of "<", "=" and ">", those that a version may be to this one.
        std::string relations;
        Version version;
    };

private:
    std::vector<std::vector<Bound>> m_alternatives;
};

} // namespace graft
