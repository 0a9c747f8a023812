#pragma once

#include "host/agents.h"

namespace graft {

/// Who makes a call that the model did not write.
struct CallOrigin
{
    /// The call whose code, or whose app, makes it. Empty for the model's own.
    std::string parentId;
    /// The name of the app, for the user; empty for code.
    std::string app;
};

struct ToolCall
{
    /// Throws an Error that names the argument that does not fit.
    template<class Arguments>
    Arguments as() const
    {
        return fromJson<Arguments>(arguments);
    }

    std::string id;
    std::string name;
    /// An object that has passed the tool's schema.
    Json arguments;
    AgentPtr agent;
    CallOrigin origin;
};
using ToolCallPtr = std::shared_ptr<const ToolCall>;

struct ToolResult
{
    static ToolResult text(std::string text, Json meta = {})
    {
        return {{api::TextBlock{std::move(text)}}, false, std::move(meta)};
    }
    static ToolResult error(std::string text) { return {{api::TextBlock{std::move(text)}}, true}; }

    std::vector<api::ResultBlock> content;
    bool isError = false;
    /// For the tool's card; the model does not see it.
    Json meta;
    /// For code or an app that made the call: the result as data, where the tool has such a form. It is not
    /// logged.
    Json value;
};

enum class Exposure {
    Listed,
    /// Left out of requests, but the model may call it.
    Unlisted,
    /// To any other caller it does not exist.
    AppsOnly,
};

struct Tool
{
    api::ToolSchema schema;
    /// It changes nothing, so its calls may run beside others of the kind.
    bool isConcurrencySafe = false;
    /// What it throws becomes an error result. The call is Work of the registering plugin.
    std::function<Task<ToolResult>(ToolCallPtr call, Stop stop)> execute;
    Exposure exposure = Exposure::Listed;
};

struct ToolDecision
{
    enum class Kind { Deny, Ask, Allow };

    Kind kind = Kind::Deny;
    std::string reason;
};

/// A call passes these in order, each sent in the agent's scope. A guard that throws or unloads denies the
/// call.
using ToolsPreExecute = Waterfall<"tools/pre-execute", ToolDecision, ToolCallPtr>;
/// Around the running of the tool.
using ToolsExecute = Waterfall<"tools/execute", ToolResult, ToolCallPtr>;
/// `next` gives the result so far, which a listener may replace.
using ToolsPostExecute = Waterfall<"tools/post-execute", ToolResult, ToolCallPtr>;
/// The result as the model will get it.
using ToolsResult = Emit<"tools/result", ToolCallPtr, ToolResult>;

/// A tool was added or removed.
using ToolsChange = Emit<"tools/change">;

/// The tools that a model can call.
class Tools
{
public:
    static constexpr std::string_view serviceName = "tools";
    virtual ~Tools() = default;

    /// Adds a tool in `ctx`'s scope. Throws if the scope has its name, or if providers would refuse the name.
    virtual Effect add(const Context &ctx, Tool tool) = 0;

    /// In `ctx`'s scope and those inside it, a tool that `isAllowed` refuses does not exist.
    virtual Effect restrict(const Context &ctx, std::function<bool(const std::string &name)> isAllowed) = 0;

    /// Whether no restriction refuses the name there.
    virtual bool isAllowed(const std::string &name, const ScopePtr &scope) const = 0;

    /// Sorted by name, so that a request does not depend on the order of loading.
    virtual std::vector<api::ToolSchema> schemas(const ScopePtr &scope,
                                                 Exposure exposure = Exposure::Listed) const = 0;
    virtual bool isConcurrencySafe(std::string_view name, const ScopePtr &scope) const = 0;

    /// Validates, guards and runs a call. Every failure is an error result; only `stop` makes this throw.
    virtual Task<ToolResult> execute(api::ToolCallBlock call, AgentPtr agent, Stop stop) = 0;
    /// The same for a call under another, which this logs with its result if it names a parent. Throws if the
    /// arguments are not JSON, or the log cannot be saved.
    virtual Task<ToolResult> executeNested(api::ToolCallBlock call, CallOrigin origin, AgentPtr agent,
                                           Stop stop) = 0;
};

} // namespace graft
