#pragma once

#include "client/clientscripts.h"
#include "client/slots.h"
#include "lists.h"

// Client scripts in a window.
namespace graft::test {

/// The text of a client module whose `apply` has this body, which begins on line 3.
inline std::string clientScript(const std::string &body)
{
    return "export const inject = ['slots', 'commands', 'themes', 'overlays', 'host', 'timer']\n"
           "export function apply(ctx, config) {\n"
           + body + "\n}\n";
}

/// Makes the profile's only script the row "view", in view.mjs.
inline void addClientScript(const Scratch &user, const std::string &body,
                            const std::string &otherPatches = {})
{
    user.write(user.profilePatch.parent_path() / "view.mjs", clientScript(body));
    user.write(user.profilePatch,
               "- { id: client, insert: [{ id: view, name: ./view.mjs }] }\n" + otherPatches);
}

inline std::string problemOf(const Desktop &desktop, const std::string &row = "view")
{
    return wait(desktop.tree.service<ClientScripts>().settled(row, {})).problem;
}

/// Waits for an entry of the row, which is a tab, and brings it into view.
inline void showTabOf(const Desktop &desktop, const std::string &row = "view", size_t entry = 0)
{
    const auto [slot, key] = wait(desktop.tree.service<ClientScripts>().settled(row, {})).entries.at(entry);
    Q_EMIT desktop.tree.service<Slots>().chosen(slot, key);
}

} // namespace graft::test
