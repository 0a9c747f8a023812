#include "host/fs.h"
#include "kernel/plugin.h"

namespace graft {
namespace {

/// By session and path.
using SeenVersions = std::map<std::string, std::map<std::string, FileVersion>>;

void apply(Context ctx)
{
    auto &seen = ctx.make<SeenVersions>();
    ctx.on<FsObserved>([&seen](const AgentPtr &agent, const Path &path, FileVersion version) {
        seen[agent->id()][path] = version;
    });
    ctx.on<FsWriteIntent>(
        [&seen](const AgentPtr &agent, const Path &path, FileVersion version) -> std::optional<std::string> {
            const auto &versions = seen[agent->id()];
            if (const auto last = versions.find(path); last == versions.end())
                return "Read the file before you change it.";
            else if (last->second != version)
                return "The file has changed since you read it. Read it again, and keep what has changed.";
            return std::nullopt;
        });
    ctx.on<SessionRemoved>([&seen](const std::string &id) { seen.erase(id); });
}

} // namespace

GRAFT_PLUGIN("fs-observation-policy", apply)

} // namespace graft
