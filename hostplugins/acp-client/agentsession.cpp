#include "agentsession.h"

#include "kernel/jsonfile.h"

namespace graft::external {
namespace {

api::AcpOption shown(const acp::ConfigOption &option)
{
    api::AcpOption made{option.id, option.name, option.description.value_or(""), option.currentValue};
    for (const acp::Choice &choice : option.choices)
        made.choices.push_back({choice.value, choice.name, choice.description.value_or("")});
    return made;
}

std::string valuesOf(const api::AcpOption &option)
{
    std::vector<std::string> values;
    for (const api::AcpChoice &choice : option.choices)
        values.push_back(dumpJson(choice.value));
    return option.value.is_boolean() ? "true, false" : join(values, ", ");
}

} // namespace

bool isOffered(const api::AcpOption &option, const Json &value)
{
    if (option.value.is_boolean())
        return value.is_boolean();
    return value.is_string()
           && std::ranges::count(option.choices, value.get<std::string>(), &api::AcpChoice::value) > 0;
}

std::optional<acp::Update> updateIn(const Link &link, const std::string &method, const Json &params)
{
    try {
        if (method == "session/update")
            return acp::decodeUpdate(valueAt(params, {"update"}), link.version());
    } catch (const Error &error) {
        logWarning(fill(Tr::tr("ignoring an update from %1: %2"), link.config().name, error.what()));
    }
    return std::nullopt;
}

Task<> AgentSession::open(std::optional<std::string> id, std::vector<AcpMcpServer> servers, Stop stop)
{
    const acp::Version version = m_link->version();
    acp::SessionRequest request{id, m_link->placement().folder};
    request.replays = id && !m_link->discovery().capabilities.resume;
    if (!m_link->takesStdioServers())
        std::erase_if(servers, [](const AcpMcpServer &server) { return server.url.empty(); });
    for (const AcpMcpServer &server : servers)
        request.mcpServers.push_back({server.url.empty() ? "stdio" : "http", server.name, server.command,
                                      server.args, server.env, server.url, server.headers});
    const Json result = co_await m_link->ask(id ? acp::resumeMethod(request, version) : "session/new",
                                             acp::encode(request, version), stop);
    auto opened = acp::decode<acp::OpenedSession>(result, version);
    m_id = id.value_or(opened.sessionId.value_or(""));
    if (m_id.empty())
        throw Error(Tr::tr("%1 made a session without an id."), m_link->config().name);
    if (!opened.options.empty())
        m_options = std::move(opened.options);
    if (!opened.commands.empty())
        read(acp::Commands{std::move(opened.commands)});
}

Task<> AgentSession::close(Stop stop)
{
    try {
        if (m_link->discovery().capabilities.close)
            co_await m_link->ask("session/close", {{"sessionId", m_id}}, stop);
    } catch (const Error &) {
    }
}

void AgentSession::read(const acp::Update &update)
{
    if (const auto *options = std::get_if<acp::ConfigOptions>(&update)) {
        m_options = options->options;
    } else if (const auto *commands = std::get_if<acp::Commands>(&update)) {
        m_commands.clear();
        for (const acp::Command &command : commands->commands)
            m_commands.push_back({command.name, command.description, command.hint.value_or("")});
    }
}

const acp::ConfigOption *AgentSession::selectOf(std::string_view category) const
{
    // A category is only a hint, and an agent that gives none tends to use the word as the id.
    const auto found = std::ranges::find_if(m_options, [&](const acp::ConfigOption &option) {
        return option.category.value_or(option.id) == category && option.currentValue.is_string();
    });
    return found == m_options.end() ? nullptr : &*found;
}

api::AcpModel AgentSession::presentModel() const
{
    const acp::ConfigOption *models = selectOf("model");
    const acp::ConfigOption *reasoning = selectOf("thought_level");
    api::AcpModel model{models ? models->currentValue.get<std::string>() : std::string(api::acpDefaultModel)};
    for (const acp::ConfigOption &option : m_options) {
        const bool isKnownType = option.currentValue.is_boolean() || !option.choices.empty();
        if (&option == reasoning)
            model.reasoning = shown(option);
        else if (&option != models && option.category.value_or(option.id) != "mode" && isKnownType)
            model.options.push_back(shown(option));
    }
    return model;
}

api::AcpDiscovery AgentSession::describe() const
{
    api::AcpDiscovery discovery = m_link->discovery();
    const api::AcpModel present = presentModel();
    if (const acp::ConfigOption *models = selectOf("model")) {
        for (const acp::Choice &choice : models->choices) {
            auto &model =
                discovery.models.emplace_back(choice.value == present.id ? present : api::AcpModel());
            model.id = choice.value;
            model.name = choice.name;
            model.description = choice.description.value_or("");
        }
    }
    if (discovery.models.empty())
        discovery.models.push_back(present);
    discovery.defaultModel = present.id;
    discovery.commands = m_commands;
    return discovery;
}

Task<> AgentSession::chooseModel(std::string model, Stop stop)
{
    const acp::ConfigOption *models = selectOf("model");
    if (model == api::acpDefaultModel && (!models || !isOffered(shown(*models), model)))
        co_return;
    if (!models)
        throw Error(Tr::tr("%1 has no choice of models. Its one model is named \"%2\"."),
                    m_link->config().name, api::acpDefaultModel);
    co_await set(shown(*models), model, stop);
}

Task<> AgentSession::chooseEffort(std::string effort, Stop stop)
{
    const api::AcpModel model = presentModel();
    if (!model.reasoning)
        throw Error(Tr::tr("%1 has no reasoning effort for the model \"%2\". Choose the model without one."),
                    m_link->config().name, model.id);
    co_await set(*model.reasoning, effort, stop);
}

Task<> AgentSession::chooseOption(std::string id, Json value, Stop stop)
{
    std::vector<std::string> known;
    for (const api::AcpOption &option : presentModel().options) {
        if (option.id == id)
            return set(option, std::move(value), std::move(stop));
        known.push_back(dumpJson(option.id));
    }
    throw Error(Tr::tr("%1 has no option \"%2\" that may be set. Its options are: [%3]"),
                m_link->config().name, id, join(known, ", "));
}

Task<> AgentSession::set(api::AcpOption option, Json value, Stop stop)
{
    if (value == option.value)
        co_return;
    if (!isOffered(option, value))
        throw Error(Tr::tr("%1 does not offer %2 for \"%3\". It offers: %4"), m_link->config().name,
                    dumpJson(value), option.name, valuesOf(option));
    const acp::Version version = m_link->version();
    const Json change = acp::encode(acp::ConfigChange{m_id, option.id, value}, version);
    read(acp::decode<acp::ConfigOptions>(co_await m_link->ask("session/set_config_option", change, stop),
                                         version));
}

} // namespace graft::external
