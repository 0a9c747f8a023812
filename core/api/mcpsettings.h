#pragma once

#include "api/mcp.h"
#include "api/secretmask.h"
#include "remote/declare.h"

// What a client shows of the MCP servers, and changes.
namespace graft::api {

struct McpServerRef
{
    auto operator<=>(const McpServerRef &) const = default;

    std::string name;
    std::string folder;
};

struct McpServerEntry
{
    bool operator==(const McpServerEntry &) const = default;

    McpServerStatus status;
    /// It is in the user's mcp.json, and so can be edited and removed.
    bool isOwn = false;
    /// Its entry cannot be used, so there is nothing to switch or restart. It counts as failed.
    bool isMistaken = false;
};

struct McpFileProblem
{
    bool operator==(const McpFileProblem &) const = default;

    std::string file;
    /// Empty for the user's own.
    std::string folder;
    std::string text;
    bool awaitsTrust = false;
};

struct McpOverview
{
    std::string userFile;
    bool isSafeMode = false;
    /// By name, and then by folder.
    std::vector<McpServerEntry> servers;
    std::vector<McpFileProblem> problems;
};
using WatchMcpServers = Stream<"mcp/watch", Nothing, McpOverview>;

/// Starts the servers that a session in this folder would have.
using PrepareMcpFolder = Method<"mcp/prepare", std::string>;

struct McpServerForm
{
    std::string name;
    /// A command line, or an http or https address.
    std::string target;
    std::map<std::string, std::string> env;
    std::map<std::string, std::string> headers;
};
/// Takes the name of one of the user's own.
using DescribeMcpServer = Method<"mcp/describe", std::string, McpServerForm>;

struct SaveMcpServerParams
{
    /// Of the server that is edited; empty for a new one.
    std::string formerName;
    McpServerForm form;
};
/// These two fail, and save nothing, if a name is taken.
using SaveMcpServer = Method<"mcp/save", SaveMcpServerParams>;
using AddMcpServersFromJson = Method<"mcp/add-json", std::string>;
using RemoveMcpServer = Method<"mcp/remove", std::string>;

struct McpSwitchParams
{
    McpServerRef server;
    /// Without one, the whole server.
    std::optional<std::string> tool;
    bool isOn = true;
};
using SwitchMcp = Method<"mcp/switch", McpSwitchParams>;
using RestartMcpServer = Method<"mcp/restart", McpServerRef>;
using ReadMcpLog = Method<"mcp/log", McpServerRef, std::string>;

} // namespace graft::api
