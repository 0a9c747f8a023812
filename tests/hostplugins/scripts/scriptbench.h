#pragma once

#include "../machine/workbench.h"
#include "host/scripts.h"

#include <fstream>

namespace graft::test {

/// A script whose `apply` has this body, in which tool(name, execute) registers a tool.
inline std::string scriptOf(std::string_view body, std::string_view inject = "'tools'")
{
    return fill(R"(import fs from 'node:fs'
export const inject = [%2]
export async function apply(ctx, config) {
  const tool = (name, execute, more) => ctx.tools.register({ name, description: name, parameters: {}, execute, ...more });
  %1
})",
                body, inject);
}

/// Its tool `js` runs the code that it is given as the body of a function.
inline const std::string evaluator =
    R"(tool('js', ({ code }, exec) => eval(`(async () => { ${code} })()`));)";

inline constexpr std::string_view impatient =
    "- { id: scripts, config: { answerLimitMs: 1500, restarts: 1, backoffMs: 1, memoryMiB: 200 } }";

/// Those whose private home is this user's.
inline int countScriptProcesses(const Scratch &user)
{
    int count = 0;
    for (const auto &process : std::filesystem::directory_iterator("/proc")) {
        std::string variables;
        std::getline(std::ifstream(process.path() / "environ"), variables, '\n');
        count += variables.contains(fill("DSH_HOME=%1", user.root)) ? 1 : 0;
    }
    return count;
}

class ScriptBench : public Workbench
{
public:
    explicit ScriptBench(std::string_view patch = {})
        : Workbench(patch)
        , m_patch(patch)
    {}

    Scripts &scripts() const { return tree->service<Scripts>(); }
    void settle() const { wait(scripts().ready({})); }

    void addPatch(const std::string &patch)
    {
        m_patch += "\n" + patch;
        write(profilePatch, m_patch);
        tree->reload();
        settle();
    }

    /// Adds a row that names a new file by its path, which is then `package`.
    void add(const std::string &id, const std::string &code, const std::string &fields = {})
    {
        package = write(root / "plugins" / (id + ".mjs"), code);
        addPatch(fill("- insert:\n  - id: %1\n    name: %2\n    %3", id, dumpJson(package), fields));
    }

    /// Makes a package whose one row has its name.
    Path makePackage(const std::string &name, const Path &folder, const std::string &code) const
    {
        write(
            folder / "package.json",
            fill(
                R"({"name": "%1", "type": "module", "exports": "./index.js", "dsh": {"bundle": {"patch": "rows.yml"}}})",
                name));
        write(folder / "rows.yml", fill("- insert: [{ id: '%1', name: '%1' }]", name));
        return write(folder / "index.js", code).parent_path();
    }

    void link(const std::string &name, const Path &folder)
    {
        const Path entry = profilePatch.parent_path() / "node_modules" / (package = name);
        create_directories(entry.parent_path());
        create_directory_symlink(folder, entry.native() + ".new");
        rename(Path(entry.native() + ".new"), entry);
    }

    void install(const std::string &name, const Path &folder)
    {
        link(name, folder);
        write(profilePatch.parent_path() / "package.json",
              fill(R"({"dsh": {"profile": {"bundles": ["base", "%1"]}}})", name));
        addPatch("");
    }

    api::ScriptStatus status() const
    {
        const auto all = scripts().list();
        const auto found = std::ranges::find(all, package, &api::ScriptStatus::package);
        return found == all.end() ? api::ScriptStatus{.problem = "not listed"} : *found;
    }

    void grant(const api::Grants &grants) const
    {
        wait(scripts().setGrants(package, grants, {}));
        settle();
    }

    bool hasTool(const std::string &name) const
    {
        return std::ranges::count(tree->service<Tools>().schemas(agent->scope()), name,
                                  &api::ToolSchema::name)
               == 1;
    }
    std::string use(const std::string &tool) { return call(tool, Json::object()); }
    std::string js(const std::string &code) { return call("js", {{"code", code}}); }
    std::string problems() const { return join(tree->loader.problems(), "\n"); }

    std::string package;

private:
    std::string m_patch;
};

} // namespace graft::test
