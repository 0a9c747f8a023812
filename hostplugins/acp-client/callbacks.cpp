#include "callbacks.h"

#include "host/approvalrule.h"
#include "host/fs.h"
#include "host/paths.h"
#include "host/shell.h"
#include "kernel/jsonfile.h"

#include <csignal>
#include <cstring>

namespace graft::external {
namespace {

constexpr size_t maxTerminals = 64;
constexpr int64_t maxKeptBytes = 4 << 20;

struct FileParams
{
    std::string path;
    std::optional<int64_t> line;
    std::optional<int64_t> limit;
    std::optional<std::string> content;
};

struct Variable
{
    std::string name;
    std::string value;
};
struct TerminalParams
{
    std::string terminalId;
    std::string command;
    std::vector<std::string> args;
    std::vector<Variable> env;
    std::string cwd = ".";
    int64_t outputByteLimit = maxKeptBytes;
};

ToolCallPtr callNamed(std::string name, AgentPtr agent)
{
    return std::make_shared<ToolCall>(api::newId(), std::move(name), Json::object(), std::move(agent));
}

std::string_view afterLines(std::string_view text, int64_t count)
{
    for (; count > 0 && !text.empty(); --count)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return text;
}

// Takes the path that Fs itself has resolved, since the agent can swap a link at any time. Blocks.
void requireWithin(const PolicyPtr &limit, const Path &path, Access wanted)
{
    if (limit && (limit->accessTo(path) < wanted || limit->isProtected(path, wanted)))
        throw Error("%1 is outside this agent's sandbox.", path);
}

Task<Nothing> writeWithin(PolicyPtr limit, AgentPtr, Path path, Next<Nothing> next, Stop)
{
    co_await offThread([&] { requireWithin(limit, path, Access::Write); });
    co_return co_await next();
}

Json exitStatusOf(const ProcessExit &exit)
{
    const char *name = ::sigabbrev_np(exit.signal);
    return exit.code ? Json{{"exitCode", *exit.code}} : Json{{"signal", fill("SIG%1", name ? name : "")}};
}

} // namespace

Task<Json> readFileFor(Context ctx, AgentPtr agent, PolicyPtr limit, Json params, Stop stop)
{
    auto asked = fromJson<FileParams>(params);
    const PolicyPtr policy = limit ? limit : ctx.get<SandboxPolicy>().policyOf(agent);
    co_await offThread([&] {
        const Path path = policy->resolve(asked.path);
        // By this code an agent tells a file that it may create from one that it cannot read.
        if (policy->accessTo(path) != Access::None && !policy->isProtected(path, Access::Read)
            && !statusOf(path) && errno == ENOENT)
            throw RpcError(acp::notFound, Error("Resource not found: %1", asked.path));
        if (limit)
            asked.path = path;
    });
    std::string bytes;
    const auto read = [&](const OpenFile &file) {
        requireWithin(limit, file.path, Access::Read);
        if (file.isFolder || file.size > maxEditableBytes)
            throw Error("%1 is a folder, or has more than %2 bytes.", file.shown, maxEditableBytes);
        bytes = readAt(file.descriptor, 0, file.size);
    };
    const OpenFile file = co_await ctx.get<Fs>().open(callNamed("read", agent), asked.path, stop, read);
    agent->context().emit<FsObserved>(agent, file.path, versionOf(bytes));
    std::string_view text = afterLines(bytes, asked.line.value_or(1) - 1);
    if (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    if (asked.limit)
        text.remove_suffix(afterLines(text, *asked.limit).size());
    co_return Json{{"content", text}};
}

Task<Json> writeFileFor(Context ctx, AgentPtr agent, PolicyPtr limit, Json params, Stop stop)
{
    const auto asked = fromJson<FileParams>(params);
    if (!asked.content)
        throw RpcError(RpcError::InvalidParams, Error("there is no content"));
    // The agent may have read the file by itself, so Graft cannot know whether it has seen this version.
    const PolicyPtr policy = limit ? limit : ctx.get<SandboxPolicy>().policyOf(agent);
    Path path;
    const auto bytes =
        co_await offThread([&] { return readStart(path = policy->resolve(asked.path), maxEditableBytes); });
    if (bytes)
        agent->context().emit<FsObserved>(agent, path, versionOf(*bytes));
    std::optional<Effect> guard;
    if (limit)
        guard = ctx.within(agent->scope()).on<FsWrite>(std::bind_front(writeWithin, limit));
    const auto unguard = qScopeGuard([&] {
        if (guard)
            guard->dispose();
    });
    co_await ctx.get<Fs>().change(
        callNamed("write", agent), limit ? path.string() : asked.path,
        [&](const auto &) { return *asked.content; }, stop);
    co_return Json::object();
}

struct AgentTerminals::Running
{
    Task<> watch(Stop unloading)
    {
        const LinkedStop either(unloading, released.get_token());
        const auto over = qScopeGuard([this] {
            process.reset();
            changed.notifyAll();
        });
        std::vector<Task<>> both;
        both.push_back(
            readPipe(process->output.number(), std::bind_front(&Running::add, this), either.stop()));
        both.push_back(untilExited(either.stop()));
        co_await allSettled(std::move(both));
    }

    // What it leaves running would keep its output open.
    Task<> untilExited(Stop stop)
    {
        exit = co_await process->exited(stop);
        co_await process->end();
        const std::string undone = co_await process->review(Review::Everything);
        add(undone);
        if (show)
            show({.terminalId = id, .exitCode = exit.code});
    }

    bool add(std::string_view bytes)
    {
        output += bytes;
        if (output.size() > 2 * limit)
            trim();
        if (show)
            show({.terminalId = id, .bytes = std::string(bytes)});
        return true;
    }

    void trim()
    {
        isTruncated |= output.size() > limit;
        output = std::string(lastBytes(output, limit));
    }

    std::string id;
    /// Null once it is over.
    ProcessPtr process;
    size_t limit = 0;
    std::function<void(const acp::TerminalOutput &)> show;
    std::string output;
    bool isTruncated = false;
    ProcessExit exit{.signal = SIGKILL};
    std::stop_source released;
    Condition changed;
};

AgentTerminals::AgentTerminals(Context ctx, std::function<void(const acp::TerminalOutput &)> show)
    : m_ctx(std::move(ctx))
    , m_show(std::move(show))
{}

AgentTerminals::~AgentTerminals()
{
    for (const auto &[id, running] : m_running) {
        running->show = nullptr;
        running->released.request_stop();
    }
}

void AgentTerminals::killAll()
{
    for (const auto &[id, running] : m_running) {
        if (running->process)
            running->process->terminate();
    }
}

Task<Json> AgentTerminals::create(PolicyPtr policy, Json params, Stop stop)
{
    const auto asked = fromJson<TerminalParams>(params);
    if (m_running.size() >= maxTerminals)
        throw Error("%1 terminals are open already. Release some.", maxTerminals);
    // Agents send a whole command line as `command`, too.
    ShellRequest request{asked.args.empty() ? asked.command : shellWord(asked.command),
                         co_await offThread([&] { return policy->resolve(asked.cwd); }), policy};
    for (const std::string &word : asked.args)
        request.command += " " + shellWord(word);
    for (const auto &[name, value] : asked.env)
        request.environment[name] = value;
    const auto running = std::make_shared<Running>(
        api::newId(), co_await m_ctx.get<Shell>().start(request, stop),
        size_t(std::clamp<int64_t>(asked.outputByteLimit, 0, maxKeptBytes)), m_show);
    m_running[running->id] = running;
    m_ctx.spawn("an agent's command", std::bind_front(&Running::watch, running));
    co_return Json{{"terminalId", running->id}};
}

Task<Json> AgentTerminals::serve(PolicyPtr policy, std::string method, Json params, Stop stop)
{
    if (method == "terminal/create")
        co_return co_await create(policy, params, stop);
    const auto found = m_running.find(fromJson<TerminalParams>(params).terminalId);
    if (found == m_running.end())
        throw RpcError(acp::notFound, Error("there is no such terminal"));
    const auto running = found->second;
    if (method == "terminal/output") {
        running->trim();
        Json result{{"output", running->output}, {"truncated", running->isTruncated}};
        if (!running->process)
            result["exitStatus"] = exitStatusOf(running->exit);
        co_return result;
    }
    if (method == "terminal/wait_for_exit") {
        while (running->process)
            co_await running->changed.wait(stop);
        co_return exitStatusOf(running->exit);
    }
    if (method != "terminal/kill" && method != "terminal/release")
        throw RpcError(RpcError::MethodNotFound, Error("%1 is not known", method));
    if (running->process)
        running->process->terminate();
    if (method == "terminal/release") {
        running->show = nullptr;
        m_running.erase(found);
    }
    co_return Json::object();
}

} // namespace graft::external
