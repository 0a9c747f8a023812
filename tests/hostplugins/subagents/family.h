#pragma once

#include "../rewind/project.h"
#include "api/approvals.h"
#include "api/log.h"
#include "api/subagents.h"
#include "support/childscripts.h"

namespace graft::test {

/// A Project whose session starts sub-agents.
class Family : public Project
{
public:
    explicit Family(std::string_view patch = {}, const std::string &prepare = {})
        : Project(prepare)
    {
        if (patch.empty())
            return;
        write(profilePatch, patch);
        startHost();
    }

    template<class E>
    std::vector<E> events(const std::string &sessionId)
    {
        std::vector<E> found;
        for (const api::SessionEvent &event :
             call<api::ReadEvents>({.sessionId = sessionId, .types = {std::string(E::type)}}).events)
            found.push_back(*event.as<E>());
        return found;
    }

    /// Waits until the root's log has this many, and returns the last.
    template<class E>
    E awaited(size_t count = 1)
    {
        std::vector<E> found;
        if (!eventually([&] { return (found = events<E>(id)).size() >= count; }))
            throw Error("there were only %1 of %2", found.size(), E::type);
        return found.back();
    }

    std::vector<api::SubagentInfo> children(const std::string &sessionId)
    {
        return first<api::WatchSubagents>({sessionId}, [](const auto &) { return true; });
    }
    api::SubagentInfo named(const std::string &name)
    {
        const auto all = children(id);
        const auto found = std::ranges::find(all, name, &api::SubagentInfo::description);
        return found == all.end() ? api::SubagentInfo() : *found;
    }
    /// Waits until the root's are as in "a running, b queued".
    [[nodiscard]] bool reaches(const std::string &wanted)
    {
        std::vector<std::string> states;
        const bool cameTrue = eventually([&] {
            states.clear();
            for (const api::SubagentInfo &info : children(id))
                states.push_back(fill("%1 %2", info.description, reflect::nameOf(info.state)));
            return join(states, ", ") == wanted;
        });
        if (!cameTrue)
            qWarning("They are: %s", join(states, ", ").c_str());
        return cameTrue;
    }

    [[nodiscard]] bool isAt(const std::string &gateName) const
    {
        return eventually([&] { return exists(gateName + ".ready"); });
    }
    void open(const std::string &gateName) const { write(gateName + ".go", ""); }

    template<class E>
    void configure(const std::string &sessionId, const E &setting)
    {
        call<api::ConfigureSession>({sessionId, api::SessionSetting::of(setting)});
    }

    /// How often the root's last request has the text.
    qsizetype timesTold(const QString &text) const
    {
        return qs(dumpJson(scripts.requestsOf({}).back().history())).count(text);
    }

    ChildScripts scripts{model};
};

} // namespace graft::test
