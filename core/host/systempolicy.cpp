#include "host/systempolicy.h"

#include "host/paths.h"

namespace graft {
namespace {

constexpr std::array systemFolders{"/usr", "/etc",   "/bin",       "/sbin",
                                   "/lib", "/lib64", "/nix/store", "/gnu/store"};

} // namespace

Policy systemPolicy(const Path &node)
{
    Policy policy{.userHome = resolvePath(expandPath("~", "/")), .rules = {{"/", Access::None}}};
    for (const char *folder : systemFolders)
        policy.rules.push_back({resolvePath(folder), Access::Read});
    if (policy.accessTo(policy.userHome) != Access::None)
        policy.rules.push_back({policy.userHome, Access::None});
    if (!node.empty()) {
        policy.rules.push_back({node, Access::Read});
        // Its libraries, certificates and npm, unless it merely lies in a folder of the user's.
        if (const Path prefix = node.parent_path().parent_path(); statusOf(prefix / "include/node")) {
            for (const char *part : {"bin", "lib", "ssl"})
                policy.rules.push_back({resolvePath(prefix / part), Access::Read});
        }
    }
    return policy;
}

} // namespace graft
