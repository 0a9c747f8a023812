#include "rowconfigs.h"

#include "host/scripts.h"

namespace graft {
namespace {

struct RowConfig
{
    /// The row's id.
    std::string name;
    Json schema;
};

class RowConfigs
{
public:
    explicit RowConfigs(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    ScriptRegistration declare(const ScriptObject &object, const Json &params)
    {
        const auto config = fromJson<RowConfig>(params);
        const std::string section = sectionFor(*object.script, config);
        if (!object.script->isTrial()) {
            forget(section);
            const auto titled = [config] {
                Json schema = config.schema;
                schema["title"] = fill(Tr::tr("Config of the row %1"), config.name);
                return schema;
            };
            m_forms[section] = {object.script->package(),
                                m_ctx.get<Settings>().declare(m_ctx, {section, titled, "plugins"})};
        }
        return {.contribution = {{api::Contribution::Kind::Settings, section}}};
    }

    Task<Json> read(ScriptPtr script, Json params, Stop stop) const
    {
        if (script->isTrial())
            co_return Json::object();
        const auto config = fromJson<RowConfig>(params);
        co_return withoutDefaults(config.schema,
                                  co_await m_ctx.get<Settings>().reveal(sectionFor(*script, config), stop));
    }

    Task<Json> drop(const ScriptPtr &script, const Json &params, const Stop &)
    {
        if (!script->isTrial())
            forget(sectionFor(*script, fromJson<RowConfig>(params)));
        return ready(Json());
    }

    void noteChange(const std::string &section)
    {
        if (m_forms.contains(section))
            m_ctx.get<Scripts>().restart(auto(m_forms.at(section).package));
    }

    void forgetUnlisted()
    {
        if (m_forms.empty())
            return;
        const std::vector<api::ScriptStatus> listed = m_ctx.get<Scripts>().list();
        for (const auto &[section, form] : auto(m_forms)) {
            if (std::ranges::count(listed, form.package, &api::ScriptStatus::package) == 0)
                forget(section);
        }
    }

private:
    struct Form
    {
        std::string package;
        Effect declaration;
    };

    static std::string sectionFor(const Script &script, const RowConfig &config)
    {
        return sectionOf(script, config.name + ".config");
    }

    void forget(const std::string &section)
    {
        if (const auto form = m_forms.extract(section))
            form.mapped().declaration.dispose();
    }

    Context m_ctx;
    std::map<std::string, Form> m_forms;
};

} // namespace

std::string sectionOf(const Script &script, const std::string &name)
{
    return fill("%1 (%2)", name, script.package());
}

Json withoutDefaults(const Json &schema, const Json &values)
{
    const Json defaults = schema::withDefaults(schema, {});
    Json chosen = Json::object();
    for (const auto &[key, value] : values.items()) {
        if (value != valueAt(defaults, {key}))
            chosen[key] = value;
    }
    return chosen;
}

void offerRowConfigs(const Context &ctx)
{
    auto &configs = ctx.make<RowConfigs>(ctx);
    auto &bridges = ctx.get<ScriptBridges>();
    bridges.accept(ctx, "config", std::bind_front(&RowConfigs::declare, &configs));
    bridges.handle(ctx, "config/read", std::bind_front(&RowConfigs::read, &configs));
    bridges.handle(ctx, "config/drop", std::bind_front(&RowConfigs::drop, &configs));
    ctx.on<SettingsChange>(std::bind_front(&RowConfigs::noteChange, &configs));
    ctx.on<ScriptsChange>([&configs] { configs.forgetUnlisted(); });
}

} // namespace graft
