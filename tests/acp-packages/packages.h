#pragma once

#include "kernel/json.h"
#include "support/scratch.h"

#include <fstream>

namespace graft::test {

/// Writes an ES module that can import @agentclientprotocol/sdk and zod. Returns its path.
inline std::string writeAcpScript(const Scratch &user, const std::string &name, const std::string &text)
{
    const Path folder = user.root / "acp-scripts";
    user.write(folder / (name + ".mjs"), text);
    if (!exists(folder / "node_modules"))
        create_directory_symlink(Path(ACP_PACKAGES "/node_modules"), folder / "node_modules");
    return folder / (name + ".mjs");
}

/// Stands between an ACP client and its agent, and checks each message against the official schema of their
/// version. `from` is "agent" or "client". Several agents may share one, one after another or at once.
class AcpTap
{
public:
    explicit AcpTap(const Scratch &user)
        : m_log(user.root / "acp-tap.jsonl")
    {}

    /// The arguments for `node` that run the agent's command behind the tap.
    std::vector<std::string> around(std::vector<std::string> command) const
    {
        command.insert(command.begin(), {ACP_PACKAGES "/tap.mjs", m_log.string()});
        return command;
    }

    std::vector<Json> messages(const std::string &from) const
    {
        std::vector<Json> found;
        for (const Json &entry : entries(from))
            found.push_back(entry["message"]);
        return found;
    }

    /// A line for each message that breaks the schema.
    std::string faults(const std::string &from) const
    {
        std::string text;
        for (const Json &entry : entries(from)) {
            if (entry.contains("fault"))
                text += dumpJson(entry) + '\n';
        }
        return text;
    }

private:
    std::vector<Json> entries(const std::string &from) const
    {
        std::vector<Json> found;
        std::ifstream file(m_log);
        // A last line without its end is still being written.
        for (std::string line; std::getline(file, line) && !file.eof();) {
            if (Json entry = parseJson(line); entry["from"] == from)
                found.push_back(std::move(entry));
        }
        return found;
    }

    Path m_log;
};

} // namespace graft::test
