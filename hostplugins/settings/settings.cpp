#include "host/settings.h"

#include "api/settings.h"
#include "host/credentials.h"
#include "kernel/plugin.h"
#include "layers.h"
#include "loader/language.h"
#include "loader/loader.h"
#include "remote/remote.h"

namespace graft {
namespace {

// Closing an inotify descriptor takes longer than a short `graft run`, so only a served host watches at once.
constexpr Milliseconds watchDelay(2000);

using Declared = Registry<Settings::Section>::EntryPtr;

std::string rowOf(const Loader &loader, const std::vector<Row> &rows, const Fiber &declarer)
{
    for (const Row &row : rows) {
        if (std::string inner = rowOf(loader, row.children, declarer); !inner.empty())
            return inner;
        const FiberPtr own = loader.fiberOf(row.id);
        for (const Fiber *fiber = &declarer; fiber; fiber = fiber->parent()) {
            if (fiber == own.get())
                return row.id;
        }
    }
    return {};
}

/// Takes the secrets out of `values`.
std::map<JsonPath, Json> takeSecrets(const Json &schema, Json &values)
{
    std::map<JsonPath, Json> secrets;
    for (const JsonPath &path : schema::secretsOf(schema)) {
        if (const Json &secret = valueAt(values, path); !secret.is_null()) {
            secrets[path] = secret;
            setValueAt(values, path, Json());
        }
    }
    return secrets;
}

/// A section is filled in one setting at a time, so none can be demanded yet.
Json withoutRequired(Json schema)
{
    if (schema.contains("properties") && !schema::isSecret(schema)) {
        schema.erase("required");
        for (Json &property : schema["properties"])
            property = withoutRequired(std::move(property));
    }
    return schema;
}

class FileSettings final : public Settings
{
public:
    FileSettings(Context ctx, const Launch &launch, Condition changed)
        : m_ctx(std::move(ctx))
        , m_profile(launch.profile)
        , m_layers(launch)
        , m_announced(m_layers.get({}))
        , m_changed(std::move(changed))
    {}

    Effect declare(const Context &ctx, Section section) override
    {
        std::string name = section.name;
        return m_sections.add(ctx, std::move(name), std::move(section));
    }

    Json get(std::string_view section) override
    {
        const Json saved = m_layers.get({std::string(section)});
        const Declared declared = m_sections.find(section);
        return declared ? publicValues(declared->value.schema(), saved) : saved;
    }

    Task<Json> reveal(std::string section, Stop stop) override
    {
        const Work work(m_ctx, "settings/reveal", stop);
        co_return co_await revealExcept(section, std::nullopt, work.stop());
    }

    Task<> set(JsonPath path, Json value, Stop stop) override
    {
        const Work work(m_ctx, "settings/set", stop);
        if (path.empty())
            throw Error(Tr::tr("a setting needs a section"));
        if (const Declared declared = m_sections.find(path.front()))
            co_await setDeclared(declared, path, value, work.stop());
        else
            co_await m_layers.set(path, value, work.stop());
        announceChanges();
    }

    Task<> edit(api::SettingEdit edit, Stop stop)
    {
        if (edit.path.empty() || !m_sections.find(edit.path.front()))
            throw Error(Tr::tr("There is no setting called %1."), join(edit.path, "."));
        return set(std::move(edit.path), std::move(edit.value), std::move(stop));
    }

    api::SettingsState state()
    {
        api::SettingsState state{.problems = m_layers.problems()};
        const Loader *loader = m_ctx.find<Loader>();
        for (const Declared &declared : m_sections.list()) {
            const Section &section = declared->value;
            const Json schema = section.schema();
            const Json saved = m_layers.get({section.name});
            if (const std::string fault =
                    saved.is_null() ? "" : schema::faultOf(withoutRequired(schema), saved);
                !fault.empty())
                state.problems.push_back(
                    fill(Tr::tr("A saved setting of %1 is ignored. %2"), section.name, fault));
            std::vector<JsonPath> secrets = schema::secretsOf(schema);
            std::erase_if(secrets, [&](const JsonPath &path) { return !stored(section, path); });
            state.sections.push_back(
                {section.name, loader ? rowOf(*loader, loader->rows(), declared->owner.fiber()) : "",
                 section.page, section.order, schema, publicValues(schema, saved), secrets});
        }
        return state;
    }

    void watch()
    {
        watchFiles(m_ctx, m_layers.paths(), [this] { announceChanges(); });
        announceChanges();
    }

private:
    static Json publicValues(const Json &schema, const Json &saved)
    {
        Json values = schema::withDefaults(schema, saved);
        takeSecrets(schema, values);
        return values;
    }

    static Credential credentialOf(const Section &section, const JsonPath &path, const std::string &profile)
    {
        if (const auto found = section.credentials.find(path); found != section.credentials.end())
            return found->second;
        return {fill("settings/%1/%2/%3", profile, section.name, dumpJson(path)), "settings:" + section.name};
    }

    /// The profile's own, or else the one that every profile starts with.
    std::optional<Credential> stored(const Section &section, const JsonPath &path) const
    {
        auto *credentials = m_ctx.find<Credentials>();
        for (const std::string &profile : {m_profile, std::string("default")}) {
            Credential place = credentialOf(section, path, profile);
            if (credentials && credentials->has(place.name, place.audience))
                return place;
        }
        return std::nullopt;
    }

    Task<Json> revealExcept(std::string name, std::optional<JsonPath> replaced, Stop stop)
    {
        Json values = get(name);
        const Declared declared = m_sections.find(name);
        const Json schema = declared ? declared->value.schema() : Json();
        for (const JsonPath &path : schema::secretsOf(schema)) {
            const auto place = stored(declared->value, path);
            if (!place || path == replaced)
                continue;
            const Work work(m_ctx.providerOf<Credentials>(), "settings/reveal", stop);
            const std::string secret =
                co_await m_ctx.find<Credentials>()->read(place->name, place->audience, work.stop());
            setValueAt(values, path,
                       schema::typeOf(schema::at(schema, path)) == "string" ? Json(secret)
                                                                            : parseJson(secret));
        }
        co_return values;
    }

    Task<> setDeclared(Declared declared, JsonPath path, Json value, Stop stop)
    {
        const Work work(declared->owner, "settings/set", stop);
        const Section &section = declared->value;
        const Json schema = section.schema();
        const JsonPath keys(path.begin() + 1, path.end());
        const Json &own = schema::at(schema, keys);
        if (const std::string fault = value.is_null() ? "" : schema::faultOf(withoutRequired(own), value);
            !fault.empty())
            throw Error("%1", fault);

        const bool isSecret = !keys.empty() && schema::isSecret(own);
        Json edited;
        setValueAt(edited, keys, value);
        const auto secrets = isSecret ? std::map<JsonPath, Json>{{keys, value}} : takeSecrets(schema, edited);
        if (section.check) {
            Json values = co_await revealExcept(section.name, keys, work.stop());
            setValueAt(values, keys, value);
            co_await section.check(schema::withDefaults(schema, values), work.stop());
        }
        if (!isSecret)
            co_await m_layers.set(path, valueAt(edited, keys), work.stop());
        for (const auto &[where, secret] : secrets)
            co_await store(credentialOf(section, where, m_profile), secret, work.stop());
        if (!secrets.empty())
            m_ctx.emit<SettingsChange>(section.name);
    }

    Task<> store(Credential place, Json secret, Stop stop)
    {
        auto *credentials = m_ctx.find<Credentials>();
        if (!credentials)
            throw Error(Tr::tr("No plugin that keeps secrets is loaded."));
        const Work work(m_ctx.providerOf<Credentials>(), "settings/set", stop);
        const std::string text = secret.is_string() ? secret.get<std::string>() : dumpJson(secret);
        if (secret.is_null() || text.empty())
            co_await credentials->remove(place.name, work.stop());
        else
            co_await credentials->write(place.name, place.audience, text, work.stop());
    }

    void announceChanges()
    {
        const Json now = m_layers.get({});
        const Json before = std::exchange(m_announced, now);
        Json either = before;
        either.update(now);
        for (const auto &[section, value] : either.get_ref<const Json::object_t &>()) {
            if (valueAt(before, {section}) != valueAt(now, {section}))
                m_ctx.emit<SettingsChange>(section);
        }
        m_changed.notifyAll();
    }

    Context m_ctx;
    std::string m_profile;
    SettingsLayers m_layers;
    Json m_announced;
    Condition m_changed;
    Registry<Section> m_sections{"settings section", [this] { m_changed.notifyAll(); }};
};

void apply(const Context &ctx, const Launch &launch, Remote &remote)
{
    const Condition changed;
    auto &settings = ctx.make<FileSettings>(ctx, launch, changed);
    ctx.spawn("watching", [&settings, isServed = launch.surface == "host"](Stop stop) -> Task<> {
        if (!isServed)
            co_await sleep(watchDelay, stop);
        settings.watch();
    });
    ctx.on<LoaderChange>([changed] { changed.notifyAll(); });
    ctx.on<LanguageChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchSettings>(ctx, changed, [&settings] { return settings.state(); });
    remote.handle<api::SetSetting>(ctx, std::bind_front(&FileSettings::edit, &settings));
    ctx.provide<Settings>(settings);
}

GRAFT_PLUGIN("settings", apply)

} // namespace
} // namespace graft
