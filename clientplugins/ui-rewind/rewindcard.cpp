#include "rewindcard.h"

#include "api/attachments.h"
#include "kernel/cut.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft {
namespace {

constexpr int editedLines = 6;
constexpr size_t quotedBytes = 300;

/// The question, and the button that agrees.
std::pair<QString, QString> wordsFor(Purpose purpose, const api::RewindTarget &target)
{
    if (purpose == Purpose::Edit)
        return {Tr::tr("Edit and send again"), Tr::tr("Send again")};
    if (purpose == Purpose::Regenerate)
        return {Tr::tr("Answer this message again?"), Tr::tr("Regenerate")};
    if (std::holds_alternative<api::UndoFile>(target))
        return {Tr::tr("Undo the changes to this file?"), Tr::tr("Undo")};
    if (std::holds_alternative<api::UndoRewind>(target))
        return {Tr::tr("Undo this rewind?"), Tr::tr("Undo")};
    return {std::holds_alternative<api::ToTurn>(target) ? Tr::tr("Rewind to before this turn?")
                                                        : Tr::tr("Rewind to before this message?"),
            Tr::tr("Rewind")};
}

// What the user typed comes first in a message, and attachments follow.
const api::TextBlock *typedPart(const api::Message &message)
{
    if (message.content.empty() || api::attachedFileIn(message.content.front()))
        return nullptr;
    return std::get_if<api::TextBlock>(&message.content.front());
}

} // namespace

api::RewindParams plainRewind(Purpose purpose, const api::RewindPreview &preview)
{
    api::RewindParams params{.target = preview.target, .restoring = preview.restorable};
    if (purpose != Purpose::Rewind && preview.message)
        params.message = {.id = api::newId(), .content = preview.message->content};
    return params;
}

RewindCard::RewindCard(Purpose purpose, api::RewindPreview preview, bool stopsTurn, Answers answers)
    : m_purpose(purpose)
    , m_preview(std::move(preview))
    , m_answers(std::move(answers))
    , m_failure(paragraph({}, Label::Failure))
{
    const auto [question, agreement] = wordsFor(purpose, m_preview.target);
    setAccessibleName(question);
    setBorder(std::ranges::any_of(m_preview.files.listed, isConflict) ? Ink::Warning : Ink::Accent);
    setFocusProxy(m_accept);
    body()->setContentsMargins(13, 12, 13, 12);
    body()->setSpacing(6);
    body()->addWidget(new Label(question, Label::Title));
    addMessage();
    addFiles();

    QStringList notes{omissionsOf(m_preview.files)};
    if (std::ranges::count(m_preview.files.listed, api::Caveat::Uncovered, &api::ChangedFile::caveat) > 0)
        notes << Tr::tr("Files with no copy stay as they are.");
    if (m_preview.restorable != api::Restoring::Chat
        && !std::holds_alternative<api::UndoFile>(m_preview.target))
        notes << Tr::tr("What commands did to ignored files, to git or outside the folder is not undone.");
    if (const auto *file = std::get_if<api::UndoFile>(&m_preview.target);
        file && file->range.first == file->range.last)
        notes << Tr::tr("It goes back to how it was before that turn.");
    if (stopsTurn)
        notes << Tr::tr("The running turn will be stopped.");
    Label *note = paragraph({}, Label::Small);
    auto *cancel = new Button(Tr::tr("Cancel"));
    body()->addLayout(column({note, m_failure}, 4));
    body()->addLayout(row(
        {new Label(Tr::tr("You can undo this afterwards."), Label::Small), stretch, cancel, m_accept}, 6));
    showText(note, notes.join(' ').trimmed());
    m_failure->hide();

    m_accept->setText(agreement);
    for (Button *button : {cancel, m_accept})
        button->setAutoDefault(true);
    connect(cancel, &Button::clicked, this, [this] { m_answers.cancel(); });
    connect(m_accept, &Button::clicked, this, &RewindCard::accept);
    refresh();
}

void RewindCard::addMessage()
{
    if (!m_preview.message)
        return;
    const api::TextBlock *typed = typedPart(*m_preview.message);
    const std::string_view text = typed ? typed->text : std::string_view();
    if (m_purpose != Purpose::Edit)
        return body()->addWidget(new Label(printable(startOnOneLine(text, quotedBytes)), Label::Muted));
    m_words = new GrowingEdit(themeFont(Face::Prose), editedLines);
    m_words->setAccessibleName(Tr::tr("Edited message"));
    m_words->setTabChangesFocus(true);
    m_words->setPlainText(qs(text));
    m_words->moveCursor(QTextCursor::End);
    m_words->installEventFilter(this);
    auto *field = new Card;
    field->body()->addLayout(row({m_words}, 0, {8, 6, 8, 6}));
    body()->addWidget(field);
    setFocusProxy(m_words);
    connect(m_words, &GrowingEdit::textChanged, this, &RewindCard::refresh);
    if (const int kept = int(m_preview.message->content.size()) - (typed ? 1 : 0); kept > 0)
        body()->addWidget(
            new Label(Tr::tr("%n attachment(s) will be sent with it.", nullptr, kept), Label::Small));
}

void RewindCard::addFiles()
{
    const api::ChangedFiles &files = m_preview.files;
    const int conflicts = int(std::ranges::count_if(files.listed, isConflict));
    const bool isChoice =
        m_preview.restorable == api::Restoring::Both && (files.count > 0 || !files.gaps.empty());
    m_files->setText(Tr::tr("Restore the files"));
    m_overwrite->setText(
        Tr::tr("Also overwrite %n file(s) that you or someone else may have changed", nullptr, conflicts));
    m_list->askAboutConflicts();
    m_list->setFiles(files.listed);
    auto *nothing = new Label(Tr::tr("No file will change."), Label::Muted);
    body()->addLayout(row({m_chat, m_files, stretch}, 16));
    body()->addLayout(column({m_list, m_overwrite, nothing}, 4));
    m_chat->setVisible(isChoice && m_purpose == Purpose::Rewind);
    m_files->setVisible(isChoice);
    m_list->setVisible(files.count > 0);
    m_overwrite->setVisible(conflicts > 0);
    nothing->setVisible(files.count == 0);
    for (QCheckBox *box : {m_chat, m_files}) {
        box->setChecked(true);
        connect(box, &QCheckBox::toggled, this, &RewindCard::refresh);
    }
    connect(m_overwrite, &QCheckBox::clicked, m_list, &ChangeList::tickAll);
    connect(m_list, &ChangeList::chosen, this, [this] {
        m_overwrite->setChecked(std::ranges::all_of(m_list->files(), [this](const api::ChangedFile &file) {
            return !isConflict(file) || m_list->isTicked(file);
        }));
    });
}

void RewindCard::refresh()
{
    m_list->setEnabled(m_files->isChecked());
    m_overwrite->setEnabled(m_files->isChecked());
    const bool isEmpty = m_words && m_words->toPlainText().trimmed().isEmpty()
                         && m_preview.message->content.size() == (typedPart(*m_preview.message) ? 1 : 0);
    m_accept->setEnabled(!isEmpty && (m_chat->isChecked() || m_files->isChecked()));
}

void RewindCard::accept()
{
    api::RewindParams params = plainRewind(m_purpose, m_preview);
    if (!m_files->isChecked())
        params.restoring = api::Restoring::Chat;
    else if (!m_chat->isChecked())
        params.restoring = api::Restoring::Files;
    for (const api::ChangedFile &file : m_list->files()) {
        if (m_list->isTicked(file))
            params.overwrite[file.key] = file.version.value_or("");
    }
    if (m_words && params.message) {
        std::vector<api::ContentBlock> &content = params.message->content;
        if (typedPart(*params.message))
            content.erase(content.begin());
        if (const QString text = m_words->toPlainText(); !text.trimmed().isEmpty())
            content.insert(content.begin(), api::TextBlock{text.toStdString()});
    }
    m_answers.accept(std::move(params));
}

void RewindCard::showFailure(const QString &text)
{
    showText(m_failure, text);
}

bool RewindCard::event(QEvent *event)
{
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    if (!isKey || static_cast<QKeyEvent *>(event)->key() != Qt::Key_Escape)
        return Card::event(event);
    // Here Esc cancels the card, and does not stop the turn.
    event->accept();
    if (event->type() == QEvent::KeyPress)
        m_answers.cancel();
    return true;
}

bool RewindCard::eventFilter(QObject *, QEvent *event)
{
    if (event->type() != QEvent::KeyPress)
        return false;
    const auto &key = *static_cast<QKeyEvent *>(event);
    if ((key.key() != Qt::Key_Return && key.key() != Qt::Key_Enter) || key.modifiers() & Qt::ShiftModifier)
        return false;
    m_accept->click();
    return true;
}

} // namespace graft
