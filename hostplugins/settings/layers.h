#pragma once

#include "kernel/jsonfile.h"
#include "loader/launch.h"

namespace graft {

/// The home's settings.json and, for any profile but the default, that profile's own over it as a JSON merge
/// patch. Writes go to the uppermost.
class SettingsLayers
{
public:
    explicit SettingsLayers(const Launch &launch);

    std::vector<Path> paths() const;
    /// Why files cannot be read. Their last good values stay in force.
    std::vector<std::string> problems();
    /// The object at the top if `path` is empty.
    Json get(const JsonPath &path);
    Task<> set(JsonPath path, Json value, Stop stop);

private:
    std::vector<JsonFile> m_files;
};

} // namespace graft
