#include "loader/uipreset.h"

#include "kernel/yaml.h"

#include <QDir>

namespace graft::uipreset {
namespace {

// The terminal has other rows than the window, and so presets of its own.
std::string kindOf(const Launch &launch)
{
    return launch.surface == "tui" ? "tui-preset" : "ui-preset";
}

Path shippedFolder(const Launch &launch)
{
    return fill(":/%1s", kindOf(launch));
}

} // namespace

Path choiceFile(const Launch &launch)
{
    return launch.home / kindOf(launch);
}

std::string chosen(const Launch &launch)
{
    const std::string name(trimmed(readTextFile(choiceFile(launch), 4096).value_or("")));
    return name.empty() ? usual : name;
}

Path folder(const Launch &launch)
{
    return launch.home / (kindOf(launch) + 's');
}

Path fileOf(const Launch &launch, const std::string &name)
{
    const Path own = folder(launch) / (name + ".yml");
    return QFile::exists(qs(own.native())) ? own : shippedFolder(launch) / (name + ".yml");
}

std::vector<std::string> names(const Launch &launch)
{
    std::set<std::string> others;
    for (const Path &place : {shippedFolder(launch), folder(launch)}) {
        for (const QFileInfo &file :
             QDir(qs(place.native())).entryInfoList({"*.yml"}, QDir::Files | QDir::CaseSensitive))
            others.insert(file.completeBaseName().toStdString());
    }
    others.erase(usual);
    std::vector all{usual};
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

void apply(const Launch &launch, const std::string &name, Composition &clientTree)
{
    const Path file = fileOf(launch, name);
    const auto text = readTextFile(file, maxYamlBytes);
    if (!text)
        throw Error(Tr::tr("%1 has no file %2.yml"), folder(launch), name);
    Composition changed = clientTree;
    applyLayer(changed, isWithin(file, shippedFolder(launch)) ? "UI preset " + name : file.native(), *text);
    for (const Row &row : changed.rows) {
        if (row.essential && row.disabled)
            throw Error(Tr::tr("%1: the row %2 is essential"), row.origins.back(), row.id);
    }
    clientTree = std::move(changed);
}

} // namespace graft::uipreset
