#include "install.h"

#include "host/download.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "kernel/digest.h"

#include <QCryptographicHash>
#include <QElapsedTimer>
#include <QFile>
#include <QRegularExpression>
#include <QUrl>

namespace graft {
namespace {

constexpr int progressMs = 100;

// Anything else is the program itself.
bool isArchive(const std::string &address)
{
    static const QRegularExpression archive(R"(\.(zip|tar|tar\.gz|tgz|tar\.bz2|tbz2)\z)");
    static const QRegularExpression other(R"(\.(dmg|pkg|deb|rpm|msi|appimage|7z|xz|txz|zst|gz|bz2)\z)");
    const QString name = QUrl(qs(address)).fileName().toLower();
    if (archive.match(name).hasMatch())
        return true;
    if (other.match(name).hasMatch())
        throw Error(Tr::tr("Graft cannot install a file like %1."), name);
    return false;
}

void requireChecksum(const Path &path, const std::string &expected)
{
    QFile file(qs(path.native()));
    QCryptographicHash hash(QCryptographicHash::Sha256);
    if (!file.open(QFile::ReadOnly) || !hash.addData(&file))
        throw Error("%1: %2", path, file.errorString());
    if (const std::string found = hash.result().toHex().toStdString(); found != expected)
        throw Error(
            Tr::tr("The download does not have the Registry's checksum, so nothing was installed. Its "
                   "SHA-256 is %1."),
            found);
}

void makeRunnable(const Path &folder, const Path &command)
{
    const Path program = resolvePath(folder / command);
    if (!isWithin(program, resolvePath(folder)) || !is_regular_file(program))
        throw Error(Tr::tr("The download has no program %1."), command);
    permissions(program, std::filesystem::perms(0755));
}

} // namespace

Task<Path> AgentInstaller::fetchBinary(api::AcpDistribution binary, Sink<api::AcpInstallProgress> send,
                                       Stop stop) const
{
    const Path command = Path(binary.command).lexically_normal();
    if (!command.has_filename() || command.is_absolute() || *command.begin() == "..")
        throw Error(Tr::tr("The download has no program %1."), binary.command);
    const bool isPacked = isArchive(binary.archive);
    const std::string name = fill("%1-%2-%3", binary.origin.id, binary.origin.version,
                                  digestName(join({binary.archive, binary.sha256, command}, "\n"), 8));
    const Path folder = store.programs() / name;
    if (exists(folder / command))
        co_return folder / command;

    create_directories(store.programs());
    const Descriptor lock = tryLockFile(store.programs() / ".lock");
    if (!lock)
        throw Error(Tr::tr("Another agent is being installed. Try again when that is done."));
    // Its name is fixed, so the next install clears what a crash left.
    const Path scratch = resolvePath(store.programs()) / ".partial";
    const Path file = scratch / "download";
    const Path unpacked = scratch / "unpacked";
    QElapsedTimer sinceTold;
    std::exception_ptr failure;
    try {
        co_await offThread([&] {
            remove_all(scratch);
            create_directory(scratch);
        });
        co_await download(
            &http, binary.archive, file,
            [&](size_t bytes, size_t total) -> Task<> {
                if (sinceTold.isValid() && sinceTold.elapsed() < progressMs && bytes != total)
                    co_return;
                sinceTold.start();
                co_await send({int64_t(bytes), int64_t(total)});
            },
            stop);
        if (!binary.sha256.empty())
            co_await offThread([&] { requireChecksum(file, binary.sha256); });
        if (isPacked)
            co_await unpackArchive(&subprocess, file, unpacked, stop);
        throwIfStopped(stop);
        co_await offThread([&] {
            if (!isPacked) {
                create_directories((unpacked / command).parent_path());
                std::filesystem::rename(file, unpacked / command);
            }
            makeRunnable(unpacked, command);
            remove_all(folder);
            std::filesystem::rename(unpacked, folder);
        });
    } catch (...) {
        failure = std::current_exception();
    }
    co_await offThread([&] { remove_all(scratch); });
    if (failure)
        std::rethrow_exception(failure);
    co_return folder / command;
}

Task<> AgentInstaller::install(api::InstallAcpAgentParams params, Sink<api::AcpInstallProgress> send,
                               Stop stop) const
{
    store.requireUsable();
    const api::AcpDistribution &wanted = params.distribution;
    const api::AcpRegistry listed = co_await registry.read(false, stop);
    const auto listing = std::ranges::find_if(listed.agents, [&](const api::AcpListing &one) {
        return std::ranges::count(one.distributions, wanted) > 0;
    });
    if (listing == listed.agents.end())
        throw Error(
            Tr::tr("The Registry's entry has changed. Go back, refresh the list and look at it again."));
    if (!wanted.missing.empty())
        throw Error("%1", wanted.missing);
    const bool isBinary = wanted.origin.distribution == "binary";
    if (isBinary && wanted.sha256.empty() && !params.acceptsNoChecksum)
        throw Error(Tr::tr("This download has no checksum, so it is installed only if you accept that."));
    const Path command = isBinary ? co_await fetchBinary(wanted, send, stop) : Path(wanted.command);

    api::AcpAgentForm form =
        params.id.empty() ? api::AcpAgentForm{listing->name} : store.describe({params.id});
    const std::string former = std::exchange(form.command, command.string());
    form.args = wanted.args;
    for (const auto &[name, value] : wanted.env) {
        if (!form.secrets.contains(name))
            form.env.emplace(name, value);
    }
    // It is too late to stop: the download would be left with no instance.
    const std::string id = co_await store.save(params.id, form, wanted.origin, {});
    co_await store.dropProgram(former);
    co_await send({.id = id});
}

} // namespace graft
