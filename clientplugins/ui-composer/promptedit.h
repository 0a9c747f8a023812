#pragma once

#include "client/currentsession.h"
#include "completer.h"
#include "widgets/growingedit.h"

namespace graft {

/// The field that holds the draft.
class PromptEdit : public GrowingEdit
{
public:
    /// `send` is told whether Alt was held. Completions are listed above `anchor`.
    PromptEdit(const Context &ctx, Slots &slots, CurrentSession &current, QWidget *anchor,
               std::function<void(bool isAlternative)> send);

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    bool canInsertFromMimeData(const QMimeData *data) const override;
    void insertFromMimeData(const QMimeData *data) override;

private:
    void showDraft();
    void insertWord(const QString &word);
    bool stepsOut(const QKeyEvent &key);

    Context m_ctx;
    CurrentSession &m_current;
    std::function<void(bool)> m_send;
    Completer *m_completer;
};

} // namespace graft
