#include "loader/manifest.h"

#include "kernel/yaml.h"

namespace graft {

Manifest Manifest::read(const Path &folder)
{
    const Path path = folder / fileName;
    const std::string text = readTextFile(path, maxYamlBytes).value_or("");
    try {
        return trimmed(text).empty() ? Manifest() : fromJson<Manifest>(parseJson(text));
    } catch (const Error &error) {
        throw Error("%1: %2", path, error.what());
    }
}

} // namespace graft
