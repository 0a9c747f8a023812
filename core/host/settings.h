#pragma once

#include "api/schema.h"
#include "kernel/events.h"

namespace graft {

/// The named section changed, here, by hand or in another process.
using SettingsChange = Emit<"settings/change", std::string>;

/// The user's settings for this profile, in one section for each plugin that has any.
class Settings
{
public:
    static constexpr std::string_view serviceName = "settings";
    virtual ~Settings() = default;

    struct Credential
    {
        std::string name;
        std::string audience;
    };

    struct Section
    {
        std::string name;
        /// Makes the schema of an object, with the section's title (see schema::object). It is asked each
        /// time, so that its words are in the language of the moment.
        std::function<Json()> schema;
        /// The key of the Settings page that shows it.
        std::string page = "general";
        int order = 100;
        /// Optional. Given the values as a write would leave them, secrets included, it throws to refuse it.
        std::function<Task<>(Json values, Stop)> check;
        /// Optional. Where secrets are kept, by their keys, for a plugin that reads Credentials itself.
        std::map<JsonPath, Credential> credentials;
    };

    /// Gives the section a form in the window, and has what is written to it validated, for as long as `ctx`
    /// lives. Throws if the name is taken.
    virtual Effect declare(const Context &ctx, Section section) = 0;

    /// A section as it is now, edits by hand included. A declared one has its defaults in place of what is
    /// absent or does not fit, and no secret. Any other is as it was saved, or null.
    virtual Json get(std::string_view section) = 0;
    template<class Values>
    Values read(std::string_view section)
    {
        return fromJson<Values>(get(section));
    }
    /// Gives it to `take` now and after each change, for as long as `ctx` lives.
    void follow(const Context &ctx, const std::string &section, std::function<void(Json)> take)
    {
        take(get(section));
        ctx.on<SettingsChange>([this, section, take = std::move(take)](const std::string &changed) {
            if (changed == section)
                take(get(section));
        });
    }
    /// A section with its secrets, which may wait for a keychain.
    virtual Task<Json> reveal(std::string section, Stop stop) = 0;

    /// Sets one value, or removes it if `value` is null, and keeps all else that is saved. `path` is the
    /// section and then the keys within it. Secrets go to Credentials; an object that leaves one out keeps
    /// it. Throws, and changes nothing, if the value does not fit or what is saved cannot be read.
    virtual Task<> set(JsonPath path, Json value, Stop stop) = 0;
};

} // namespace graft
