#include "gitwatch.h"

#include "api/messages.h"
#include "host/gitconfig.h"
#include "host/paths.h"

#include <fcntl.h>
#include <unistd.h>

namespace graft {
namespace {

bool runsSamePrograms(GitConfig before, GitConfig after)
{
    std::erase_if(before.settings, std::mem_fn(&GitSetting::isHarmless));
    std::erase_if(after.settings, std::mem_fn(&GitSetting::isHarmless));
    return after.isUnderstood && before.settings == after.settings;
}

Path pathOfFile(const GitGuard &guard, const std::string &name)
{
    return name.empty() ? guard.path : guard.path / name;
}

} // namespace

GitWatch::GitWatch(Path root, bool hasMounts, std::shared_ptr<GitFinder> finder, std::shared_ptr<Made> made,
                   const Path &records)
    : m_root(std::move(root))
    , m_hasMounts(hasMounts)
    , m_finder(std::move(finder))
    , m_made(std::move(made))
    , m_record(records)
{}

void GitWatch::finishAbandoned(const Path &records)
{
    // Another thread would take a record that is being used for a living process's, and go on too soon.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    CrashRecord::collect(records, [&](const std::string &bytes, time_t touched) {
        try {
            const Json record = Json::from_msgpack(bytes);
            GitWatch watch(record.at("root").get<std::string>(), false, std::make_shared<GitFinder>(),
                           std::make_shared<Made>(), records);
            watch.restore(record);
            watch.m_commandsEnded = touched + 3 * aliveInterval.count();
            watch.review(Review::Programs);
            for (const Path &path : watch.takeUndone())
                logWarning(fill(
                    Tr::tr(
                        "%1 changed after a command began that Graft did not see end. The change is set aside as a .refused file."),
                    path));
        } catch (const std::exception &error) {
            logWarning(fill(Tr::tr("cannot check what an interrupted command did to git's files: %1"),
                            error.what()));
        }
    });
}

void GitWatch::distrustMounts()
{
    const std::scoped_lock lock(m_mutex);
    m_hasMounts = false;
}

// MessagePack, since neither names nor contents need be UTF-8.
std::string GitWatch::saved() const
{
    Json record{{"root", m_root.native()},
                {"outer", m_outerFolder.value_or(m_root).native()},
                {"guards", Json::array()}};
    for (const auto &[key, files] : m_known.value_or(Known())) {
        Json guard{{"name", key.second}, {"isMounted", !files}, {"files", Json::object()}};
        if (key.first)
            guard["owner"] = *key.first;
        for (const auto &[name, file] : files.value_or(Files()))
            guard["files"][name] = Json::array({file.mode, file.content});
        record["guards"].push_back(std::move(guard));
    }
    std::string bytes;
    Json::to_msgpack(record, bytes);
    return bytes;
}

void GitWatch::restore(const Json &record)
{
    m_outerFolder = record.at("outer").get<std::string>();
    Known &known = m_known.emplace();
    for (const Json &guard : record.at("guards")) {
        Files files;
        for (const auto &[name, file] : guard.at("files").items())
            files[name] = {file.at(0).get<mode_t>(), file.at(1).get<std::string>()};
        const Key key{guard.contains("owner") ? std::optional(guard["owner"].get<uint64_t>()) : std::nullopt,
                      guard.at("name").get<std::string>()};
        known[key] = guard.at("isMounted") == true ? std::nullopt : std::optional(std::move(files));
    }
}

GitLayout GitWatch::review(Review scope, const std::vector<Path> &unguarded)
{
    const std::scoped_lock lock(m_mutex);
    GitLayout layout = m_finder->find(m_root);
    const size_t undoneBefore = m_undone.size();
    std::exception_ptr failure;
    for (const GitGuard &guard : layout.guards) {
        const auto holdsGuard = [&](const Path &folder) { return isWithin(guard.path, folder); };
        if (!m_known || !(holdsGuard(m_root) || holdsGuard(m_outerFolder.value_or(m_root)))
            || std::ranges::any_of(unguarded, holdsGuard))
            continue;
        try {
            // A new one without an owner counts only if what refers to it is accepted.
            if (const auto known = m_known->find(keyOf(guard)); known == m_known->end() && guard.owner)
                checkNew(guard);
            else if (known != m_known->end() && known->second)
                checkKnown(guard, *known->second, scope);
        } catch (const Error &) {
            failure = std::current_exception();
        }
    }
    if (failure)
        std::rethrow_exception(failure);
    if (m_undone.size() != undoneBefore)
        layout = m_finder->find(m_root);
    findMade(layout);
    remember(layout);
    m_record.write(saved());
    std::erase_if(layout.guards, [this](const GitGuard &guard) { return m_made->contains(keyOf(guard)); });
    return layout;
}

std::vector<Path> GitWatch::takeUndone()
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_undone, {});
}

GitWatch::Key GitWatch::keyOf(const GitGuard &guard)
{
    return {guard.owner, guard.owner ? guard.path.filename() : guard.path};
}

GitWatch::Files GitWatch::filesOf(const GitGuard &guard)
{
    Files files;
    const auto add = [&](const std::string &name) {
        const Path path = pathOfFile(guard, name);
        std::error_code error;
        if (const auto status = statusOf(path)) {
            files[name] = {status->st_mode, S_ISLNK(status->st_mode)
                                                ? read_symlink(path, error).string()
                                                : readStart(path, 64 << 20).value_or("")};
        }
    };
    const auto status = statusOf(guard.path);
    if (guard.kind == GitGuard::Kind::Hooks && status && S_ISDIR(status->st_mode)
        && (status->st_mode & S_IRUSR) != 0) {
        for (const Path &hook : entriesIn(guard.path)) {
            if (hook.extension() != ".sample" && hook.extension() != ".refused")
                add(hook.filename());
        }
    } else if (status) {
        add("");
    }
    return files;
}

void GitWatch::findMade(const GitLayout &layout)
{
    Made made;
    std::vector<Path> trees;
    // A tree's `.git` file comes before the hooks folder that a setting names in it.
    for (const GitGuard &guard : layout.guards) {
        const Key key = keyOf(guard);
        const auto holdsGuard = [&](const Path &tree) { return isWithin(guard.path, tree); };
        const bool isNew = m_known && !m_known->contains(key);
        if (!m_made->contains(key) && !(isNew && (guard.owner || std::ranges::any_of(trees, holdsGuard))))
            continue;
        made.insert(key);
        if (guard.kind == GitGuard::Kind::Pointer)
            trees.push_back(guard.path.parent_path());
    }
    *m_made = std::move(made);
}

void GitWatch::remember(const GitLayout &layout)
{
    m_outerFolder = layout.outerFolder;
    m_known.emplace();
    for (const GitGuard &guard : layout.guards) {
        const auto status = statusOf(guard.path);
        const bool isMounted =
            m_hasMounts && !m_made->contains(keyOf(guard)) && status && !S_ISLNK(status->st_mode);
        m_known->emplace(keyOf(guard), isMounted ? std::nullopt : std::optional(filesOf(guard)));
    }
}

void GitWatch::checkKnown(const GitGuard &guard, const Files &before, Review scope)
{
    const Files now = filesOf(guard);
    // What a command could have made that way in the first place, it may change it to.
    const bool isMade = m_made->contains(keyOf(guard));
    if (now == before || (isMade && guard.kind == GitGuard::Kind::Pointer))
        return;
    if (guard.kind == GitGuard::Kind::Config && (scope == Review::Programs || isMade || before.empty())
        && !now.empty() && S_ISREG(now.at("").mode)
        && runsSamePrograms(GitConfig::parse(before.empty() ? "" : before.at("").content),
                            GitConfig::parse(now.at("").content)))
        return;
    for (const auto &[name, file] : now) {
        if (!before.contains(name))
            replace(pathOfFile(guard, name), std::nullopt);
    }
    for (const auto &[name, file] : before) {
        if (!now.contains(name) || now.at(name) != file)
            replace(pathOfFile(guard, name), file);
    }
}

// A repository that a command made stays, without anything that would run.
void GitWatch::checkNew(const GitGuard &guard)
{
    for (const auto &[name, file] : filesOf(guard)) {
        if (guard.kind == GitGuard::Kind::Pointer)
            continue;
        if (guard.kind == GitGuard::Kind::Redirect && S_ISREG(file.mode) && trimmed(file.content) == "../.."
            && isOfWorktree(guard.path.parent_path()))
            continue;
        if (guard.kind != GitGuard::Kind::Config || !S_ISREG(file.mode)) {
            replace(pathOfFile(guard, name), std::nullopt);
            continue;
        }
        GitConfig config = GitConfig::parse(file.content);
        const size_t dropped = std::erase_if(config.settings, [&](const GitSetting &setting) {
            // A submodule has this; elsewhere it would have the user's next checkout write outside.
            if (setting.name() == "core.worktree")
                return !isWithin(resolvePath(guard.path.parent_path() / setting.value), m_root);
            return !setting.isHarmless();
        });
        if (dropped > 0 || !config.isUnderstood)
            replace(guard.path, File{file.mode, config.text()});
    }
}

void GitWatch::replace(const Path &path, const std::optional<File> &file)
{
    // No program can set this time.
    if (const auto status = statusOf(path) ? statusOf(path) : statusOf(path.parent_path());
        status && m_commandsEnded && status->st_ctime > *m_commandsEnded)
        return;
    const Descriptor folder = makeResolvedFolder(path.parent_path());
    const std::string name = path.filename();
    const std::string aside = fill("%1.%2.refused", firstBytes(name, 200), api::newId().substr(0, 8));
    const auto check = [&](bool succeeded) {
        if (!succeeded)
            throw systemError(fill(Tr::tr("cannot undo a command's change to %1"), path));
    };
    // The command may have made the folder read-only.
    std::error_code ignored;
    permissions(Path(fill("/proc/self/fd/%1", folder.number())), std::filesystem::perms::owner_all,
                std::filesystem::perm_options::add, ignored);
    check(::renameat(folder.number(), name.c_str(), folder.number(), aside.c_str()) == 0 || errno == ENOENT);
    if (file && S_ISLNK(file->mode)) {
        check(::symlinkat(file->content.c_str(), folder.number(), name.c_str()) == 0);
    } else if (file && S_ISREG(file->mode)) {
        const Descriptor restored = openResolved(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
        check(restored && writeAll(restored, file->content)
              && ::fchmod(restored.number(), file->mode & 0777) == 0);
    }
    m_undone.push_back(path);
}

} // namespace graft
