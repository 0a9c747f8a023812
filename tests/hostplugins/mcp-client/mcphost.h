#pragma once

#include "host/approval.h"
#include "host/mcp.h"
#include "host/tools.h"
#include "loader/catalog.h"
#include "mcp-packages/packages.h"
#include "servers.h"

namespace graft::test {

inline api::McpServerConfig nodeServer(const std::string &name, std::vector<std::string> arguments)
{
    return {.serverName = name,
            .command = "node",
            .args = std::move(arguments),
            .reconnect = {.initialDelayMs = 10}};
}

inline api::McpServerConfig plain(const Scratch &user, const std::string &script = {},
                                  const std::string &name = "plain")
{
    return nodeServer(name, {writeMcpScript(user, api::newId(), plainServer + script)});
}

inline api::McpServerConfig everything()
{
    return nodeServer("all", {officialMcpServer("everything"), "stdio"});
}

/// A patch with a row for each server, which gives them all the time they need unless `tools` says otherwise.
inline void writePatch(const Scratch &user, const std::vector<api::McpServerConfig> &servers,
                       Json tools = Json::object())
{
    tools.emplace("startWaitMs", 60'000);
    Json patches{{{"id", "mcp"}, {"config", {{"tools", tools}}}}};
    for (const api::McpServerConfig &server : servers)
        patches.push_back(
            {{"insert",
              {{{"id", "mcp-" + server.serverName}, {"name", "mcp-client"}, {"config", toJson(server)}}}}});
    user.write(user.profilePatch, dumpJson(patches));
}

/// A server script that listens on loopback.
struct Listening
{
    Listening(const Scratch &user, const std::string &script)
    {
        program.start("node", {qs(writeMcpScript(user, api::newId(), script)), "http"});
        port = nextLine();
    }

    std::string nextLine()
    {
        if (!eventually([this] { return program.canReadLine(); }))
            throw Error("the server says nothing: %1", program.readAllStandardError().toStdString());
        return program.readLine().trimmed().toStdString();
    }

    api::McpServerConfig config(const std::string &name, const std::string &path = "/mcp") const
    {
        return {.serverName = name,
                .url = "http://127.0.0.1:" + port + path,
                .reconnect = {.initialDelayMs = 10}};
    }

    Program program;
    std::string port;
};

/// The host's tree in this process, with one session and a user who answers its approvals.
struct McpHost : Scratch
{
    McpHost()
    {
        writePatch(*this, {});
        tree.emplace(Side::Host, std::vector<std::string>{});
        // No window is there to fill in a form.
        tree->loader.fiberOf("mcp-elicitation")->dispose();
        wait(tree->kernel.settled());
        agent = open(work);
        tree->root.on<ApprovalRequest>(
            [this](const AgentPtr &, const api::ApprovalAsked &request, const Next<api::ApprovalAnswer> &,
                   const Stop &) {
                asked.push_back(request);
                return ready(api::ApprovalAnswer{outcome});
            },
            {.prepend = true});
        tree->root.on<SessionAppended>([this](Session *, const api::SessionEvent &event) {
            if (const auto output = event.as<api::ToolOutput>())
                progress.push_back(output->text);
        });
    }

    AgentPtr open(const Path &cwd) const
    {
        const AgentPtr opened = wait(tree->service<Agents>().open(api::newId(), cwd.string(), {}));
        opened->session().append(api::ModelSelection{"deepseek", "scripted"});
        return opened;
    }

    /// Returns once it is no longer starting.
    McpServerPtr add(const api::McpServerConfig &config)
    {
        fiber = tree->root.mount(shippedPlugin("mcp-client"), toJson(config));
        wait(fiber->settled({}));
        for (const McpServerPtr &server : tree->service<Mcp>().servers()) {
            if (server->name() == config.serverName
                && server->config().options.folder == config.options.folder
                && eventually([&] { return server->state() != api::McpState::Starting; }))
                return server;
        }
        throw Error("%1 is still starting", config.serverName);
    }

    Task<ToolResult> start(const std::string &name, const Json &arguments = Json::object(),
                           const Stop &stop = {}) const
    {
        return tree->service<Tools>().execute({api::newId(), name, dumpJson(arguments)}, agent, stop);
    }
    ToolResult call(const std::string &name, const Json &arguments = Json::object()) const
    {
        return wait(start(name, arguments));
    }
    std::string text(const std::string &name, const Json &arguments = Json::object()) const
    {
        return api::textOf(call(name, arguments).content);
    }

    std::string listed(const AgentPtr &of = {}) const
    {
        std::vector<std::string> names;
        for (const api::ToolSchema &tool : tree->service<Tools>().schemas((of ? of : agent)->scope())) {
            if (tool.name.starts_with("mcp"))
                names.push_back(tool.name);
        }
        return join(names, " ");
    }

    api::TurnEndKind turn(std::vector<Reply> replies)
    {
        model.add(std::move(replies));
        agent->send(api::userMessage("Go."));
        return wait(agent->whenIdle({})).kind;
    }

    std::vector<api::ApprovalAsked> asked;
    api::ApprovalOutcome outcome = api::ApprovalOutcome::AllowedOnce;
    std::vector<std::string> progress;
    std::optional<Tree> tree;
    AgentPtr agent;
    /// Of the server added last.
    FiberPtr fiber;
};

inline bool isRunning(const std::string &pid)
{
    return QFile::exists(qs("/proc/" + pid + "/cwd"));
}

} // namespace graft::test
