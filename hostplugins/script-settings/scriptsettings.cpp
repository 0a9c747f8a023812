#include "host/scripts.h"
#include "kernel/plugin.h"
#include "rowconfigs.h"

// Offers `settings` to scripts. A namespace is a section of its package's own, so no script reaches
// another's.
namespace graft {
namespace {

struct Namespace
{
    std::string name;
    Json schema;
    Json values;
};

Task<> checkWithScript(ScriptObject object, Json values, Stop stop)
{
    co_await object.call("check", std::move(values), std::move(stop));
}

ScriptRegistration declare(Settings &settings, const ScriptObject &object, const Json &params)
{
    const auto declared = fromJson<Namespace>(params);
    const std::string section = sectionOf(*object.script, declared.name);
    ScriptRegistration registration{.contribution = {{api::Contribution::Kind::Settings, section,
                                                      schema::wordOf(declared.schema, "description")}}};
    if (object.script->isTrial())
        return registration;
    registration.effects = {
        settings.declare(object.ctx, {.name = section,
                                      .schema = [schema = declared.schema] { return schema; },
                                      .page = "plugins",
                                      .check = std::bind_front(checkWithScript, object)}),
        object.ctx.on<SettingsChange>([object, section](const std::string &changed) {
            if (changed == section)
                object.tell("changed", {});
        })};
    return registration;
}

// What equals its default is not saved, so that it follows a later default.
Task<> save(Settings *settings, std::string section, Namespace written, Stop stop)
{
    const Json before = co_await settings->reveal(section, stop);
    const Json chosen = withoutDefaults(written.schema, written.values);
    co_await settings->set({section}, chosen, stop);
    for (JsonPath path : schema::secretsOf(written.schema)) {
        if (valueAt(before, path).is_null() || !valueAt(chosen, path).is_null())
            continue;
        path.insert(path.begin(), section);
        co_await settings->set(path, {}, stop);
    }
}

void apply(Context ctx, ScriptBridges &bridges, Settings &settings, Scripts &)
{
    offerRowConfigs(ctx);
    bridges.accept(ctx, "settings", std::bind_front(declare, std::ref(settings)));
    bridges.handle(ctx, "settings/read", [&](ScriptPtr script, Json params, Stop stop) -> Task<Json> {
        if (script->isTrial())
            co_return Json::object();
        co_return co_await settings.reveal(sectionOf(*script, fromJson<Namespace>(params).name), stop);
    });
    bridges.handle(ctx, "settings/write", [&](ScriptPtr script, Json params, Stop stop) -> Task<Json> {
        if (const auto written = fromJson<Namespace>(params); !script->isTrial())
            co_await save(&settings, sectionOf(*script, written.name), written, stop);
        co_return {};
    });
    bridges.offer(ctx, "settings");
}

} // namespace

GRAFT_PLUGIN("script-settings", apply)

} // namespace graft
