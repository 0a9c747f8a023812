#pragma once

#include "support/scratch.h"

#include <QApplication>
#include <QWidget>
#include <fstream>

// What a tree and its process hold, to see that a plugin leaves nothing behind.
namespace graft::test {

using Census = std::multiset<std::string>;

inline void countFibers(const Fiber &fiber, Census &census)
{
    census.insert(fill("%1 is %2", fiber.name(), reflect::nameOf(fiber.state())));
    for (const std::string &effect : fiber.effects())
        census.insert(fill("%1 has %2", fiber.name(), effect));
    for (const FiberPtr &child : fiber.children())
        countFibers(*child, census);
}

// What this process holds of the machine's and of Qt's. Idle pool threads and their wake-up descriptors come
// and go.
inline Census countResources()
{
    Census census;
    for (const auto &entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        std::error_code closed;
        const std::string target = read_symlink(entry, closed);
        if (!target.starts_with("/proc") && !target.contains("eventfd"))
            census.insert("descriptor " + target.substr(0, target.find(":[")));
    }
    for (const auto &thread : std::filesystem::directory_iterator("/proc/self/task")) {
        std::ifstream children(thread.path() / "children");
        for (int child = 0; children >> child;)
            census.insert("child process");
    }
    for (const QWidget *widget : QApplication::allWidgets())
        census.insert(fill("widget %1 %2", widget->metaObject()->className(), widget->accessibleName()));
    return census;
}

inline Census censusOf(const Tree &tree)
{
    Census census = countResources();
    countFibers(tree.root.fiber(), census);
    return census;
}

// A tree that has just started may still be probing the sandbox and the login shell.
inline Census censusAtRest(const Tree &tree)
{
    Census last;
    for (int unchanged = 0; unchanged < 5;) {
        wait(sleep(Milliseconds(100), {}));
        const Census now = censusOf(tree);
        unchanged = std::exchange(last, now) == now ? unchanged + 1 : 0;
    }
    return last;
}

// Empty once the count is back to what it was; otherwise what differs.
inline std::string leftovers(const Census &before, const std::function<Census()> &count)
{
    std::vector<std::string> differences;
    const bool isSame = eventually([&] { return count() == before; }, Milliseconds(10'000));
    if (!isSame)
        std::ranges::set_symmetric_difference(before, count(), std::back_inserter(differences));
    return join(differences, "; ");
}

// Disables each row and enables it again. If that starves an essential row, the loader undoes it, to the same
// effect. Returns the first fault, or nothing.
inline std::string cycleEveryRow(const Scratch &user, const Tree &tree, std::set<std::string> &cycled)
{
    const Census loaded = censusAtRest(tree);
    for (const Row &row : std::vector(tree.loader.rows())) {
        const FiberPtr fiber = tree.loader.fiberOf(row.id);
        if (!fiber || fiber->state() != FiberState::Active)
            return row.id + " is not active";
        for (const std::string &patch :
             {fill("- {id: %1, disabled: true, essential: false}", row.id), std::string()}) {
            user.write(user.profilePatch, patch);
            tree.reload();
            if (fiber->state() != FiberState::Disposed)
                return row.id + " did not unload";
        }
        if (const std::string left = leftovers(loaded, [&] { return censusOf(tree); }); !left.empty())
            return row.id + " left " + left;
        cycled.insert(row.name);
        for (const FiberPtr &child : tree.loader.fiberOf(row.id)->children())
            cycled.insert(child->name());
    }
    return {};
}

} // namespace graft::test
