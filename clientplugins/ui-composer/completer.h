#pragma once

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
    void close();
    bool isOpen() const { return m_card && m_card->isVisible(); }
    /// Says whether the key was the list's.
    bool take(const QKeyEvent &key);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    std::optional<TriggeredWord> wordAtCursor() const;
    void ask(const Contribution &source, size_t place, const slot::CompletionQuery &query);
    void receive(size_t place, slot::Completions completions);
    void present();
    void fit();
    void accept(bool isTab);

    Context m_ctx;
    Slots &m_slots;
    QPlainTextEdit *m_edit;
    QWidget *m_anchor;
    /// A child of the window, so that it can cover the transcript.
    QPointer<Card> m_card;
    RowList *m_list = nullptr;
    Label *m_note = nullptr;
    std::optional<TriggeredWord> m_word;
    /// Replaced at each edit, which stops the sources.
    std::unique_ptr<QObject> m_request;
    /// By source. Those for the word before stay until the source answers.
    std::vector<slot::Completions> m_offers;
    std::set<size_t> m_awaited;
    std::vector<slot::Completion> m_shown;
    /// Enter or Tab, pressed before the list had caught up with the word.
    std::optional<int> m_waitingKey;
};

} // namespace graft
