#include "host/paths.h"
#include "host/sandboxpolicy.h"
#include "host/systemprompt.h"
#include "host/workspace.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

#include <QDir>

// Puts AGENTS.md in the prompt: the home's, then each from the project's root down to the workspace.
namespace graft {
namespace {

constexpr size_t maxFileBytes = size_t(16) << 20;

struct Config
{
    /// In each folder the first of these that exists is used, in any letter case.
    std::vector<std::string> fileNames{"AGENTS.md", "CLAUDE.md"};
    /// Of each file; the model is told to read the rest.
    size_t maxBytes = size_t(64) << 10;
};

std::optional<Path> instructionFileIn(const Path &folder, const Config &config)
{
    const QDir directory(qs(folder.native()));
    for (const std::string &name : config.fileNames) {
        const QStringList found = directory.entryList({qs(name)}, QDir::Files, QDir::Name);
        if (!found.isEmpty())
            return folder / found.front().toStdString();
    }
    return std::nullopt;
}

std::string quote(const Path &file, const Path &target, const Config &config)
{
    const std::string text = qs(readResolvedText(target, maxFileBytes)).replace("\r\n", "\n").toStdString();
    const std::string_view shown = trimmed(firstBytes(trimmed(text), config.maxBytes));
    if (shown.empty())
        return {};
    return fill("\n\n<instructions file=%1>\n%2%3\n</instructions>", dumpJson(file.string()), shown,
                shown.size() < trimmed(text).size() ? "\n[The file goes on. Read the rest before you begin.]"
                                                    : "");
}

std::string gather(const Path &home, const Path &workspace, const Config &config,
                   const SandboxPolicy *policies)
{
    const Path root = projectRootOf(workspace);
    std::vector<Path> folders{workspace};
    while (folders.back() != root)
        folders.push_back(folders.back().parent_path());
    folders.push_back(home);
    std::ranges::reverse(folders);

    std::string quoted;
    for (const Path &folder : folders) {
        try {
            const auto file = instructionFileIn(folder, config);
            if (!file)
                continue;
            // Otherwise a cloned repository or a command could have any file sent to the provider.
            const Path target = canonical(*file);
            if (folder != home && !isWithin(target, root))
                throw Error(Tr::tr("%1 is a link that leads out of the project"), *file);
            if (folder != home && target != *file
                && policies->readingPolicy(workspace).isProtected(target, Access::Read))
                throw Error(Tr::tr("%1 is a link to a private file"), *file);
            quoted += quote(*file, target, config);
        } catch (const std::runtime_error &error) {
            logWarning(fill(Tr::tr("instructions were left out: %1"), error.what()));
        }
    }
    if (quoted.empty())
        return {};
    return "# Instructions from the user and the project\nFollow these. Where they disagree the later one wins, and "
           "the user's own messages win over all. A folder below the workspace may have an AGENTS.md of its own: "
           "read it before you change files there."
           + quoted;
}

void apply(Context ctx, Config config, Launch &launch, SystemPrompt &systemPrompt, SandboxPolicy &policies)
{
    const auto text = [config, home = launch.home, &policies](AgentPtr agent, Stop) {
        return offThread(std::bind_front(gather, home, agent->cwd(), config, &policies));
    };
    systemPrompt.section(ctx, {"instructions", 1000, text});
}

GRAFT_PLUGIN("agent-instructions", apply)

} // namespace
} // namespace graft
