#pragma once

#include "loader/launch.h"
#include "loader/patch.h"

// A UI preset is a patch whose top level is the client tree. It applies before the user's own patches. These
// block.
namespace graft::uipreset {

inline const std::string usual = "default";

/// It holds the name of the preset that every window of this home has.
Path choiceFile(const Launch &launch);
std::string chosen(const Launch &launch);

/// Where the user's own are, as NAME.yml.
Path folder(const Launch &launch);
/// The user's own file, if there is one of this name; otherwise the shipped one, which may not exist.
Path fileOf(const Launch &launch, const std::string &name);
/// The usual one first.
std::vector<std::string> names(const Launch &launch);

/// Throws, and changes nothing, if the preset cannot be read or disables an essential row.
void apply(const Launch &launch, const std::string &name, Composition &clientTree);

} // namespace graft::uipreset
