#include "served.h"

namespace graft {

Served::Served(const McpFolders &folders, Sessions &sessions)
    : m_folders(folders)
    , m_sessions(sessions)
{}

bool Served::has(const Path &folder) const
{
    return std::ranges::count(folders(), folder) > 0;
}

Task<std::vector<api::SessionInfo>> Served::sessions() const
{
    auto all = co_await m_sessions.list();
    std::erase_if(all, [&](const api::SessionInfo &session) { return !has(session.cwd); });
    co_return all;
}

Task<api::SessionInfo> Served::find(std::string sessionId) const
{
    for (api::SessionInfo &session : co_await sessions()) {
        if (session.id == sessionId)
            co_return std::move(session);
    }
    throw Error("There is no session \"%1\" in the folders that are served.", firstBytes(sessionId, 80));
}

Json defineTool(std::string_view name, std::string_view description, Json schema, bool isReadOnly)
{
    schema.update({{"type", "object"}, {"additionalProperties", false}});
    return {{"name", name},
            {"description", description},
            {"inputSchema", std::move(schema)},
            {"annotations", {{"readOnlyHint", isReadOnly}}}};
}

Json resultOf(Json value)
{
    std::string text = dumpJson(value);
    return {{"content", {{{"type", "text"}, {"text", std::move(text)}}}},
            {"structuredContent", std::move(value)}};
}

} // namespace graft
