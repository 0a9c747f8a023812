#pragma once

#include "support/modelserver.h"

namespace graft::test {

/// A call of `subagent` whose description and prompt are both the name.
inline Call child(const std::string &name, Json more = Json::object())
{
    more.update({{"description", name}, {"prompt", name}});
    return {"subagent", more};
}

inline Call backgroundChild(const std::string &name)
{
    return child(name, {{"run_in_background", true}});
}

inline Reply calling(std::vector<Call> calls)
{
    return {.calls = std::move(calls)};
}

/// A command that makes NAME.ready in the workspace, and ends once NAME.go is there.
inline Reply gate(const std::string &name)
{
    return bash(fill("touch %1.ready; until [ -e %1.go ]; do sleep 0.02; done", name));
}

/// Gives each sub-agent the replies under its prompt, and then "NAME is done". The root keeps the server's
/// own.
class ChildScripts
{
public:
    explicit ChildScripts(ModelServer &model)
        : m_model(model)
    {
        model.choose = [this](const Request &request) -> std::optional<Reply> {
            const std::string name = nameIn(request);
            if (name.empty())
                return std::nullopt;
            std::deque<Reply> &script = m_scripts[name];
            if (script.empty())
                return say(name + " is done");
            Reply next = script.front();
            script.pop_front();
            return next;
        };
    }
    ~ChildScripts() { m_model.choose = {}; }
    Q_DISABLE_COPY_MOVE(ChildScripts)

    std::deque<Reply> &operator[](const std::string &name) { return m_scripts[name]; }

    /// Those of the root for an empty name.
    std::vector<Request> requestsOf(const std::string &name) const
    {
        std::vector<Request> found = m_model.requests;
        std::erase_if(found, [&](const Request &request) { return nameIn(request) != name; });
        return found;
    }
    /// The tool results that it saw last.
    std::vector<std::string> resultsOf(const std::string &name) const
    {
        const auto requests = requestsOf(name);
        return requests.empty() ? std::vector<std::string>() : requests.back().results();
    }

private:
    static std::string nameIn(const Request &request)
    {
        const QString history = qs(dumpJson(request.history()));
        const qsizetype end = history.lastIndexOf("\\n\\n(You are a sub-agent");
        const QString before = end < 0 ? QString() : history.left(end);
        return before.section('"', -1).section("\\n", -1).toStdString();
    }

    ModelServer &m_model;
    std::map<std::string, std::deque<Reply>> m_scripts;
};

} // namespace graft::test
