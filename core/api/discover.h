#pragma once

#include "remote/declare.h"

// What the user has set up for other agents, on the host's machine.
namespace graft::api {

/// It holds no secret.
struct Finding
{
    enum class Kind {
        Plugin,
        Marketplace,
        Skill,
        Commands,
        Agents,
        Hooks,
        McpServer,
        Instructions,
        Provider,
        Other
    };
    /// Only New can be imported. With Taken, the user has something else of its name.
    enum class State { New, Imported, Taken, NotCarried };

    Kind kind = Kind::Other;
    std::string name;
    /// One line.
    std::string description;
    /// The file or folder that it was found in.
    std::string place;
    State state = State::New;
    /// Why it is not carried. Or, if it is New, why it is imported only when chosen by itself.
    std::string note;
    /// AGENT/KIND/NAME.
    std::string id;
    /// If it becomes a package, what to install in place of calling ImportFinding.
    std::string source;

    bool isSuggested() const { return state == State::New && note.empty(); }
};

struct FoundHome
{
    /// Such as "Claude Code".
    std::string title;
    std::vector<Finding> findings;
    /// The files that cannot be read. These quote nothing of them.
    std::vector<std::string> problems;
};
/// Only reads. An agent of which nothing was found is left out.
using Discover = Method<"discover/list", Nothing, std::vector<FoundHome>>;

struct FindingRef
{
    std::string id;
};
/// Does nothing if it has been imported.
using ImportFinding = Method<"discover/import", FindingRef>;

inline QString describe(Finding::Kind kind)
{
    return std::array{Tr::tr("Plugin"),   Tr::tr("Marketplace"), Tr::tr("Skill"),      Tr::tr("Commands"),
                      Tr::tr("Agents"),   Tr::tr("Hooks"),       Tr::tr("MCP server"), Tr::tr("Instructions"),
                      Tr::tr("Provider"), Tr::tr("Other")}[size_t(kind)];
}

inline QString describe(Finding::State state)
{
    return std::array{Tr::tr("New"), Tr::tr("Imported"), Tr::tr("Name in use"),
                      Tr::tr("Not carried over")}[size_t(state)];
}

} // namespace graft::api
