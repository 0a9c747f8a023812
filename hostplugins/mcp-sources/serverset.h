#pragma once

#include "host/mcpsources.h"
#include "kernel/fiber.h"

namespace graft {

inline constexpr size_t maxServersInFile = 100;

/// The servers of one file, each a child fiber of `ctx` for as long as this lives.
class ServerSet
{
public:
    /// `folder` is empty for the user's own file.
    ServerSet(Context ctx, Path file, Path folder, bool startsServers = true);
    ~ServerSet();
    Q_DISABLE_COPY_MOVE(ServerSet)

    /// Starts, changes and stops only the servers that differ. If `read` throws, or its text does not parse,
    /// they stay as they are.
    void follow(const std::function<std::string()> &read);
    /// Stops them all, because the folder is not trusted.
    void awaitTrust();

    const Path &file() const { return m_file; }
    const Json &entries() const { return m_entries; }
    std::vector<McpSourceProblem> problems() const;

private:
    struct Running
    {
        Json config;
        FiberPtr fiber;
    };

    void run(std::map<std::string, Json> configs);
    void report(std::vector<McpSourceProblem> problems);

    Context m_ctx;
    Path m_file;
    Path m_folder;
    bool m_startsServers;
    Json m_entries = Json::object();
    std::map<std::string, Running> m_running;
    std::vector<McpSourceProblem> m_problems;
};

} // namespace graft
