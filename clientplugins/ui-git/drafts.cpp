#include "drafts.h"

#include "client/savedstate.h"

namespace graft::gitui {

struct SavedDrafts
{
    std::map<std::string, std::string> messages;
};

Drafts::Drafts(Path file)
    : m_file(std::move(file))
    , m_messages(loadState<SavedDrafts>(m_file).messages)
{
    m_saving.setSingleShot(true);
    m_saving.setInterval(std::chrono::seconds(1));
    m_saving.callOnTimeout([this] { save(); });
}

std::string Drafts::of(const std::string &folder) const
{
    return m_messages.contains(folder) ? m_messages.at(folder) : "";
}

void Drafts::set(const std::string &folder, std::string text)
{
    if (text == of(folder))
        return;
    m_unsaved[folder] = m_messages[folder] = std::move(text);
    if (!m_saving.isActive())
        m_saving.start();
}

void Drafts::save()
{
    if (m_unsaved.empty())
        return;
    try {
        SavedDrafts saved{m_unsaved};
        saved.messages.merge(loadState<SavedDrafts>(m_file).messages);
        std::erase_if(saved.messages, [](const auto &draft) { return draft.second.empty(); });
        saveState(m_file, toJson(saved));
        m_unsaved.clear();
    } catch (const std::exception &error) {
        logWarning(error.what());
    }
}

} // namespace graft::gitui
