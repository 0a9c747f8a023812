#pragma once

#include "api/acpsettings.h"
#include "host/http.h"
#include "host/subprocess.h"

namespace graft {

/// The ACP Registry, which is fetched only when asked for. A copy on disk serves for a while, and whenever
/// the Registry cannot be reached.
class AgentRegistry
{
public:
    AgentRegistry(std::string url, Path cache, Http &http, Subprocess &subprocess);

    Task<api::AcpRegistry> read(bool isAfresh, Stop stop) const;

private:
    Task<Json> fetch(Stop stop) const;

    std::string m_url;
    Path m_cache;
    Http &m_http;
    Subprocess &m_subprocess;
};

} // namespace graft
