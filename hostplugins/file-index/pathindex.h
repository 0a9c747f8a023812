#pragma once

#include "api/files.h"

namespace graft {

/// The paths of a workspace, laid out for fuzzy search. It never changes, so any thread may search it.
class PathIndex
{
public:
    /// The folders are those that the files are in.
    PathIndex(const std::vector<std::string_view> &files, bool isCut);

    api::FileList find(const api::FindFilesParams &params) const;

private:
    struct Entry
    {
        /// A bit for each kind of byte in the folded path.
        uint64_t bytes;
        uint32_t start;
        uint32_t foldedStart;
        uint16_t size;
        uint16_t foldedSize;
        /// Where the last part begins in the folded path.
        uint16_t nameAt;
        /// What counts against it whatever the query: depth, length and being hidden.
        uint16_t burden;
        bool isFolder;
    };

    void add(std::string_view path, bool isFolder);

    std::vector<Entry> m_entries;
    std::string m_paths;
    /// In lower case.
    std::string m_folded;
    bool m_isCut;
};

} // namespace graft
