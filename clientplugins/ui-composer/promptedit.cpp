#include "promptedit.h"

#include <QMimeData>

namespace graft {

constexpr int composerLines = 10;

PromptEdit::PromptEdit(const Context &ctx, Slots &slots, CurrentSession &current, QWidget *anchor,
                       std::function<void(bool)> send)
    : GrowingEdit(themeFont(Face::Prose), composerLines)
    , m_ctx(ctx)
    , m_current(current)
    , m_send(std::move(send))
    , m_completer(new Completer(ctx, slots, this, anchor))
{
    setAccessibleName(Tr::tr("Message"));
    showDraft();
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        // toPlainText would turn no-break spaces into others.
        m_current.setDraft(document()->toRawText().replace(QChar::ParagraphSeparator, '\n').toStdString());
    });
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, [this] { m_completer->follow(false); });
    connect(&current, &CurrentSession::draftReplaced, this, &PromptEdit::showDraft);
    connect(&current, &CurrentSession::answered, this, qOverload<>(&QWidget::setFocus));
    listen<ComposerInsert>(ctx, this, std::bind_front(&PromptEdit::insertWord, this));
}

void PromptEdit::showDraft()
{
    m_completer->close();
    setPlainText(qs(m_current.draft()));
    moveCursor(QTextCursor::End);
    setFocus();
}

void PromptEdit::insertWord(const QString &word)
{
    const int at = textCursor().selectionStart();
    insertPlainText((at == 0 || document()->characterAt(at - 1).isSpace() ? "" : " ") + word + ' ');
    setFocus();
}

bool PromptEdit::event(QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress && m_completer->take(*static_cast<QKeyEvent *>(event)))
        return true;
    if (type == QEvent::ShortcutOverride) {
        const auto &key = *static_cast<QKeyEvent *>(event);
        if (key.key() == Qt::Key_Escape && m_completer->isOpen()) {
            event->accept();
            return true;
        }
        // Qt's text fields claim some of these for editing, which would keep them from the window's actions.
        if (key.modifiers() == Qt::ControlModifier && (key.key() == Qt::Key_U || key.key() == Qt::Key_K))
            return false;
    }
    const int revision = document()->revision();
    const bool isHandled = GrowingEdit::event(event);
    // Recalling a prompt with an arrow is no typing.
    const bool isTyping = type == QEvent::InputMethod
                          || (type == QEvent::KeyPress && !static_cast<QKeyEvent *>(event)->text().isEmpty());
    if (isTyping && document()->revision() != revision)
        m_completer->follow(true);
    else if (type == QEvent::FocusOut)
        m_completer->close();
    else if (type == QEvent::Show && !event->spontaneous())
        setFocus();
    return isHandled;
}

bool PromptEdit::stepsOut(const QKeyEvent &key)
{
    const bool isUp = key.key() == Qt::Key_Up;
    if ((!isUp && key.key() != Qt::Key_Down) || key.modifiers() & ~Qt::KeypadModifier)
        return false;
    return !textCursor().movePosition(isUp ? QTextCursor::Up : QTextCursor::Down)
           && m_ctx.bail<ComposerStep>(isUp ? -1 : 1);
}

void PromptEdit::keyPressEvent(QKeyEvent *event)
{
    if (stepsOut(*event))
        return;
    // Qt would type the letter of a card's key that is pressed once too often.
    if (event->modifiers() == Qt::AltModifier && event->key() <= Qt::Key_AsciiTilde)
        return event->ignore();
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        return GrowingEdit::keyPressEvent(event);
    if (event->modifiers() & Qt::ShiftModifier) {
        insertPlainText("\n");
        ensureCursorVisible();
    } else {
        m_send(event->modifiers() & Qt::AltModifier);
    }
}

bool PromptEdit::canInsertFromMimeData(const QMimeData *data) const
{
    return data->hasText() || data->hasImage();
}

void PromptEdit::insertFromMimeData(const QMimeData *data)
{
    if (!m_ctx.bail<ComposerPaste>(data))
        GrowingEdit::insertFromMimeData(data);
}

} // namespace graft
