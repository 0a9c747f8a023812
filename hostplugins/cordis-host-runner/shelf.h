#pragma once

#include "host/dynamicplugins.h"
#include "kernel/files.h"

namespace graft {

/// The stored definitions: a folder for each plugin, and in it an ordinary package for each version. Other
/// processes may share it. Its methods block, on any thread.
class Shelf
{
public:
    static constexpr std::string_view hostFile = "host.js";
    static constexpr std::string_view clientFile = "client.js";

    explicit Shelf(Path root);

    /// By name. What cannot be read is left out.
    std::vector<api::DynamicPlugin> list() const;
    api::DynamicDefinition read(const api::DynamicRef &ref) const;
    /// Resolved. Throws if there is no such version.
    Path folderOf(const api::DynamicRef &ref) const;

    api::DynamicRef add(DynamicPlugins::Draft draft) const;
    void remove(const std::string &pluginId) const;
    /// Copies a version to a new folder in `parent`.
    Path copy(const api::DynamicRef &ref, const Path &parent) const;

private:
    Path folderOf(const std::string &pluginId) const;

    Path m_root;
};

} // namespace graft
