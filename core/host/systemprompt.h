#pragma once

#include "host/agents.h"

namespace graft {

struct PromptSection
{
    std::string name;
    /// Lower comes first; equal ones go by name.
    int order = 0;
    /// Asked once a turn; empty text leaves the section out. Text that changes, such as a clock, costs the
    /// user the provider's cache of the whole conversation.
    std::function<Task<std::string>(AgentPtr agent, Stop stop)> text;
};

using PromptSections = std::vector<std::pair<std::string, std::string>>;

/// `next` gives the names and texts of the sections, in order. Sent in the agent's scope.
using SystemPromptAssemble = Waterfall<"system-prompt/assemble", PromptSections, AgentPtr>;

/// Assembles the system prompt from the sections that plugins add.
class SystemPrompt
{
public:
    static constexpr std::string_view serviceName = "systemPrompt";
    virtual ~SystemPrompt() = default;

    /// Adds a section in `ctx`'s scope, where it shadows one of its name further out.
    virtual Effect section(const Context &ctx, PromptSection section) = 0;

    virtual Task<std::string> assemble(AgentPtr agent, Stop stop) = 0;
};

} // namespace graft
