#include "form.h"
#include "host/mcp.h"
#include "host/mcpsources.h"
#include "host/mcpswitches.h"
#include "host/secrets.h"
#include "host/workspace.h"
#include "loader/launch.h"
#include "remote/remote.h"

// What the page "MCP servers" of Settings needs.
namespace graft {
namespace {

constexpr size_t descriptionBytes = 300;
constexpr size_t shortestSecret = 8;

// A server may print what it was given.
std::string withoutOwnSecrets(std::string text, const api::McpServerConfig &config)
{
    for (const auto *values : {&config.env, &config.headers}) {
        for (const auto &[name, value] : *values) {
            // The token alone, where a scheme comes before it.
            const std::string secret = value.substr(value.rfind(' ') + 1);
            if (secret.size() >= shortestSecret && !secret.starts_with('/'))
                maskSecret(text, secret, api::secretMask);
        }
    }
    return text;
}

void requireFree(const Json &entries, const std::string &name)
{
    if (entries.contains(name))
        throw Error(Tr::tr("There is a server named %1 already."), name);
}

void requireKnown(const Json &entries, const std::string &name)
{
    if (!entries.contains(name))
        throw Error(Tr::tr("There is no server named %1 any more."), name);
}

std::vector<std::string> switched(std::vector<std::string> disabled, const std::string &tool, bool isOn)
{
    std::erase(disabled, tool);
    if (!isOn)
        disabled.push_back(tool);
    return disabled;
}

struct Page
{
    api::McpOverview overview() const
    {
        api::McpOverview overview{sources.userFile(), launch.isSafeMode};
        std::map<api::McpServerRef, api::McpServerEntry> entries;
        for (const McpServerPtr &server : mcp.servers()) {
            api::McpServerStatus status = server->status();
            status.reason = withoutOwnSecrets(status.reason, server->config());
            for (api::McpToolStatus &tool : status.tools)
                tool.description = std::string(firstBytes(tool.description, descriptionBytes));
            entries.try_emplace({status.name, status.folder}, status, isOwn(*server));
        }
        for (const McpSourceProblem &problem : sources.problems()) {
            const api::McpServerStatus status{problem.name, problem.folder,        problem.file,
                                              {},           api::McpState::Failed, problem.text};
            if (problem.name.empty()
                || !entries.try_emplace({problem.name, problem.folder}, status, problem.folder.empty(), true)
                        .second)
                overview.problems.push_back(
                    {problem.file, problem.folder, problem.text, problem.awaitsTrust});
        }
        for (auto &[ref, entry] : entries)
            overview.servers.push_back(std::move(entry));
        return overview;
    }

    Task<> prepare(std::string cwd, Stop stop) const
    {
        co_await sources.prepare(co_await offThread([&] { return resolveWorkspace(cwd); }), stop);
    }

    api::McpServerForm describe(const std::string &name) const
    {
        requireKnown(sources.entries(), name);
        return formOf(name, sources.entries()[name]);
    }

    Task<> save(api::SaveMcpServerParams params, Stop stop) const
    {
        const auto change = [params](Json &entries) {
            Json entry;
            if (!params.formerName.empty()) {
                requireKnown(entries, params.formerName);
                entry = entries[params.formerName];
                entries.erase(params.formerName);
            }
            const std::string name(trimmed(params.form.name));
            requireFree(entries, name);
            entries[name] = withForm(entry, params.form);
        };
        return sources.edit(change, std::move(stop));
    }

    Task<> addFromJson(const std::string &text, Stop stop) const
    {
        const Json added = sources.entriesIn(text);
        if (added.empty() || added.contains("command") || added.contains("url"))
            throw Error(Tr::tr("This names no server. Give each a name, as in %1"),
                        R"({"mcpServers": {"NAME": {"command": "…"}}})");
        const auto change = [added](Json &entries) {
            for (const auto &[name, entry] : added.get_ref<const Json::object_t &>()) {
                requireFree(entries, name);
                entries[name] = entry;
            }
        };
        return sources.edit(change, std::move(stop));
    }

    Task<> remove(const std::string &name, Stop stop) const
    {
        return sources.edit([name](Json &entries) { entries.erase(name); }, std::move(stop));
    }

    Task<> flip(const api::McpSwitchParams &params, Stop stop) const
    {
        const McpServerPtr server = find(params.server);
        if (!isOwn(*server)) {
            JsonPath path = mcpSwitchesOf(server->config());
            if (params.tool)
                path.insert(path.end(), {"tools", *params.tool});
            else
                path.emplace_back("enabled");
            return settings.set(std::move(path), params.isOn, std::move(stop));
        }
        const auto change = [params](Json &entries) {
            requireKnown(entries, params.server.name);
            Json &entry = entries[params.server.name];
            if (params.tool) {
                const auto tools = switched(entry.value("disabledTools", std::vector<std::string>()),
                                            *params.tool, params.isOn);
                setValueAt(entry, {"disabledTools"}, tools.empty() ? Json() : Json(tools));
            } else {
                entry.erase("enabled");
                setValueAt(entry, {"disabled"}, params.isOn ? Json() : Json(true));
            }
        };
        return sources.edit(change, std::move(stop));
    }

    void restart(const api::McpServerRef &ref) const { find(ref)->reconnect(); }

    std::string log(const api::McpServerRef &ref) const
    {
        const McpServerPtr server = find(ref);
        return withoutOwnSecrets(server->log(), server->config());
    }

    McpServerPtr find(const api::McpServerRef &ref) const
    {
        for (const McpServerPtr &server : mcp.servers()) {
            if (server->name() == ref.name && server->config().options.folder == ref.folder)
                return server;
        }
        throw Error(Tr::tr("There is no server named %1 any more."), ref.name);
    }

    bool isOwn(const McpServer &server) const { return server.config().options.origin == sources.userFile(); }

    const Launch &launch;
    Mcp &mcp;
    McpSources &sources;
    Settings &settings;
};

void apply(Context ctx, Launch &launch, Mcp &mcp, McpSources &sources, Settings &settings, Remote &remote)
{
    const auto &page = ctx.make<Page>(launch, mcp, sources, settings);
    const Condition changed;
    ctx.on<McpChange>([changed] { changed.notifyAll(); });
    ctx.on<McpSourcesChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchMcpServers>(ctx, changed, [&page] { return page.overview(); });
    remote.handle<api::PrepareMcpFolder>(ctx, std::bind_front(&Page::prepare, &page));
    remote.handle<api::DescribeMcpServer>(ctx, std::bind_front(&Page::describe, &page));
    remote.handle<api::SaveMcpServer>(ctx, std::bind_front(&Page::save, &page));
    remote.handle<api::AddMcpServersFromJson>(ctx, std::bind_front(&Page::addFromJson, &page));
    remote.handle<api::RemoveMcpServer>(ctx, std::bind_front(&Page::remove, &page));
    remote.handle<api::SwitchMcp>(ctx, std::bind_front(&Page::flip, &page));
    remote.handle<api::RestartMcpServer>(ctx, std::bind_front(&Page::restart, &page));
    remote.handle<api::ReadMcpLog>(ctx, std::bind_front(&Page::log, &page));
}

GRAFT_PLUGIN("mcp-settings", apply)

} // namespace
} // namespace graft
