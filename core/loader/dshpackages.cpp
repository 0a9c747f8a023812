#include "loader/dshpackages.h"

#include "kernel/jsonfile.h"
#include "kernel/yaml.h"

namespace graft {

std::string nameInGraft(const std::string &name)
{
    if (!name.starts_with('@'))
        return name;
    static const Json table = parseJson(readTextFile(":/dsh-packages.json", maxYamlBytes).value_or(""));
    return table.value(name, name);
}

bool repeatsShippedRow(const Json &inserted, const Row &present)
{
    const Json &name = valueAt(inserted, {"name"});
    return name.is_string() && name != present.name && present.id == present.name
           && nameInGraft(name.get<std::string>()) == present.name && valueAt(inserted, {"config"}).empty();
}

} // namespace graft
