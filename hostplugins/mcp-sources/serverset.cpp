#include "serverset.h"

#include "bridge/mcpentry.h"
#include "loader/catalog.h"
#include "loader/commandline.h"
#include "loader/launch.h"
#include "serverfile.h"
#include "storedsecrets.h"

namespace graft {

ServerSet::ServerSet(Context ctx, Path file, Path folder, bool startsServers)
    : m_ctx(std::move(ctx))
    , m_file(std::move(file))
    , m_folder(std::move(folder))
    , m_startsServers(startsServers)
{}

ServerSet::~ServerSet()
{
    for (const auto &[name, running] : m_running)
        running.fiber->dispose();
}

void ServerSet::follow(const std::function<std::string()> &read)
{
    std::optional<ServerFile> file;
    try {
        file.emplace(read());
        if (file->entries().size() > maxServersInFile)
            throw Error(Tr::tr("a file can name at most %1 servers"), maxServersInFile);
    } catch (const Error &error) {
        return report({{{}, m_folder, m_file, error.what()}});
    }
    m_entries = file->entries();
    if (!m_startsServers)
        return;
    std::map<std::string, Json> configs;
    std::vector<McpSourceProblem> problems;
    for (const auto &[name, entry] : m_entries.get_ref<const Json::object_t &>()) {
        try {
            if (file->isRepeated(name))
                throw Error(Tr::tr("another server has the same name"));
            api::McpServerConfig config = configOf(name, entry, m_folder);
            config.options.origin = m_file;
            config.options.enabled &= !m_ctx.get<Launch>().isSafeMode;
            configs[name] = toJson(config);
        } catch (const Error &error) {
            problems.push_back(
                {name, m_folder, m_file, fill(Tr::tr("line %1: %2"), file->lineOf(name), error.what())});
        }
    }
    run(std::move(configs));
    report(std::move(problems));
}

void ServerSet::awaitTrust()
{
    run({});
    report({{{}, m_folder, m_file, fill(Tr::tr("its servers start once you trust the folder")), true}});
}

std::vector<McpSourceProblem> ServerSet::problems() const
{
    std::vector<McpSourceProblem> problems = m_problems;
    for (const auto &[name, running] : m_running) {
        if (running.fiber->state() == FiberState::Failed)
            problems.push_back({name, m_folder, m_file, messageOf(running.fiber->error())});
    }
    return problems;
}

void ServerSet::run(std::map<std::string, Json> configs)
{
    std::erase_if(m_running, [&](const auto &named) {
        const bool isGone = !configs.contains(named.first);
        if (isGone)
            named.second.fiber->dispose();
        return isGone;
    });
    for (auto &[name, config] : configs) {
        Running &running = m_running[name];
        if (!running.fiber) {
            Plugin plugin = shippedPlugin("mcp-client");
            plugin.name += ' ' + name;
            // A folder's file could send them anywhere.
            if (m_folder.empty())
                plugin = withStoredSecrets(std::move(plugin));
            running.fiber = m_ctx.mount(std::move(plugin), config);
        } else if (running.config != config) {
            running.fiber->update(config);
        }
        running.config = std::move(config);
    }
}

void ServerSet::report(std::vector<McpSourceProblem> problems)
{
    if (problems == m_problems)
        return;
    for (const McpSourceProblem &problem : problems) {
        if (std::ranges::count(m_problems, problem) == 0)
            logWarning(withoutControls(problem.name.empty()
                                           ? fill("%1: %2", m_file, problem.text)
                                           : fill("%1: \"%2\", %3", m_file, problem.name, problem.text)));
    }
    m_problems = std::move(problems);
    m_ctx.emit<McpSourcesChange>();
}

} // namespace graft
