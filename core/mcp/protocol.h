#pragma once

#include "kernel/json.h"

#include <array>

// What MCP's client and server share.
namespace graft::mcp {

/// It has no handshake: every request carries the version and the client's capabilities in `_meta`.
inline constexpr std::string_view modernVersion = "2026-07-28";
/// The revisions that begin with `initialize`, newest first.
inline constexpr std::array<std::string_view, 4> legacyVersions{"2025-11-25", "2025-06-18", "2025-03-26",
                                                                "2024-11-05"};
bool isLegacyVersion(std::string_view version);

inline constexpr std::string_view cancelMethod = "notifications/cancelled";

/// Keys of `_meta`.
inline constexpr const char *versionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr const char *clientCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr const char *clientInfoKey = "io.modelcontextprotocol/clientInfo";
inline constexpr const char *serverInfoKey = "io.modelcontextprotocol/serverInfo";
inline constexpr const char *logLevelKey = "io.modelcontextprotocol/logLevel";
inline constexpr const char *subscriptionKey = "io.modelcontextprotocol/subscriptionId";

/// Keys of a capability's `extensions`.
inline constexpr const char *tasksExtension = "io.modelcontextprotocol/tasks";
inline constexpr const char *uiExtension = "io.modelcontextprotocol/ui";

/// Error codes beyond RpcError's.
enum Code {
    /// The modern revision says InvalidParams.
    LegacyResourceNotFound = -32002,
    HeaderMismatch = -32020,
    MissingCapability = -32021,
    UnsupportedVersion = -32022,
    /// In 2025-11-25 alone.
    UrlElicitationRequired = -32042,
};

inline constexpr const char *versionHeader = "MCP-Protocol-Version";
inline constexpr const char *sessionHeader = "Mcp-Session-Id";
inline constexpr const char *methodHeader = "Mcp-Method";
inline constexpr const char *nameHeader = "Mcp-Name";
inline constexpr const char *paramHeaderPrefix = "Mcp-Param-";

/// Graft's `clientInfo` or `serverInfo`.
Json implementation();

/// The value at a path of keys, or null: the other end may send anything.
const Json &at(const Json &value, std::initializer_list<std::string_view> path);
/// The same for a string; empty if it is none.
std::string textAt(const Json &value, std::initializer_list<std::string_view> path);

/// What a request repeats in Mcp-Name, before encoding; nothing for a method that has no such header.
std::optional<std::string> routingName(std::string_view method, const Json &params);

/// Wraps what a header cannot hold as `=?base64?…?=`.
std::string encodeHeaderValue(std::string_view value);
/// Throws if the wrapping holds no Base64.
std::string decodeHeaderValue(std::string_view value);

} // namespace graft::mcp
