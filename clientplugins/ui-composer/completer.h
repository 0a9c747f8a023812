#pragma once

#include "client/completionlist.h"
#include "widgets/card.h"
#include "widgets/composerslots.h"
#include "widgets/label.h"

#include <QPlainTextEdit>

namespace graft {

/// The list over the composer that completes a word which begins with a trigger. It never takes the focus.
class Completer : public QObject
{
public:
    /// It belongs to `edit`, and stands above `anchor`.
    Completer(Context ctx, Slots &slots, QPlainTextEdit *edit, QWidget *anchor);
    ~Completer() override;
    Q_DISABLE_COPY_MOVE(Completer)

    /// Looks at the word before the cursor. Only typing may open the list.
    void follow(bool isTyping);
    void close() { m_offered.close(); }
    bool isOpen() const { return m_card && m_card->isVisible(); }
    /// Says whether the key was the list's.
    bool take(const QKeyEvent &key);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    std::optional<TriggeredWord> wordAtCursor() const;
    void refresh(CompletionList::Change change);
    void present();
    void fit();
    void accept(bool isTab);

    Slots &m_slots;
    QPlainTextEdit *m_edit;
    QWidget *m_anchor;
    /// A child of the window, so that it can cover the transcript.
    QPointer<Card> m_card;
    RowList *m_list = nullptr;
    Label *m_note = nullptr;
    CompletionList m_offered;
    std::vector<slot::Completion> m_shown;
};

} // namespace graft
