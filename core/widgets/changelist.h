#pragma once

#include "api/changes.h"

#include <QListView>
#include <set>

namespace graft {

/// Changed files with their counts of lines, of which only those in view cost anything to show.
class ChangeList : public QListView
{
    Q_OBJECT

public:
    explicit ChangeList(const QString &accessibleName, int maximumRows = 1000);

    /// The keyboard's place and the scrolling stay.
    void setFiles(std::vector<api::ChangedFile> files);
    const std::vector<api::ChangedFile> &files() const { return m_files; }
    /// Null if there is none.
    const api::ChangedFile *currentFile() const;
    /// Marks the file whose diff is on show; an empty key for none.
    void setOpenKey(std::string key);
    /// Gives a tick box to each file that is overwritten only if the user agrees.
    void askAboutConflicts();
    bool isTicked(const api::ChangedFile &file) const { return m_ticked.contains(file.key); }
    void tickAll(bool isTicked);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    /// By a click or by Enter.
    void chosen(const api::ChangedFile &file);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    class Model;
    class Painter;

    void choose(const QModelIndex &index);

    std::vector<api::ChangedFile> m_files;
    int m_maximumRows;
    std::string m_openKey;
    bool m_asksAboutConflicts = false;
    std::set<std::string> m_ticked;
};

bool isConflict(const api::ChangedFile &file);

/// What the list leaves out, and why; empty if nothing.
QString omissionsOf(const api::ChangedFiles &files);

} // namespace graft
