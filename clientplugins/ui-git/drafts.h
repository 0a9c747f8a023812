#pragma once

#include "kernel/files.h"

#include <QTimer>
#include <map>

namespace graft::gitui {

/// The messages that are not committed yet, by folder. A change reaches the file within a second, so a crash
/// costs little, and leaves what other windows have saved for other folders.
class Drafts
{
public:
    explicit Drafts(Path file);
    ~Drafts() { save(); }

    std::string of(const std::string &folder) const;
    void set(const std::string &folder, std::string text);

private:
    void save();

    Path m_file;
    std::map<std::string, std::string> m_messages;
    std::map<std::string, std::string> m_unsaved;
    QTimer m_saving;
};

} // namespace graft::gitui
