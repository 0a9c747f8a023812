#pragma once

#include "connection.h"

#include <QDeadlineTimer>

namespace graft::mcp {

inline constexpr const char *toolList = "tools/list";
inline constexpr const char *promptList = "prompts/list";
inline constexpr const char *resourceList = "resources/list";
inline constexpr const char *templateList = "resources/templates/list";

/// What one connection's server offers, kept up to date. Each list goes by the method that gets it.
class Lists : public std::enable_shared_from_this<Lists>
{
public:
    Lists(ConnectionPtr connection, std::function<void(const std::string &method)> onChange);

    /// Gets every list, and again whenever one is due, until it is stopped.
    Task<> run(Stop stop);
    void noteNotification(const std::string &method, const Json &params);
    void markStale(const std::string &method);

    /// Waits while it is being fetched. Throws if that failed.
    Task<> untilFresh(std::string method, Stop stop);
    /// The same, but it first asks again for a list that has expired or failed.
    Task<std::vector<Json>> get(std::string method, Stop stop);
    /// As last fetched.
    const std::vector<Json> &items(const std::string &method) const { return m_lists.at(method).items; }

private:
    struct List
    {
        std::string capability;
        std::string key;
        std::vector<Json> items;
        QDeadlineTimer expiry;
        bool isStale = true;
        /// False if the server has refused to tell of its changes.
        bool isFollowed = true;
        bool isFetching = false;
        int64_t fetches = 0;
        std::exception_ptr failure;
    };

    Task<> keepFresh(std::string method, Stop stop);
    Task<bool> fetch(std::string method, Stop stop);
    Task<> listen(Stop stop);
    const Json &capability(const std::string &name) const;

    ConnectionPtr m_connection;
    std::function<void(const std::string &)> m_onChange;
    std::map<std::string, List> m_lists{{toolList, {"tools", "tools"}},
                                        {promptList, {"prompts", "prompts"}},
                                        {resourceList, {"resources", "resources"}},
                                        {templateList, {"resources", "resourceTemplates"}}};
    bool m_hasEnded = false;
    Condition m_changed;
};

} // namespace graft::mcp
