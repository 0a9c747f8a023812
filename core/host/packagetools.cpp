#include "host/packagetools.h"

#include "host/paths.h"
#include "kernel/installation.h"

#include <QRegularExpression>
#include <QUrl>
#include <fcntl.h>

namespace graft {
namespace {

constexpr size_t keptOutputBytes = 1500;
constexpr size_t unpackerMemoryBytes = size_t(1) << 30;

// Nothing if it succeeded.
Task<std::optional<std::string>> complaintOf(ProcessPtr process, Stop stop)
{
    std::string output;
    const auto take = [&](std::string_view more) {
        output = std::string(lastBytes(output.append(more), keptOutputBytes));
        return true;
    };
    // What it leaves running would keep the pipe open.
    Task<> reading = readPipe(process->output.number(), take, {});
    ProcessExit exit;
    std::exception_ptr failure;
    try {
        exit = co_await process->exited(std::move(stop));
    } catch (...) {
        failure = std::current_exception();
    }
    co_await process->end();
    co_await reading;
    if (failure)
        std::rethrow_exception(failure);
    co_return exit.code == 0 ? std::nullopt : std::optional(std::string(trimmed(output)));
}

Error unpackerRefusal(const std::string &complaint)
{
    const std::string reason = complaint.substr(0, complaint.find(' '));
    const std::string_view detail = trimmed(std::string_view(complaint).substr(reason.size()));
    if (reason == "outside")
        return Error(Tr::tr("the archive would write outside its folder: %1"), detail);
    if (reason == "special")
        return Error(Tr::tr("%1 is not a file, a folder or a link"), detail);
    if (reason == "large" || reason == "deep")
        return packageTooLarge();
    return Error(Tr::tr("the archive cannot be unpacked: %1"), detail);
}

} // namespace

Error packageTooLarge()
{
    return Error(Tr::tr("the package is past the limit of %1 MiB, %2 files or %3 levels of folders"),
                 maxPackageBytes >> 20, maxPackageFiles, maxPackageDepth);
}

Task<> finishProgram(ProcessPtr process, QString failure, Stop stop)
{
    if (const auto complaint = co_await complaintOf(std::move(process), std::move(stop)))
        throw Error("%1\n%2", failure, *complaint);
}

Task<> unpackArchive(Subprocess *subprocess, Path archive, Path unpacked, Stop stop)
{
    create_directory(unpacked);
    const ProcessPtr process =
        co_await subprocess->spawn({{"prlimit", fill("--as=%1", unpackerMemoryBytes), "--core=0", "--",
                                     privateFile("graft-unpack"), archive, std::to_string(maxPackageBytes),
                                     std::to_string(maxPackageFiles), std::to_string(maxPackageDepth)},
                                    unpacked},
                                   stop);
    if (const auto complaint = co_await complaintOf(process, stop))
        throw unpackerRefusal(*complaint);
}

Task<> unpackPackage(Subprocess *subprocess, Path archive, PackageFetch fetch, Stop stop)
{
    const Path unpacked = fetch.scratch / "unpacked";
    co_await unpackArchive(subprocess, std::move(archive), unpacked, std::move(stop));
    co_await offThread([&] {
        std::vector<Path> entries = entriesIn(unpacked);
        // What macOS puts beside the folder that it packs.
        std::erase_if(entries, [](const Path &entry) {
            return entry.filename() == "__MACOSX" || entry.filename().native().starts_with("._");
        });
        const bool hasTopFolder = entries.size() == 1 && is_directory(symlink_status(entries.front()));
        std::filesystem::rename(hasTopFolder ? entries.front() : unpacked, fetch.folder);
    });
}

std::optional<Path> pathWrittenAs(std::string_view written)
{
    static const QRegularExpression path(R"(^(\.|/|~/|[^@:/]+/|[^:]*\.(tgz|tar\.gz|tar|zip)$))");
    std::string local(written);
    if (written.starts_with("file:"))
        local = QUrl(qs(written)).toLocalFile().toStdString();
    else if (!path.match(qs(written)).hasMatch())
        return std::nullopt;
    return resolvePath(expandPath(local, std::filesystem::current_path()));
}

bool isPackageName(const std::string &name)
{
    constexpr size_t longest = 214;
    static const QRegularExpression form(R"(\A(@[a-zA-Z0-9][\w.-]*/)?[a-zA-Z0-9][\w.-]*\z)");
    return name.size() <= longest && form.match(qs(name)).hasMatch();
}

void removeTree(const Path &folder)
{
    const auto unlock = [](const Path &path) {
        if (is_directory(symlink_status(path)))
            permissions(path, std::filesystem::perms::owner_all);
    };
    std::error_code failure;
    if (remove_all(folder, failure); !failure)
        return;
    unlock(folder);
    std::ranges::for_each(std::filesystem::recursive_directory_iterator(folder), unlock);
    remove_all(folder);
}

void writeNewFile(const Path &path, std::string_view bytes)
{
    const Descriptor file = openResolved(path, O_WRONLY | O_CREAT | O_EXCL, 0644);
    if (!file || !writeAll(file, bytes))
        throw systemError(fill(Tr::tr("cannot write %1"), path));
}

} // namespace graft
