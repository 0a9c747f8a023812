#pragma once

#include "api/commands.h"

// The resources of MCP servers, for a message.
namespace graft::api {

inline constexpr size_t maxMcpResourceBytes = 4 << 20;

struct McpResourceQuery
{
    Whereabouts place;
    /// Any part of a name, or "SERVER:" and the start of a URI, which also fills in templates.
    std::string text;
};

struct McpResourceOffer
{
    std::string server;
    std::string title;
    std::string uri;
    /// If false, `uri` is only the start of one, and `title` is that of its template.
    bool isWhole = true;
};
/// Yields all that is found so far, again as each server answers.
using FindMcpResources = Stream<"mcp/find-resources", McpResourceQuery, std::vector<McpResourceOffer>>;

struct McpResourceRef
{
    Whereabouts place;
    std::string server;
    std::string uri;
};

/// Either its texts, joined, or else its first blob.
struct McpResourceContent
{
    std::optional<std::string> text;
    std::string mediaType;
    /// Base64.
    std::string blob;
};
using ReadMcpResource = Method<"mcp/read-resource", McpResourceRef, McpResourceContent>;

} // namespace graft::api
