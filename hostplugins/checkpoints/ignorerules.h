#pragma once

#include <memory>
#include <string>
#include <vector>

namespace graft::checkpoints {

/// The patterns of one .gitignore, over those of the folders around it.
class IgnoreRules
{
public:
    using Ptr = std::shared_ptr<const IgnoreRules>;

    /// `folder` is the absolute path that the patterns are relative to. `outer` may be null.
    IgnoreRules(std::string_view text, const std::string &folder, Ptr outer);

    /// `path` is absolute, and inside the folder. What is around it is taken not to be ignored.
    bool ignores(const std::string &path, bool isFolder) const;

private:
    struct Pattern
    {
        std::vector<std::string> parts;
        bool isAnchored = false;
        bool isNegated = false;
        bool isForFolders = false;
    };

    std::vector<Pattern> m_patterns;
    size_t m_folderSize;
    Ptr m_outer;
};

} // namespace graft::checkpoints
