#pragma once

#include "api/discover.h"
#include "kernel/files.h"
#include "kernel/registry.h"

namespace graft {

/// How a finding is imported.
namespace recipe {

/// Is put together from these, and then installed like any other.
struct Package
{
    /// As it will most likely be installed.
    std::string name;
    /// Files and folders, by their paths in the package. An empty path is the package itself.
    std::map<Path, Path> copies;
    /// Texts, by their paths in the package.
    std::map<Path, std::string> files;
    /// The folder of a marketplace whose entry of this name describes it; or empty.
    Path marketplace;
};

struct Marketplace
{
    std::string source;
};

/// A folder with a SKILL.md, or a lone Markdown file.
struct Skill
{
    Path path;
};

/// As in an mcp.json, with its secrets.
struct McpServer
{
    Json entry;
};

struct Instructions
{
    Path file;
};

struct Provider
{
    /// As under models.providers in settings.json.
    Json settings;
    std::string key;
};

} // namespace recipe

struct Found
{
    /// Its id and source are filled in later, and so is its state unless it is NotCarried.
    api::Finding info;
    std::variant<std::monostate, recipe::Package, recipe::Marketplace, recipe::Skill, recipe::McpServer,
                 recipe::Instructions, recipe::Provider>
        recipe;
};

struct HomeContents
{
    std::vector<Found> found;
    std::vector<std::string> problems;
};

/// Knows where one agent keeps what its user has set up.
struct HomeAdapter
{
    std::string title;
    /// Called on another thread. It changes and runs nothing.
    std::function<HomeContents()> read;
};

/// Finds what the user has set up for other agents, and copies it. Nothing of theirs or of Graft's is
/// replaced.
class Discovery
{
public:
    static constexpr std::string_view serviceName = "discovery";
    virtual ~Discovery() = default;

    /// As api/discover.h describes them. Those that take an id throw if nothing has it.
    virtual Task<std::vector<api::FoundHome>> list(Stop stop) = 0;
    virtual Task<api::Finding> find(std::string id, Stop stop) = 0;
    virtual Task<> import(std::string id, Stop stop) = 0;

    /// By the first part of their findings' ids.
    Registry<HomeAdapter> adapters{"adapter of an agent's home"};
};

} // namespace graft
