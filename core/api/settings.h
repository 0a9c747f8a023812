#pragma once

#include "api/schema.h"
#include "remote/declare.h"

namespace graft::api {

struct SettingsSection
{
    std::string name;
    /// The id of the row that declared it.
    std::string row;
    /// The key of the Settings page that shows it.
    std::string page;
    /// Lower ones come first.
    int order = 0;
    /// Of an object, with the section's title and description.
    Json schema;
    /// With defaults filled in, and no secret.
    Json values;
    /// The secrets that have a value.
    std::vector<JsonPath> savedSecrets;
};

struct SettingsState
{
    std::vector<SettingsSection> sections;
    /// A file that cannot be read, or a saved value that does not fit and is ignored.
    std::vector<std::string> problems;
};
using WatchSettings = Stream<"settings/watch", Nothing, SettingsState>;

struct SettingEdit
{
    /// A declared section, and then the keys within it.
    JsonPath path;
    /// Null goes back to the default, and forgets a secret.
    Json value;
};
/// Fails, and changes nothing, if the value does not fit.
using SetSetting = Method<"settings/set", SettingEdit>;

} // namespace graft::api
