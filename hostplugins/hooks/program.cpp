#include "program.h"

#include "host/converter.h"
#include "host/paths.h"
#include "host/shell.h"

#include <unistd.h>

namespace graft::hooks {
namespace {

constexpr size_t maxPrintedBytes = 1 << 20;

Milliseconds limitOf(const Hook &hook)
{
    return hook.timeout.value_or(std::chrono::seconds(hook.event == "SessionEnd" ? 5 : 600));
}

Environment variablesOf(const Setting &setting, const Path &workspace)
{
    Environment variables{{"CLAUDE_PROJECT_DIR", workspace}};
    if (!setting.root.empty())
        variables["CLAUDE_PLUGIN_ROOT"] = variables["PLUGIN_ROOT"] = setting.root;
    if (!setting.data.empty())
        variables["CLAUDE_PLUGIN_DATA"] = variables["PLUGIN_DATA"] = setting.data;
    for (const auto &[key, value] : setting.options)
        variables["CLAUDE_PLUGIN_OPTION_" + qs(key).toUpper().replace('-', '_').toStdString()] = value;
    return variables;
}

// The variable whose ${NAME} the text begins with.
const Environment::value_type *placeholderAt(std::string_view text, const Environment &variables)
{
    if (!text.starts_with("${"))
        return nullptr;
    const auto found = std::ranges::find_if(
        variables, [&](const auto &variable) { return text.substr(2).starts_with(variable.first + "}"); });
    return found == variables.end() ? nullptr : &*found;
}

std::string withValues(std::string_view word, const Environment &variables)
{
    std::string result;
    while (!word.empty()) {
        const auto *variable = placeholderAt(word, variables);
        if (!variable && word.starts_with("${user_config."))
            throw Error(Tr::tr("%1 has no value, or is a secret, which hooks do not get"),
                        word.substr(0, word.find('}') + 1));
        result += variable ? std::string_view(variable->second) : word.substr(0, 1);
        word.remove_prefix(variable ? variable->first.size() + 3 : 1);
    }
    return result;
}

// Hooks are written for a program that pastes the paths in, within any quotes or none. Here the shell takes
// them from its variables, each as one piece of text.
std::string withQuotedPlaceholders(std::string_view line, const Environment &variables)
{
    std::string result;
    // The open quotes and brackets, innermost last.
    std::string open = "(";
    while (!line.empty()) {
        const char quote = open.back();
        if (const auto *variable = placeholderAt(line, variables)) {
            result += fill(quote == '"'    ? "${%1}"
                           : quote == '\'' ? "'\"${%1}\"'"
                                           : "\"${%1}\"",
                           variable->first);
            line.remove_prefix(variable->first.size() + 3);
            continue;
        }
        const char next = line.front();
        const std::string_view taken =
            line.substr(0, quote != '\'' && (next == '\\' || line.starts_with("$(")) ? 2 : 1);
        if (next == (quote == '(' ? ')' : quote) && open.size() > 1)
            open.pop_back();
        else if (taken == "$(" || (quote == '(' && std::string_view("('\"").contains(next)))
            open += taken.back();
        result += taken;
        line.remove_prefix(taken.size());
    }
    return result;
}

ProcessSpec specOf(const Hook &hook, const Setting &setting, const Path &workspace)
{
    Environment variables = variablesOf(setting, workspace);
    ProcessSpec spec =
        bashProcess({withQuotedPlaceholders(hook.command, variables), workspace, {}, variables});
    if (hook.args) {
        for (const auto &[key, value] : setting.options)
            variables["user_config." + key] = value;
        spec.arguments = {withValues(hook.command, variables)};
        for (const std::string &word : *hook.args)
            spec.arguments.push_back(withValues(word, variables));
    }
    spec.pipesInput = spec.pipesErrors = true;
    return spec;
}

Task<ProcessPtr> startProgram(Context ctx, ProcessSpec spec, Setting setting, Policy policy, Stop stop)
{
    if (!setting.root.empty() && policy.accessTo(setting.root) == Access::None)
        policy.rules.push_back({setting.root, Access::Read});
    if (!setting.data.empty()) {
        co_await offThread([&] { makeResolvedFolder(setting.data); });
        policy.rules.push_back({setting.data, Access::Write});
    }
    policy.hasNetwork = setting.rights == Rights::Network;
    if (setting.rights == Rights::Full || !ctx.get<Shell>().confines())
        co_return co_await ctx.get<Subprocess>().spawn(std::move(spec), stop);
    co_return co_await ctx.get<Sandbox>().spawn(std::move(spec), std::make_shared<Policy>(std::move(policy)),
                                                stop);
}

Task<> collect(Process *process, int pipe, std::string *text, Stop stop)
{
    co_await readPipe(
        pipe, [&](std::string_view more) { return text->append(more).size() <= maxPrintedBytes; }, stop);
    if (text->size() > maxPrintedBytes)
        process->terminate();
}

// What the program has left running may keep the pipe open, so its end is not waited for.
void collectRest(int pipe, std::string &text)
{
    std::string buffer(size_t(64) << 10, '\0');
    for (ssize_t size = 0;
         text.size() <= maxPrintedBytes && (size = ::read(pipe, buffer.data(), buffer.size())) > 0;)
        text.append(buffer, 0, size_t(size));
}

Task<> outlive(ProcessPtr process, Milliseconds limit, Stop stop)
{
    const Timeout patience(limit, stop);
    try {
        co_await process->gone(patience.stop());
    } catch (const Cancelled &) {
        // Its time is up.
    }
    co_await process->end();
    co_await process->review(Review::Programs);
}

} // namespace

Task<Printed> runProgram(Context ctx, Hook hook, Setting setting, Policy policy, std::string input, Stop stop)
{
    const ProcessSpec spec = specOf(hook, setting, policy.workspace);
    const ProcessPtr process = co_await startProgram(ctx, spec, setting, std::move(policy), stop);
    const Timeout limit(limitOf(hook), stop);
    LinkedStop pipes(limit.stop());
    Printed printed;
    ProcessExit exit;
    std::vector<Task<>> tasks;
    tasks.push_back(feedPipe(std::move(process->input), std::move(input), pipes.stop()));
    tasks.push_back(collect(process.get(), process->output.number(), &printed.output, pipes.stop()));
    tasks.push_back(collect(process.get(), process->errors.number(), &printed.errors, pipes.stop()));
    std::exception_ptr failure;
    try {
        exit = co_await process->exited(limit.stop());
    } catch (...) {
        failure = std::current_exception();
    }
    pipes.cancel();
    co_await allSettled(std::move(tasks));
    if (failure)
        co_await process->end();
    else if (exit.hasSurvivors)
        ctx.spawn("hook", std::bind_front(outlive, process, limitOf(hook)));
    const std::string undone = co_await process->review(Review::Everything);

    throwIfStopped(stop);
    if (failure && limit.hasExpired())
        throw Error(Tr::tr("it took more than %1 s"), QString::number(double(limitOf(hook).count()) / 1000));
    if (failure)
        std::rethrow_exception(failure);
    collectRest(process->output.number(), printed.output);
    collectRest(process->errors.number(), printed.errors);
    if (!undone.empty())
        logWarning(undone);
    if (std::max(printed.output.size(), printed.errors.size()) > maxPrintedBytes)
        throw Error(Tr::tr("it printed more than 1 MiB"));
    if (!exit.code)
        throw Error(Tr::tr("the signal %1 ended it"), exit.signal);
    printed.exitCode = *exit.code;
    co_return printed;
}

} // namespace graft::hooks
