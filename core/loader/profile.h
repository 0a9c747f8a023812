#pragma once

#include "loader/launch.h"
#include "loader/patch.h"

namespace graft {

/// Which of the two trees. The client's rows are the group "client"; all others are the host's.
enum class Side { Host, Client };

struct Profile
{
    std::vector<Row> rowsOf(Side side) const;

    Composition composition;
    /// Why each layer that could not be read was left out.
    std::vector<std::string> errors;
    /// The files that it was read from, and those that would count if they existed.
    std::vector<Path> files;
};

/// Applies the profile's enabled bundles, the surface's bundle, the profile's and the home's
/// cordis.patch.yml, and each --patch. Throws for a profile that does not exist and for a bad --patch, since
/// those were asked for by name.
Profile readProfile(const Launch &launch);

/// By id, every row that a package can meet: those of all other layers, enabled or not, on any surface.
std::map<std::string, Row> rowsBeside(Launch launch, const std::string &package);

bool isShippedBundle(const std::string &name);

/// Whether a bundle of this name exists to serve `graft NAME`.
bool isSurface(const std::string &name);

/// Makes the home and the default profile's folder, private to the user.
void createHome(const Launch &launch);

} // namespace graft
