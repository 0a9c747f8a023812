#pragma once

#include "host/mcpendpoint.h"
#include "host/sessions.h"

namespace graft {

/// The folders and sessions that callers may use. A folder inside a served one is not served: as a workspace
/// it would escape the rules that are relative to the workspace.
class Served
{
public:
    Served(const McpFolders &folders, Sessions &sessions);

    const std::vector<Path> &folders() const { return m_folders.paths; }
    bool has(const Path &folder) const;
    /// Newest first.
    Task<std::vector<api::SessionInfo>> sessions() const;
    /// Throws if it is not served, just as if it did not exist.
    Task<api::SessionInfo> find(std::string sessionId) const;

private:
    const McpFolders &m_folders;
    Sessions &m_sessions;
};

/// `schema` has `properties`, and maybe `required`.
Json defineTool(std::string_view name, std::string_view description, Json schema, bool isReadOnly);

/// The value is the structured content, and as JSON also the text.
Json resultOf(Json value);

template<class Arguments>
Arguments argumentsOf(const McpRequest &request)
{
    return fromJson<Arguments>(request.arguments(), UnknownKeys::Refuse);
}

void offerConversations(const Context &ctx, const Served &served, bool callerApproves);
void offerHistory(const Context &ctx, const Served &served);

} // namespace graft
