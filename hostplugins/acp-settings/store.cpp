#include "store.h"

#include "host/acpentry.h"
#include "host/secrets.h"

#include <QRegularExpression>

namespace graft {
namespace {

constexpr int longestSlug = 40;

bool looksSecret(const std::string &name, const std::string &value)
{
    static const QRegularExpression keyOrLogin(R"(\Ask-|\ABearer |://[^/@\s]*:[^/@\s]+@)");
    return isNamedLikeSecret(name) || keyOrLogin.match(qs(value)).hasMatch();
}

Error noSuchAgent(const std::string &id)
{
    return Error(Tr::tr("There is no agent %1 any more."), id);
}

api::AcpAgentForm tidied(api::AcpAgentForm form)
{
    form.name = std::string(trimmed(form.name));
    form.command = std::string(trimmed(form.command));
    if (form.name.empty() || form.command.empty())
        throw Error(Tr::tr("An agent needs a name and a command."));
    std::erase_if(form.env, [&](const auto &variable) {
        if (form.secrets.contains(variable.first))
            throw Error(Tr::tr("The name %1 is there twice."), variable.first);
        return looksSecret(variable.first, variable.second) && form.secrets.insert(variable).second;
    });
    static const QRegularExpression variableName(R"(\A[^=\s\x00]+\z)");
    for (const Environment *variables : {&form.env, &form.secrets}) {
        for (const auto &[name, value] : *variables) {
            if (!variableName.match(qs(name)).hasMatch())
                throw Error(Tr::tr("%1 cannot be the name of a variable."), name);
        }
    }
    return form;
}

template<class Value>
void setUnlessEmpty(Json &entry, const std::string &key, const Value &value)
{
    setValueAt(entry, {key}, value.empty() ? Json() : toJson(value));
}

} // namespace

AgentStore::AgentStore(Context ctx, Path home, AcpInstances &instances, Credentials &credentials)
    : m_ctx(std::move(ctx))
    , m_home(std::move(home))
    , m_file(m_home / "acp-agents.json", JsonFile::Content::Secret)
    , m_instances(instances)
    , m_credentials(credentials)
{}

const Json &AgentStore::entries()
{
    static const Json none = Json::object();
    const Json &agents = valueAt(m_file.value(), {"agents"});
    return agents.is_object() ? agents : none;
}

void AgentStore::requireUsable()
{
    const Json &agents = valueAt(m_file.value(), {"agents"});
    if (!m_file.problem().empty())
        throw Error("%1", m_file.problem());
    if (!agents.is_object() && !agents.is_null())
        throw Error(Tr::tr("%1: \"agents\" must be an object, with an entry for each id"), m_file.path());
}

api::AcpOverview AgentStore::overview()
{
    api::AcpOverview overview{m_file.path()};
    try {
        requireUsable();
    } catch (const Error &error) {
        overview.problem = error.what();
    }
    for (api::AcpAgentConfig &config : m_instances.list()) {
        config.env.clear();
        overview.agents.push_back({.config = config, .ownsProfile = ownsProfile(config)});
    }
    for (const auto &[id, entry] : entries().get_ref<const Json::object_t &>()) {
        try {
            acpConfigOf(id, entry, m_home);
        } catch (const Error &error) {
            overview.agents.push_back({{id, id}, api::AcpState::Mistaken, error.what()});
        }
    }
    return overview;
}

api::AcpAgentConfig AgentStore::find(const std::string &id) const
{
    const std::vector<api::AcpAgentConfig> configs = m_instances.list();
    const auto found = std::ranges::find(configs, id, &api::AcpAgentConfig::id);
    if (found == configs.end())
        throw noSuchAgent(id);
    return *found;
}

bool AgentStore::ownsProfile(const api::AcpAgentConfig &config) const
{
    const auto isInside = [&](const api::AcpAgentConfig &other) {
        return other.id != config.id && isWithin(other.profileDir, config.profileDir);
    };
    return config.profileDir == expandPath("acp-profiles/" + config.id, m_home)
           && std::ranges::none_of(m_instances.list(), isInside);
}

api::AcpAgentForm AgentStore::describe(const api::AcpAgentRef &agent)
{
    requireUsable();
    const api::AcpAgentConfig config = find(agent.id);
    api::AcpAgentForm form{config.name, config.command, config.args};
    for (const std::string &name : config.secrets)
        form.secrets[name] = m_credentials.has(acpSecretName(agent.id, name), api::acpProviderOf(agent.id))
                                 ? api::secretMask
                                 : "";
    for (const auto &[name, value] : config.env) {
        if (looksSecret(name, value))
            form.secrets[name] = api::secretMask;
        else if (!form.secrets.contains(name))
            form.env[name] = value;
    }
    form.profileDir = fromJson<api::AcpAgentConfig>(valueAt(entries(), {agent.id})).profileDir;
    form.confined = config.confined;
    return form;
}

Task<Environment> AgentStore::secretsOf(std::string id, Stop stop)
{
    const api::AcpAgentConfig config = find(id);
    Environment secrets = config.env;
    std::erase_if(secrets,
                  [](const auto &variable) { return !looksSecret(variable.first, variable.second); });
    for (const std::string &name : config.secrets) {
        if (m_credentials.has(acpSecretName(id, name), api::acpProviderOf(id)))
            secrets[name] =
                co_await m_credentials.read(acpSecretName(id, name), api::acpProviderOf(id), stop);
    }
    co_return secrets;
}

// A profile that a removed instance left is not handed to a new one.
std::string AgentStore::freeId(const std::string &name)
{
    static const QRegularExpression others("[^a-z0-9]+");
    const QString words = qs(name).toLower().split(others, Qt::SkipEmptyParts).join('-').left(longestSlug);
    const std::string slug = words.isEmpty() ? "agent" : words.toStdString();
    std::string id = slug;
    for (int number = 2; entries().contains(id) || statusOf(m_home / "acp-profiles" / id); ++number)
        id = fill("%1-%2", slug, number);
    return id;
}

std::string AgentStore::freeName(const std::string &name) const
{
    const std::vector<api::AcpAgentConfig> configs = m_instances.list();
    std::string free = name;
    for (int number = 2; std::ranges::count(configs, free, &api::AcpAgentConfig::name) > 0; ++number)
        free = fill("%1 %2", name, number);
    return free;
}

Task<> AgentStore::edit(std::string id, bool isNew, std::function<void(Json &)> change, Stop stop)
{
    requireUsable();
    const auto changeFile = [&](Json &file) {
        if (valueAt(file, {"agents"}).contains(id) == isNew)
            throw isNew ? Error(Tr::tr("There is an agent %1 already."), id) : noSuchAgent(id);
        Json entry = valueAt(file, {"agents", id});
        change(entry);
        setValueAt(file, {"agents", id}, std::move(entry));
    };
    co_await m_file.update(changeFile, stop);
    m_ctx.emit<AcpInstancesChanged>();
}

Task<std::string> AgentStore::save(std::string id, api::AcpAgentForm form,
                                   std::optional<api::AcpRegistryOrigin> origin, Stop stop)
{
    requireUsable();
    form = tidied(std::move(form));
    const bool isNew = id.empty();
    const api::AcpAgentConfig before = isNew ? api::AcpAgentConfig() : find(id);
    if (isNew) {
        form.name = freeName(form.name);
        id = freeId(form.name);
    }

    std::vector<std::string> names;
    Environment unsaved;
    for (const auto &[name, value] : form.secrets) {
        const bool isStored = std::ranges::count(before.secrets, name) > 0;
        names.push_back(name);
        if (!api::keepsSecret(name, value, isStored || before.env.contains(name)))
            unsaved[name] = value;
        else if (!isStored)
            unsaved[name] = before.env.at(name);
    }
    for (const auto &[name, value] : form.env)
        api::keepsSecret(name, value, false);
    for (const auto &[name, value] : unsaved)
        co_await m_credentials.write(acpSecretName(id, name), api::acpProviderOf(id), value, stop);

    const auto change = [&](Json &entry) {
        entry["name"] = form.name;
        entry["command"] = form.command;
        setUnlessEmpty(entry, "args", form.args);
        setUnlessEmpty(entry, "env", form.env);
        setUnlessEmpty(entry, "secrets", names);
        setUnlessEmpty(entry, "profileDir", std::string(trimmed(form.profileDir)));
        setValueAt(entry, {"confined"}, form.confined ? Json() : Json(false));
        if (origin || form.command != before.command)
            setValueAt(entry, {"registry"}, toJson(origin));
    };
    co_await edit(id, isNew, change, stop);
    for (const std::string &name : before.secrets) {
        if (!form.secrets.contains(name))
            co_await m_credentials.remove(acpSecretName(id, name), stop);
    }
    co_return id;
}

Task<api::AcpAgentRef> AgentStore::duplicate(api::AcpAgentRef agent, Stop stop)
{
    const api::AcpAgentForm form = describe(agent);
    const std::string name = freeName(form.name);
    const std::string id = freeId(name);
    const auto copy = [&, original = valueAt(entries(), {agent.id})](Json &entry) {
        entry = original;
        entry["name"] = name;
        entry.erase("secrets");
        entry.erase("profileDir");
        setUnlessEmpty(entry, "env", form.env);
    };
    co_await edit(id, true, copy, stop);
    co_return {id};
}

Task<> AgentStore::flip(api::AcpSwitchParams params, Stop stop)
{
    const auto change = [params](Json &entry) {
        if (!params.model)
            return setValueAt(entry, {"enabled"}, params.isOn ? Json() : Json(false));
        std::vector<std::string> hidden = fromJson<api::AcpAgentConfig>(entry).hiddenModels;
        std::erase(hidden, *params.model);
        if (!params.isOn)
            hidden.push_back(*params.model);
        setUnlessEmpty(entry, "hiddenModels", hidden);
    };
    return edit(params.id, false, change, std::move(stop));
}

Task<> AgentStore::remove(api::RemoveAcpAgentParams params, Stop stop)
{
    api::AcpAgentEntry gone;
    for (const api::AcpAgentEntry &agent : overview().agents) {
        if (agent.config.id == params.id)
            gone = agent;
    }
    const auto erase = [](Json &entry) { entry = Json(); };
    co_await edit(params.id, false, erase, stop);
    // Its card goes at once, and with that the client's call.
    for (const std::string &name : gone.config.secrets)
        co_await m_credentials.remove(acpSecretName(params.id, name), m_ctx.stop());
    if (params.deletesProfile && gone.ownsProfile)
        co_await offThread([&] { std::filesystem::remove_all(gone.config.profileDir); });
    if (gone.state != api::AcpState::Mistaken)
        co_await offThread([&] { std::filesystem::remove_all(acpScratchOf(params.id, m_home)); });
    co_await dropProgram(gone.config.command);
}

Task<> AgentStore::dropProgram(Path command)
{
    const Path inside = command.lexically_normal().lexically_relative(programs());
    if (inside.empty() || inside.begin()->native().starts_with('.'))
        co_return;
    const Path folder = programs() / *inside.begin();
    const auto runsFromIt = [&](const api::AcpAgentConfig &config) {
        return isWithin(config.command, folder);
    };
    if (std::ranges::none_of(m_instances.list(), runsFromIt))
        co_await offThread([&] { std::filesystem::remove_all(folder); });
}

} // namespace graft
