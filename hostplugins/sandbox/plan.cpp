#include "plan.h"

#include "host/paths.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace graft {
namespace {

using Entries = std::vector<SandboxPlan::Entry>;

void addEntry(Entries &entries, const Path &path, Access access)
{
    if (const auto status = statusOf(path); status && !S_ISLNK(status->st_mode))
        entries.push_back({path, access, status->st_ino, S_ISDIR(status->st_mode)});
}

// The existing paths whose access differs from their folder's.
std::map<Path, Access> boundariesOf(const Policy &policy)
{
    std::map<Path, Access> boundaries{{"/", policy.accessTo("/")}};
    const auto consider = [&](const Path &path) {
        if (!statusOf(path))
            return;
        if (const Access access = policy.accessTo(path); access != policy.accessTo(path.parent_path()))
            boundaries.emplace(path, access);
    };
    for (const PathRule &rule : policy.rules)
        consider(rule.path);
    if (policy.accessTo(policy.userHome) == Access::Write)
        std::ranges::for_each(entriesIn(policy.userHome), consider);
    return boundaries;
}

// A mount point cannot be renamed or removed, so the folders around a protected path are mounted on
// themselves.
void pinFoldersAround(std::map<Path, Access> &mounts, const Policy &policy)
{
    for (const auto &[path, access] : std::map(mounts)) {
        for (Path folder = path.parent_path(); folder != "/" && policy.accessTo(folder) == Access::Write;
             folder = folder.parent_path())
            mounts.emplace(folder, Access::Write);
    }
}

// Folders of the working tree around a submodule stay free to move; the watch notices a new one in its place.
void addGitMounts(std::map<Path, Access> &mounts, const Policy &policy, const GitLayout &layout)
{
    const auto isGuarded = [&](const Path &path) {
        return policy.accessTo(path) == Access::Write
               && std::ranges::none_of(policy.unguarded,
                                       [&](const Path &free) { return isWithin(path, free); });
    };
    for (const GitGuard &guard : layout.guards) {
        if (isGuarded(guard.path))
            mounts[guard.path] = Access::Read;
    }
    for (const GitGuard &guard : layout.guards) {
        for (Path folder = guard.path.parent_path(); folder != "/" && isGuarded(folder);
             folder = folder.parent_path()) {
            if (guard.owner && !enclosingGitFolder(folder) && !layout.folders.contains(folder))
                break;
            mounts.emplace(folder, Access::Write);
        }
    }
}

// Landlock only grants, so a folder with less access somewhere inside gets a grant for each other entry.
void addGrants(Entries &entries, const std::map<Path, Access> &boundaries, const Path &path, Access access)
{
    const bool isSplit = std::ranges::any_of(
        boundaries, [&](const auto &inner) { return inner.second < access && isWithin(inner.first, path); });
    if (!isSplit)
        return addEntry(entries, path, access);
    for (const Path &inner : entriesIn(path)) {
        if (!boundaries.contains(inner))
            addGrants(entries, boundaries, inner, access);
    }
}

// Bubblewrap's root starts empty, and programs are found through links such as /bin and /lib64.
void addRootLinks(std::vector<std::string> &words)
{
    for (const Path &entry : entriesIn("/")) {
        std::error_code notLink;
        if (const Path target = read_symlink(entry, notLink); !notLink && entry != "/tmp")
            words.insert(words.end(), {"--symlink", target, entry});
    }
}

void addBubblewrap(Launcher::Setup &setup, const SandboxPlan &plan)
{
    const auto add = [&](std::initializer_list<std::string> words) {
        setup.wrapper.insert(setup.wrapper.end(), words);
    };
    // By descriptor, so that a link swapped in for the folder cannot make another one writable.
    const auto bindWritable = [&](const Path &source, const Path &target) {
        Descriptor file = openResolved(source, O_PATH);
        if (!file)
            throw systemError(fill(Tr::tr("cannot open %1"), source));
        add({"--bind-fd", setup.pass(std::move(file)), target});
    };
    add({"--unshare-all", "--unshare-user", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL", "--chdir",
         "/"});
    if (plan.hasNetwork)
        add({"--share-net"});
    std::vector<Path> emptied;
    for (const auto &[path, access, inode, isFolder] : plan.entries) {
        if (access == Access::None && path == "/")
            addRootLinks(setup.wrapper);
        else if (access == Access::Write)
            bindWritable(path, path);
        else if (access == Access::Read)
            add({"--ro-bind", path, path});
        else if (path == "/tmp")
            bindWritable(plan.scratch, path);
        else if (isFolder)
            add({"--tmpfs", emptied.emplace_back(path)});
        else
            add({"--dev-bind", "/dev/null", path});
        if (path == "/")
            add({"--proc", "/proc", "--dev", "/dev"});
    }
    if (plan.entries.front().access == Access::None)
        emptied.emplace_back("/");
    for (const Path &folder : emptied)
        add({"--remount-ro", folder});
}

} // namespace

int landlockVersion()
{
    return std::max(0,
                    int(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION)));
}

SandboxPlan SandboxPlan::make(SandboxKind kind, const Policy &policy,
                              const std::vector<GitLayout> &repositories)
{
    SandboxPlan plan{.kind = kind, .scratch = policy.scratch, .hasNetwork = policy.hasNetwork};
    std::map<Path, Access> boundaries = boundariesOf(policy);
    if (kind == SandboxKind::Bubblewrap) {
        // It makes its own of these.
        std::erase_if(boundaries, [](const auto &boundary) {
            return isWithin(boundary.first, "/proc") || boundary.first == "/dev";
        });
        if (policy.accessTo("/tmp") == Access::None && !policy.scratch.empty())
            boundaries.emplace("/tmp", Access::None);
        pinFoldersAround(boundaries, policy);
        for (const GitLayout &layout : repositories)
            addGitMounts(boundaries, policy, layout);
        for (const auto &[path, access] : boundaries)
            addEntry(plan.entries, path, access);
        return plan;
    }
    // Landlock itself keeps a command out of other processes' memory and environment.
    boundaries["/proc"] = Access::Read;
    // Not /dev/shm or /dev/pts: a grant would also open the memory and terminals of the user's other
    // programs.
    for (const char *device : {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"})
        boundaries[device] = Access::Write;
    for (const auto &[path, access] : boundaries) {
        if (access != Access::None)
            addGrants(plan.entries, boundaries, path, access);
    }
    return plan;
}

Launcher::Setup SandboxPlan::setup(const Path &bubblewrap, bool ownSockets) const
{
    Launcher::Setup setup{.options = {ownSockets ? "--own-sockets" : "--no-sockets"}};
    if (kind == SandboxKind::Bubblewrap) {
        setup.wrapper = {bubblewrap};
        addBubblewrap(setup, *this);
        return setup;
    }
    setup.options.emplace_back("--landlock");
    if (!hasNetwork)
        setup.options.emplace_back("--no-network");
    for (const Entry &entry : entries)
        setup.options.push_back(fill("--%1=%2", reflect::nameOf(entry.access), entry.path));
    return setup;
}

Launcher::Setup enclosureFor(SandboxKind kind, const Policy &policy, Programs programs,
                             const Path &bubblewrap, bool ownSockets)
{
    std::vector<GitLayout> repositories;
    for (const auto &[path, access] : policy.rules) {
        if (access == Access::Write && !isWithin(policy.scratch, path))
            repositories.push_back(GitFinder().find(path));
    }
    Launcher::Setup setup = SandboxPlan::make(kind, policy, repositories)
                                .setup(bubblewrap, ownSockets && programs != Programs::Nesting);
    if (!policy.hasNetwork)
        setup.options.emplace_back("--no-network");
    if (programs == Programs::Forbidden)
        setup.options.emplace_back("--no-programs");
    for (const auto &[path, access] : policy.rules) {
        if (access != Access::None && kind == SandboxKind::Landlock)
            setup.options.push_back(fill("--list=%1", path));
    }
    return setup;
}

} // namespace graft
