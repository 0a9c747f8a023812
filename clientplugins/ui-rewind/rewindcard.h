#pragma once

#include "api/rewinding.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/changelist.h"
#include "widgets/growingedit.h"
#include "widgets/label.h"

#include <QCheckBox>

namespace graft {

enum class Purpose { Rewind, Edit, Regenerate };

/// Shows what a rewind would do, and asks how much of it is wanted.
class RewindCard : public Card
{
public:
    struct Answers
    {
        std::function<void(api::RewindParams)> accept;
        std::function<void()> cancel;
    };

    RewindCard(Purpose purpose, api::RewindPreview preview, bool stopsTurn, Answers answers);

    /// The card stays, with whatever was typed into it.
    void showFailure(const QString &text);

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void addMessage();
    void addFiles();
    void refresh();
    void accept();

    Purpose m_purpose;
    api::RewindPreview m_preview;
    Answers m_answers;
    GrowingEdit *m_words = nullptr;
    QCheckBox *m_chat = new QCheckBox(Tr::tr("Rewind the chat"));
    QCheckBox *m_files = new QCheckBox;
    QCheckBox *m_overwrite = new QCheckBox;
    ChangeList *m_list = new ChangeList(Tr::tr("Files to restore"), 4);
    Label *m_failure;
    Button *m_accept = new Button({}, Button::Primary);
};

/// The rewind as it is when nobody is asked: everything is restored that needs no consent.
api::RewindParams plainRewind(Purpose purpose, const api::RewindPreview &preview);

} // namespace graft
