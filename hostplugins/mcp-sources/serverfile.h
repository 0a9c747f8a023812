#pragma once

#include "kernel/json.h"

namespace graft {

/// The text of an mcp.json: JSON that may have comments and trailing commas. Its servers are under
/// "mcpServers", "servers" or "mcp.servers", or else at the top.
class ServerFile
{
public:
    /// Throws an Error with the line, which quotes nothing since the text may hold secrets.
    explicit ServerFile(std::string text);

    const Json &entries() const { return m_entries; }
    int lineOf(const std::string &name) const { return m_members.at(name).back().line; }
    bool isRepeated(const std::string &name) const { return m_members.at(name).size() > 1; }

    /// The text with this entry set, or removed if it is null. Only the values that differ are written anew,
    /// so comments and the order of keys stay.
    std::string with(const std::string &name, const Json &entry) const;

private:
    struct Member
    {
        std::string key;
        int line = 0;
        size_t start = 0;
        size_t valueStart = 0;
        size_t end = 0;
        /// Where its object opens.
        size_t holder = 0;
    };

    std::vector<Member> membersOf(size_t object) const;
    void collect(size_t object);
    /// Makes one change to the object on the way to `wanted`, which the member `key` does not equal.
    std::string stepToward(size_t object, const std::string &key, const Json &wanted) const;
    std::string inserted(size_t object, const std::string &key, const Json &value) const;
    std::string removed(const Member &member) const;
    std::string indentAt(size_t place) const;
    std::string printed(const Json &value, const std::string &indent) const;
    Json valueOf(const Member &member) const;

    std::string m_text;
    /// The same with spaces in place of comments, so that places in one are places in the other.
    std::string m_plain;
    std::string m_lineEnd;
    std::optional<size_t> m_holder;
    std::map<std::string, std::vector<Member>> m_members;
    Json m_entries = Json::object();
};

} // namespace graft
