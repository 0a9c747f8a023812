#pragma once

#include "support/asuser.h"

namespace graft::test {

/// A package with the one tool `greet`.
struct Package
{
    /// Writes it in the workspace, and returns its folder.
    std::string writeFor(const Scratch &user) const
    {
        Json whole{{"name", name},
                   {"version", "1.0.0"},
                   {"type", "module"},
                   {"exports", {{".", "./index.js"}}},
                   {"dsh", {{"bundle", {{"patch", "./cordis.patch.yml"}}}}}};
        whole.merge_patch(manifest);
        const Path folder = user.work / "packages" / name;
        user.write(folder / "package.json", dumpJson(whole));
        user.write(folder / "cordis.patch.yml",
                   fill("- insert:\n    - {id: '%1', name: '%1'}\n%2", name, patch));
        user.write(folder / "index.js", fill(R"(%1
export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register({
    name: '%2',
    description: 'Greets',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (args, text) => [{ type: 'text', text }] },
    execute: async () => %3,
  })
})",
                                             preamble, tool, answer));
        return folder;
    }

    std::string name = "dsh-greet";
    /// Merged into its package.json.
    Json manifest = Json::object();
    /// JavaScript: the tool's result, and what comes before the plugin.
    std::string answer = "'Good day'";
    std::string preamble;
    /// What follows the insertion of its row.
    std::string patch;
    std::string tool = "greet";
};

/// Verdaccio on loopback, as the user's registry. Only packages named open-* can be had without the token,
/// which the user's .npmrc takes from the environment. Depend on the target test-registry.
class NpmRegistry
{
public:
    explicit NpmRegistry(const Scratch &user)
        : storage(user.root / "registry/storage")
        , m_user(user)
    {
        create_directories(storage);
        m_server.setWorkingDirectory(qs(storage.parent_path().native()));
        m_server.start("node", {qs(Scratch::program("../tests/registry/serve.cjs").native())});
        if (!eventually([this] { return m_server.canReadLine(); }))
            throw Error("the registry did not start: %1", m_server.readAllStandardError().toStdString());
        const QByteArrayList words = m_server.readLine().trimmed().split(' ');
        url = words.front().toStdString();
        qputenv("NPM_TOKEN", words.back());
        user.write(user.home / ".npmrc",
                   fill("registry=%1\n%2:_authToken=${NPM_TOKEN}\nupdate-notifier=false\n", url,
                        url.substr(url.find('/'))));
    }

    void publish(const Package &package, const std::string &tag = "latest") const
    {
        shell(m_user, fill("cd '%1'; npm publish --ignore-scripts --tag %2", package.writeFor(m_user), tag));
    }

    Path storage;
    std::string url;

private:
    const Scratch &m_user;
    Program m_server;
};

} // namespace graft::test
