#pragma once

#include "host/packages.h"
#include "host/subprocess.h"

// What the installer shares with the sources of packages.
namespace graft {

/// Of a package with its dependencies.
inline constexpr size_t maxPackageBytes = size_t(1) << 30;
inline constexpr size_t maxPackageFiles = 100'000;
inline constexpr size_t maxPackageDepth = 48;

Error packageTooLarge();

/// Adds up a package as it is walked.
class PackageTally
{
public:
    /// `depth` is 1 for what lies in the package's own folder. Throws packageTooLarge() past a limit.
    void add(size_t bytes, size_t depth)
    {
        m_bytes += bytes;
        if (m_bytes > maxPackageBytes || ++m_files > maxPackageFiles || depth > maxPackageDepth)
            throw packageTooLarge();
    }

private:
    size_t m_bytes = 0;
    size_t m_files = 0;
};

/// Waits for a program, and ends whatever it left running. Unless it succeeded, throws the end of its output
/// under `failure`.
Task<> finishProgram(ProcessPtr process, QString failure, Stop stop);

/// Unpacks a tar, tar.gz, tar.bz2 or zip archive into a new folder. Nothing is written outside that or past
/// the limits.
Task<> unpackArchive(Subprocess *subprocess, Path archive, Path unpacked, Stop stop);
/// The same for the fetched package, which loses a lone top folder.
Task<> unpackPackage(Subprocess *subprocess, Path archive, PackageFetch fetch, Stop stop);

/// The path, if the text is written as one: a name alone is that of a package.
std::optional<Path> pathWrittenAs(std::string_view written);

/// Whether npm would publish under this name.
bool isPackageName(const std::string &name);

/// Also removes what was made read-only. Follows no link. Blocks.
void removeTree(const Path &folder);

/// Makes a file that must not exist. Blocks.
void writeNewFile(const Path &path, std::string_view bytes);

} // namespace graft
