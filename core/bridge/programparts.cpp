#include "bridge/reader.h"
#include "hooks/hookfile.h"

// MCP servers and hooks, which run programs.
namespace graft {

void PackageReader::addServer(const std::string &name, const Json &entry, bool isPortable)
{
    attempt(fill(Tr::tr("The MCP server %1"), name), [&] {
        const std::string described = describeEntry("-", entry);
        if (!isPortable && described.contains("${CLAUDE_PROJECT_DIR}"))
            throw Error(Tr::tr("it needs the folder of one project, and serves all sessions in Graft"));
        if (entry.contains("headersHelper"))
            throw Error(Tr::tr("Graft runs no program to get a server's headers"));
        if (const std::string command = textAt(entry, {"command"}); command.starts_with("./"))
            pathInPackage(m_root, command);

        api::PackagePart info{api::PackagePart::Kind::McpServer, skillNameFrom(qs(name))};
        info.description = qs(described).section("\n  ", 1).replace("\n  ", ", ").toStdString();
        // It has both where its type says which counts.
        const bool isProgram = !textAt(entry, {"command"}).empty()
                               && !qs(textAt(entry, {"type"})).contains("http", Qt::CaseInsensitive);
        (isProgram ? info.programs : info.addresses).push_back(info.description);
        // As Claude Code names it, which a package's own agents and hooks count on.
        add(info, "part-mcp",
            toJson(ServerPart{{}, fill("plugin_%1_%2", prefixOf(package.name), name), entry, isPortable}));
    });
}

void PackageReader::addHooks(const std::string &name, const Json &document, hooks::Dialect dialect)
{
    const hooks::HookFile file = hooks::HookFile::parse(dialect, document);
    api::PackagePart info{api::PackagePart::Kind::Hooks, skillNameFrom(qs(name))};
    std::set<std::string> events;
    for (const hooks::Hook &hook : file.hooks) {
        events.insert(hook.event);
        info.programs.push_back(fill("%1: %2", hook.event, hook.text()));
    }
    info.description = join({events.begin(), events.end()}, ", ");
    for (const std::string &reason : file.notCarried)
        leaveOut(Tr::tr("A hook"), reason);
    // They go into the row, so that what runs is what was reviewed.
    if (!file.hooks.empty())
        add(info, "hooks", {{"dialect", toJson(dialect)}, {"hooks", document}});
}

} // namespace graft
