#include "host/commands.h"
#include "host/mcp.h"
#include "host/picture.h"
#include "host/secrets.h"
#include "kernel/plugin.h"
#include "mcp/protocol.h"

#include <QRegularExpression>

// Each prompt of a server is the command /SERVER:PROMPT.
namespace graft {
namespace {

constexpr Milliseconds listPatience(2000);
constexpr size_t maxPromptBytes = 400'000;
constexpr size_t maxImages = 10;

struct Parameter
{
    std::string name;
    bool required = false;
};

struct Prompt
{
    std::string hint() const
    {
        std::vector<std::string> words;
        for (const Parameter &parameter : arguments)
            words.push_back(fill(parameter.required ? "<%1>" : "[%1]", parameter.name));
        return join(words, " ");
    }

    std::string name;
    std::string title;
    std::string description;
    std::vector<Parameter> arguments;
};

// Words of the form NAME=VALUE go by name and the others in order. The last parameter takes all that is left.
Json argumentsOf(const Prompt &prompt, const std::string &line)
{
    static const QRegularExpression word(
        R"re((?:(?<name>[^\s="]++)=)?(?:"(?<quoted>[^"]*+)"(?!\S)|(?<bare>\S++)))re");
    const auto valueOf = [](const QRegularExpressionMatch &one) {
        return one.captured("quoted") + one.captured("bare");
    };
    const QString text = qs(line);
    Json given = Json::object();
    std::vector<QString> values;
    std::vector<QString> spellings;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &one : word.globalMatch(text)) {
        const std::string name = one.captured("name").toStdString();
        const QString spelling = text.mid(done, one.capturedEnd() - done);
        done = one.capturedEnd();
        if (std::ranges::count(prompt.arguments, name, &Parameter::name) > 0) {
            given[name] = valueOf(one).toStdString();
        } else {
            values.push_back(name.empty() ? valueOf(one) : one.captured());
            spellings.push_back(spelling);
        }
    }
    std::vector<Parameter> open = prompt.arguments;
    std::erase_if(open, [&](const Parameter &one) { return given.contains(one.name); });
    if (!open.empty() && values.size() > open.size())
        values[open.size() - 1] =
            QStringList(spellings.begin() + std::ssize(open) - 1, spellings.end()).join("").trimmed();
    for (size_t index = 0; index < open.size(); ++index) {
        if (index < values.size())
            given[open[index].name] = values[index].toStdString();
        else if (open[index].required)
            throw Error(Tr::tr("This command needs a value for %1. Its arguments are: %2"), open[index].name,
                        prompt.hint());
    }
    return given;
}

std::string textOf(const Json &content)
{
    const std::string type = mcp::textAt(content, {"type"});
    if (type == "text")
        return mcp::textAt(content, {"text"});
    if (type == "resource_link")
        return "Resource: " + mcp::textAt(content, {"uri"});
    if (type == "resource" && mcp::at(content, {"resource", "text"}).is_string())
        return fill("Resource %1:\n%2", mcp::textAt(content, {"resource", "uri"}),
                    mcp::textAt(content, {"resource", "text"}));
    return type == "image" ? "[An image, sent just before.]" : "[Content that is not text was left out.]";
}

Task<CommandResult> usePrompt(Subprocess *subprocess, McpServerPtr server, Prompt prompt, AgentPtr agent,
                              std::string line, Stop stop)
{
    const Json params{{"name", prompt.name}, {"arguments", argumentsOf(prompt, line)}};
    const Json result = co_await server->request("prompts/get", params, {agent}, stop);
    std::vector<std::string> parts{
        "The user called on this prompt of an MCP server. Take it as their message."};
    api::Message images = api::pluginMessage("commands", "The images of the prompt that follows.");
    for (const Json &message : mcp::at(result, {"messages"})) {
        const Json &content = mcp::at(message, {"content"});
        parts.push_back((mcp::at(message, {"role"}) == "assistant" ? "Assistant: " : "") + textOf(content));
        if (mcp::at(content, {"type"}) != "image")
            continue;
        if (images.content.size() > maxImages)
            throw Error(Tr::tr("The prompt has more than %1 images."), maxImages);
        const QByteArray bytes =
            QByteArray::fromBase64(QByteArray::fromStdString(mcp::textAt(content, {"data"})));
        api::Picture picture = co_await pictureOf(subprocess, bytes.toStdString(), stop);
        images.content.emplace_back(api::ImageBlock{std::move(picture.mediaType), std::move(picture.data)});
    }
    std::string text = withoutSecrets(agent->context(), join(parts, "\n\n"));
    if (parts.size() == 1)
        throw Error(Tr::tr("The server gave an empty prompt."));
    if (text.size() > maxPromptBytes)
        throw Error(Tr::tr("The prompt is over the limit of %1 bytes."), maxPromptBytes);
    if (images.content.size() > 1)
        agent->inject(std::move(images));
    co_return {.prompt = std::move(text)};
}

std::string commandName(const McpServer &server, const std::string &prompt)
{
    static const QRegularExpression unfit(R"([\s/])");
    return qs(server.name() + ':' + prompt).replace(unfit, "-").toStdString();
}

/// Whether a message that waits for the agent of this scope names a command of the server.
bool isCalledOn(const McpServer &server, const Agents &agents, const ScopePtr &scope)
{
    const auto names = [&](const api::QueuedMessage &queued) {
        const auto call = commandIn(queued.message);
        return call && call->name.starts_with(commandName(server, {}));
    };
    return std::ranges::any_of(agents.list(), [&](const AgentPtr &agent) {
        const auto inbox =
            agent->scope() == scope ? agent->session().latest<api::AgentInbox>() : std::nullopt;
        return inbox && std::ranges::any_of(inbox->messages, names);
    });
}

Task<> addCommands(std::vector<Command> *commands, Subprocess *subprocess, McpServerPtr server, Stop stop)
{
    const std::vector<Json> listed = co_await server->list("prompts/list", stop);
    for (const Json &item : listed) {
        Prompt prompt;
        try {
            prompt = fromJson<Prompt>(item);
        } catch (const Error &) {
            // A malformed prompt must not hide those after it.
            continue;
        }
        commands->push_back({{commandName(*server, prompt.name),
                              prompt.description.empty() ? prompt.title : prompt.description, prompt.hint()},
                             std::bind_front(usePrompt, subprocess, server, prompt)});
    }
}

// A server that is slow or fails has no commands this time. Only one whose command was sent is waited for.
Task<std::vector<Command>> commandsOf(Context ctx, Path cwd, ScopePtr scope, Stop stop)
{
    // A turn begins just before the message that wakes it is logged.
    co_await nextTurn();
    Subprocess *subprocess = &ctx.get<Subprocess>();
    const Timeout patience(listPatience, stop);
    std::vector<Command> commands;
    std::vector<Task<>> listings;
    for (const McpServerPtr &server : ctx.get<Mcp>().serversIn(cwd, scope)) {
        if (isCalledOn(*server, ctx.get<Agents>(), scope))
            listings.push_back(addCommands(&commands, subprocess, server, stop));
        else if (server->state() == api::McpState::Connected)
            listings.push_back(addCommands(&commands, subprocess, server, patience.stop()));
    }
    co_await allSettled(std::move(listings));
    throwIfStopped(stop);
    co_return commands;
}

void apply(Context ctx, Commands &commands, Mcp &, Agents &, Subprocess &)
{
    commands.addSource(ctx, "mcp", std::bind_front(commandsOf, ctx));
}

GRAFT_PLUGIN("mcp-prompts", apply)

} // namespace
} // namespace graft
