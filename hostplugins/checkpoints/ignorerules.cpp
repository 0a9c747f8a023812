#include "ignorerules.h"

#include <fnmatch.h>

namespace graft::checkpoints {
namespace {

using Parts = std::vector<std::string>;

Parts split(std::string_view text, char separator)
{
    Parts parts;
    while (!text.empty()) {
        const size_t end = std::min(text.find(separator), text.size());
        if (end > 0)
            parts.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

bool matchesName(const std::string &pattern, const char *name)
{
    return ::fnmatch(pattern.c_str(), name, 0) == 0;
}

// Only the last "**" is ever tried again, which keeps many of them from taking exponential time.
bool matchesParts(const Parts &pattern, const Parts &path)
{
    size_t next = 0;
    std::optional<std::pair<size_t, size_t>> retry;
    for (size_t at = 0; at < path.size();) {
        if (next < pattern.size() && pattern[next] == "**") {
            retry = {++next, at};
        } else if (next < pattern.size() && matchesName(pattern[next], path[at].c_str())) {
            ++next;
            ++at;
        } else if (retry) {
            next = retry->first;
            at = ++retry->second;
        } else {
            return false;
        }
    }
    return next == pattern.size();
}

} // namespace

IgnoreRules::IgnoreRules(std::string_view text, const std::string &folder, Ptr outer)
    : m_folderSize(folder.size())
    , m_outer(std::move(outer))
{
    if (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    for (std::string_view line : split(text, '\n')) {
        while (line.ends_with('\r') || (line.ends_with(' ') && !line.ends_with("\\ ")))
            line.remove_suffix(1);
        if (line.starts_with('#'))
            continue;
        Pattern pattern{.isNegated = line.starts_with('!'), .isForFolders = line.ends_with('/')};
        line.remove_prefix(pattern.isNegated);
        line.remove_suffix(pattern.isForFolders);
        pattern.isAnchored = line.contains('/');
        pattern.parts = split(line, '/');
        if (!pattern.parts.empty())
            m_patterns.push_back(std::move(pattern));
    }
    std::ranges::reverse(m_patterns);
}

bool IgnoreRules::ignores(const std::string &path, bool isFolder) const
{
    const char *name = path.c_str() + path.rfind('/') + 1;
    Parts parts;
    for (const Pattern &pattern : m_patterns) {
        if (pattern.isForFolders && !isFolder)
            continue;
        if (pattern.isAnchored && parts.empty())
            parts = split(std::string_view(path).substr(m_folderSize), '/');
        if (pattern.isAnchored ? matchesParts(pattern.parts, parts) : matchesName(pattern.parts[0], name))
            return !pattern.isNegated;
    }
    return m_outer && m_outer->ignores(path, isFolder);
}

} // namespace graft::checkpoints
