#include "views.h"
#include "widgets/card.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"

#include <QKeyEvent>

namespace graft::gitui {
namespace {

constexpr int shownMessageLines = 8;

class CommitBox : public Card
{
public:
    explicit CommitBox(Checkout &checkout)
        : m_checkout(checkout)
    {
        m_field->setAccessibleName(Tr::tr("Commit message"));
        m_field->setPlaceholderText(Tr::tr("Commit message"));
        m_field->setTabChangesFocus(true);
        m_field->installEventFilter(this);
        m_suggest->setToolTip(
            Tr::tr("Sends the staged changes to the session's model, which writes a message."));
        m_commit->setToolTip(QKeySequence(Qt::CTRL | Qt::Key_Return).toString(QKeySequence::NativeText));
        body()->addLayout(column({column({m_field}, 0, {4, 0, 0, 0}), row({m_suggest, stretch, m_commit})}, 6,
                                 {4, 8, 6, 6}));
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        setFocusProxy(m_field);

        connect(m_field, &GrowingEdit::textChanged, this, [this] {
            m_checkout.setMessage(m_field->toPlainText().toStdString());
            present();
        });
        connect(m_suggest, &Button::clicked, this, [this] {
            m_field->setFocus();
            m_checkout.suggest();
        });
        connect(m_commit, &Button::clicked, &checkout, &Checkout::commit);
        connect(&checkout, &Checkout::changed, this, &CommitBox::present);
        connect(&checkout, &Checkout::messageReplaced, this, &CommitBox::takeMessage);
        takeMessage();
        present();
    }

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        if (event->type() != QEvent::KeyPress)
            return false;
        const auto &key = *static_cast<QKeyEvent *>(event);
        const bool commits = key.modifiers() & Qt::ControlModifier
                             && (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter);
        if (commits)
            m_checkout.commit();
        return commits;
    }

private:
    void takeMessage()
    {
        if (const QString message = qs(m_checkout.message()); message != m_field->toPlainText()) {
            m_field->setPlainText(message);
            m_field->moveCursor(QTextCursor::EndOfBlock);
        }
    }

    void present()
    {
        m_field->setReadOnly(m_checkout.activity().busy == Checkout::Busy::Committing);
        m_suggest->setEnabled(m_checkout.canSuggest());
        m_commit->setEnabled(m_checkout.canCommit());
    }

    Checkout &m_checkout;
    GrowingEdit *m_field = new GrowingEdit(themeFont(Face::Body), shownMessageLines);
    Button *m_suggest = new Button(Tr::tr("Suggest"), Button::Flat);
    Button *m_commit = new Button(Tr::tr("Commit"), Button::Primary);
};

} // namespace

QWidget *makeCommitBox(Checkout &checkout)
{
    return new CommitBox(checkout);
}

} // namespace graft::gitui
