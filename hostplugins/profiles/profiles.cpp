#include "host/profiles.h"

#include "kernel/plugin.h"
#include "kernel/savefile.h"
#include "loader/launch.h"

#include <QTemporaryDir>
#include <QThread>
#include <fcntl.h>
#include <sys/file.h>

namespace graft {
namespace {

namespace fs = std::filesystem;

constexpr qsizetype longestName = 64;
// A host that its window has just left takes a moment to end.
constexpr int lockTries = 30;
constexpr int lockIntervalMs = 100;

// A plugin's private home may hold sockets, which mean nothing in a copy.
void copyTree(const Path &from, const Path &to)
{
    fs::create_directory(to, from);
    for (const fs::directory_entry &entry : fs::directory_iterator(from)) {
        const Path target = to / entry.path().filename();
        if (entry.is_symlink())
            fs::copy_symlink(entry, target);
        else if (entry.is_directory())
            copyTree(entry, target);
        else if (entry.is_regular_file())
            fs::copy_file(entry, target);
    }
}

class ProfileFolders final : public Profiles
{
public:
    explicit ProfileFolders(Launch launch)
        : m_launch(std::move(launch))
    {}

    api::ProfileList list() const override
    {
        api::ProfileList profiles{{m_default}, m_launch.usualProfile()};
        for (const QString &name : QDir(qs(m_root.native())).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            if (name != qs(m_default))
                profiles.names.push_back(name.toStdString());
        }
        return profiles;
    }

    Task<> create(api::ProfileRef profile) override
    {
        co_await offThread([&] { fs::create_directory(vacant(profile.name)); });
    }

    Task<> copy(api::ProfilePair pair) override
    {
        co_await offThread([&] {
            const Path target = vacant(pair.to);
            const QTemporaryDir staging(hiddenPattern());
            const Path copy = insideOf(staging);
            copyTree(existing(pair.from), copy);
            fs::rename(copy, target);
        });
    }

    Task<> rename(api::ProfilePair pair) override
    {
        co_await offThread([&] {
            const Path target = vacant(pair.to);
            const Descriptor lock = seize(pair.from);
            const bool wasUsual = m_launch.usualProfile() == pair.from;
            fs::rename(existing(pair.from), target);
            if (wasUsual)
                makeUsual(pair.to);
        });
    }

    Task<> remove(api::ProfileRef profile) override
    {
        co_await offThread([&] {
            const Descriptor lock = seize(profile.name);
            if (m_launch.usualProfile() == profile.name)
                makeUsual(m_default);
            const QTemporaryDir bin(hiddenPattern());
            fs::rename(existing(profile.name), insideOf(bin));
        });
    }

    Task<> use(api::ProfileRef profile) override
    {
        co_await offThread([&] {
            existing(profile.name);
            makeUsual(profile.name);
        });
    }

    Descriptor hold(const std::string &name) const override { return lockFolder(name, LOCK_SH); }

private:
    Path existing(const std::string &name) const
    {
        Path folder = m_launch.folderOf(name);
        if (!is_directory(folder))
            throw Error(Tr::tr("there is no profile \"%1\""), name);
        return folder;
    }

    Path vacant(const std::string &name) const
    {
        const QString text = qs(name);
        if (text.size() > longestName || text != text.simplified() || text.startsWith('-')
            || !std::ranges::all_of(text.toUcs4(), qOverload<char32_t>(&QChar::isPrint)))
            throw Error(
                Tr::tr("a profile's name is one line of at most %1 characters, with no dash before it "
                       "and no spaces around it"),
                longestName);
        Path folder = m_launch.folderOf(name);
        if (exists(symlink_status(folder)))
            throw Error(Tr::tr("there is already a profile \"%1\""), name);
        return folder;
    }

    Descriptor lockFolder(const std::string &name, int mode) const
    {
        Descriptor folder(::open(existing(name).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        return ::flock(folder.number(), mode | LOCK_NB) == 0 ? std::move(folder) : Descriptor();
    }

    Descriptor seize(const std::string &name) const
    {
        if (name == m_default)
            throw Error(Tr::tr("the default profile cannot be renamed or removed"));
        for (int tries = 0; tries < lockTries; ++tries) {
            if (Descriptor lock = lockFolder(name, LOCK_EX))
                return lock;
            QThread::msleep(lockIntervalMs);
        }
        throw Error(
            Tr::tr("the profile \"%1\" is in use: switch its windows to another, and let its turns end"),
            name);
    }

    void makeUsual(const std::string &name) const { saveFile(m_launch.usualProfileFile(), name + "\n"); }

    QString hiddenPattern() const { return qs((m_root / ".XXXXXX").native()); }

    static Path insideOf(const QTemporaryDir &folder)
    {
        if (!folder.isValid())
            throw Error("%1", folder.errorString());
        return folder.filePath("profile").toStdString();
    }

    const Launch m_launch;
    const std::string m_default = Launch().profile;
    const Path m_root = m_launch.folderOf(m_default).parent_path();
};

void apply(const Context &ctx, const Launch &launch)
{
    ctx.provide<Profiles>(ctx.make<ProfileFolders>(launch));
}

GRAFT_PLUGIN("profiles", apply)

} // namespace
} // namespace graft
