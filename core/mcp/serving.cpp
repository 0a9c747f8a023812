#include "mcp/serving.h"

#include "mcp/protocol.h"
#include "remote/peer.h"

namespace graft::mcp {

bool isModernRequest(const Json &params)
{
    const std::string version = textAt(params, {"_meta", versionKey});
    return !version.empty() && !isLegacyVersion(version);
}

void checkModernRequest(const Json &params)
{
    const std::string version = textAt(params, {"_meta", versionKey});
    if (isModernRequest(params) && version != modernVersion)
        throw RpcError(UnsupportedVersion, Error("this version of the protocol is not supported"),
                       {{"supported", supportedVersions()}, {"requested", version}});
    if (version != modernVersion || !at(params, {"_meta", clientCapabilitiesKey}).is_object())
        throw RpcError(RpcError::InvalidParams, Error("begin with initialize, or give %1 and %2 in _meta",
                                                      versionKey, clientCapabilitiesKey));
}

Json supportedVersions()
{
    Json versions = legacyVersions;
    versions.insert(versions.begin(), modernVersion);
    return versions;
}

Json notification(std::string_view method, Json params)
{
    return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
}

} // namespace graft::mcp
