#pragma once

#include "remote/declare.h"

namespace graft::api {

struct ProfileList
{
    /// The default profile, then the others by name.
    std::vector<std::string> names;
    /// The one that starts when none is named.
    std::string usual;
};
using WatchProfiles = Stream<"profile/watch", Nothing, ProfileList>;

struct ProfileRef
{
    std::string name;
};
using CreateProfile = Method<"profile/create", ProfileRef>;
using RemoveProfile = Method<"profile/remove", ProfileRef>;
using UseProfile = Method<"profile/use", ProfileRef>;

struct ProfilePair
{
    std::string from;
    std::string to;
};
using CopyProfile = Method<"profile/copy", ProfilePair>;
using RenameProfile = Method<"profile/rename", ProfilePair>;

} // namespace graft::api
