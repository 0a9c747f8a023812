// The names and links in a package's archive.
#include "host/paths.h"
#include "hostplugins/packages/contents.h"
#include "hostplugins/packages/unpack/entry.h"
#include "targets.h"

#include <QTemporaryDir>
#include <unistd.h>

namespace graft::fuzz {
namespace {

constexpr int64_t deepestEntry = 6;

// A line of the input: a letter for the kind, the name, and what it links to.
struct ArchiveLine
{
    explicit ArchiveLine(const QString &line)
        : kind(line.section(' ', 0, 0).toStdString())
        , name(line.section(' ', 1, 1).toStdString())
        , target(line.section(' ', 2).toStdString())
    {}

    bool isAdmitted() const
    {
        const std::unique_ptr<archive_entry, void (*)(archive_entry *)> entry(archive_entry_new(),
                                                                              archive_entry_free);
        archive_entry_copy_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), kind == "d" ? AE_IFDIR : kind == "l" ? AE_IFLNK : AE_IFIFO);
        if (kind == "h")
            archive_entry_copy_hardlink(entry.get(), target.c_str());
        return unpack::faultOf(entry.get(), deepestEntry).empty();
    }

    std::string kind;
    Path name;
    Path target;
};

// As libarchive would, this follows no link on the way. Only what is known to be within the folder is made.
void layOut(const ArchiveLine &line, const Path &folder)
{
    const Path place = (folder / line.name).lexically_normal();
    require(isWithin(place, folder), "a name stays in the folder");
    require(std::ranges::distance(line.name) <= deepestEntry, "a name is not too deep");
    require(line.kind == "d" || line.kind == "l" || line.kind == "h", "nothing special is made");
    require(line.kind != "h" || isWithin((folder / line.target).lexically_normal(), folder),
            "a hard link's original is in the folder");
    refusalOf([&] {
        const Descriptor parent = makeResolvedFolder(line.kind == "d" ? place : place.parent_path());
        if (line.kind == "l")
            std::ignore = ::symlinkat(line.target.c_str(), parent.number(), place.filename().c_str());
    });
}

void fuzzArchivePaths(const std::string &input)
{
    const QTemporaryDir temporary;
    require(temporary.isValid(), "there is a folder");
    const Path root = resolvePath(temporary.path().toStdString());
    const Path staged = root / "package";
    create_directory(staged);
    for (const QString &text : qs(input).remove(QChar::Null).split('\n')) {
        if (const ArchiveLine line(text); line.isAdmitted())
            layOut(line, staged);
    }
    if (!refusalOf([&] { checkContents(staged, {}); }).empty())
        return;
    const Path moved = root / "moved";
    rename(staged, moved);
    for (const Path &path : std::filesystem::recursive_directory_iterator(moved)) {
        std::error_code isDangling;
        const Path real = canonical(path, isDangling);
        require(isWithin(isDangling ? resolvePath(path) : real, moved),
                "no link leads outside, wherever the package is moved");
    }
}

const bool archivesAreListed = addTargets({{"archive-paths", fuzzArchivePaths}});

} // namespace
} // namespace graft::fuzz
