#include "layers.h"

namespace graft {
namespace {

/// The merge patch that makes `wanted` of `base`.
Json replacing(const Json &base, Json wanted)
{
    if (base.is_object() && wanted.is_object()) {
        for (const auto &[key, value] : base.get_ref<const Json::object_t &>())
            wanted[key] = replacing(value, std::move(wanted[key]));
    }
    return wanted;
}

void setOver(const Json &base, Json &patch, const JsonPath &path, const Json &value)
{
    // What the profile removed whole stays removed when something is put in its place.
    for (JsonPath outer; outer.size() + 1 < path.size();) {
        const bool isMentioned = valueAt(patch, outer).contains(path[outer.size()]);
        outer.push_back(path[outer.size()]);
        if (isMentioned && valueAt(patch, outer).is_null())
            setValueAt(patch, outer, replacing(valueAt(base, outer), Json::object()));
    }
    setValueAt(patch, path, replacing(valueAt(base, path), value));
    if (value.is_null() && !valueAt(base, path).is_null()) {
        const JsonPath outer(path.begin(), path.end() - 1);
        Json holder = valueAt(patch, outer);
        holder[path.back()] = nullptr;
        setValueAt(patch, outer, std::move(holder));
    }
}

} // namespace

SettingsLayers::SettingsLayers(const Launch &launch)
{
    m_files.emplace_back(launch.home / "settings.json");
    if (launch.profile != "default")
        m_files.emplace_back(launch.profileFolder() / "settings.json");
}

std::vector<Path> SettingsLayers::paths() const
{
    std::vector<Path> paths;
    std::ranges::transform(m_files, std::back_inserter(paths), &JsonFile::path);
    return paths;
}

std::vector<std::string> SettingsLayers::problems()
{
    std::vector<std::string> problems;
    for (JsonFile &file : m_files) {
        file.value();
        if (!file.problem().empty())
            problems.push_back(file.problem());
    }
    return problems;
}

Json SettingsLayers::get(const JsonPath &path)
{
    if (m_files.size() == 1)
        return valueAt(m_files.front().value(), path);
    Json merged = m_files.front().value();
    merged.merge_patch(m_files.back().value());
    return valueAt(merged, path);
}

Task<> SettingsLayers::set(JsonPath path, Json value, Stop stop)
{
    const Json base = m_files.size() > 1 ? m_files.front().value() : Json();
    const auto edit = [&](Json &root) {
        try {
            setOver(base, root, path, value);
        } catch (const Error &error) {
            throw Error("%1: %2", m_files.back().path(), error.what());
        }
    };
    co_await m_files.back().update(edit, stop);
}

} // namespace graft
