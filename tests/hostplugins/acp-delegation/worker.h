#pragma once

#include "../../acp-packages/packages.h"

#include <QDirIterator>

namespace graft::test {

/// A call of acp_delegate for the Worker.
inline Reply delegating(const std::string &prompt, const Json &more = Json::object())
{
    Json arguments{{"agent", "worker"}, {"description", "job"}, {"prompt", prompt}};
    arguments.update(more);
    return callTool("acp_delegate", arguments);
}

/// Configures worker.mjs as the external agent "worker".
class Worker
{
public:
    explicit Worker(const Scratch &user)
        : m_user(user)
        , m_script(writeAcpScript(user, "worker", user.read(Path(__FILE__).replace_extension("mjs"))))
    {
        setEnabled(true);
    }

    void setEnabled(bool isEnabled, bool isConfined = true) const
    {
        const Json entry{{"name", "Worker"},  {"enabled", isEnabled}, {"confined", isConfined},
                         {"command", "node"}, {"args", {m_script}},   {"profileDir", home.string()}};
        m_user.write(m_user.graftHome / "acp-agents.json", dumpJson({{"agents", {{"worker", entry}}}}));
    }

    /// How often it has noted this: "started", or a line of a prompt.
    qsizetype count(const QString &line) const
    {
        return m_user.exists(home / "notes") ? qs(m_user.read(home / "notes")).split('\n').count(line) : 0;
    }
    [[nodiscard]] bool isAt(const QString &line) const
    {
        return eventually([&] { return count(line) > 0; });
    }
    void open(const std::string &gate) const { m_user.write(home / (gate + ".go"), ""); }

    bool isRunning() const
    {
        for (QDirIterator process("/proc", {"[0-9]*"}, QDir::Dirs); process.hasNext();) {
            QFile words(process.next() + "/cmdline");
            if (words.open(QIODevice::ReadOnly) && words.readAll().contains(m_script.c_str()))
                return true;
        }
        return false;
    }

private:
    const Scratch &m_user;
    std::string m_script;

public:
    const Path home = m_user.root / "worker-home";
};

} // namespace graft::test
