#pragma once

#include "api/settings.h"
#include "kernel/registry.h"

namespace graft {

/// The values of the named section changed. The name is empty for any other change of Preferences::state.
using PreferencesChange = Emit<"preferences/change", std::string>;

/// What belongs to this desktop rather than to a host, and so is the same in every profile and window.
class Preferences
{
public:
    static constexpr std::string_view serviceName = "preferences";
    virtual ~Preferences() = default;

    struct Section
    {
        std::string name;
        /// Of an object, with the section's title (see schema::object). It can have no secret.
        Json schema;
        /// The key of the Settings page that shows it: "general" or "appearance". Empty for none.
        std::string page = "general";
        int order = 50;
    };

    /// Throws if the name is taken.
    virtual Effect declare(const Context &ctx, Section section) = 0;

    /// A declared section has its defaults in place of what is absent or does not fit.
    virtual Json get(const std::string &section) const = 0;
    template<class Values>
    Values read(const std::string &section) const
    {
        return fromJson<Values>(get(section));
    }
    /// Calls `take` now and after each change, in this window or another, for as long as `ctx` lives.
    template<class Values>
    void follow(const Context &ctx, const std::string &section, std::function<void(const Values &)> take)
    {
        take(read<Values>(section));
        ctx.on<PreferencesChange>([this, section, take = std::move(take)](const std::string &changed) {
            if (changed == section)
                take(read<Values>(section));
        });
    }

    /// Takes effect at once, and is saved in the background, also if the window closes. `path` is a declared
    /// section and then the keys within it; null goes back to the default. Throws if the value does not fit.
    virtual void set(JsonPath path, Json value) = 0;

    /// The declared sections, and why the file cannot be read or saved.
    virtual api::SettingsState state() const = 0;
};

} // namespace graft
