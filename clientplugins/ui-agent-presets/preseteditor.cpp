#include "preseteditor.h"

#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"
#include "widgets/schemaform.h"

#include <QRegularExpression>
#include <QTextBlock>

namespace graft {
namespace {

void showFault(const std::string &message, QPlainTextEdit *text, Label *failure)
{
    static const QRegularExpression placed(R"(agent\.cordis\.yml:(\d+): (.*))",
                                           QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = placed.match(qs(message));
    if (!match.hasMatch())
        return showText(failure, sentenceOf(message));
    showText(failure, Tr::tr("Line %1: %2").arg(match.captured(1), match.captured(2)));
    const int line = std::clamp(match.captured(1).toInt(), 1, text->blockCount());
    QTextCursor cursor(text->document()->findBlockByNumber(line - 1));
    QTextEdit::ExtraSelection mark{cursor};
    mark.format.setBackground(themeColor(Ink::RemovedLine));
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    text->setExtraSelections({mark});
    text->setTextCursor(cursor);
    text->setFocus();
}

} // namespace

QWidget *makePresetEditor(const Context &ctx, PresetStore &store, std::function<void()> closed)
{
    const api::PresetEdit opened = store.edit.value_or(api::PresetEdit());
    const std::string &id = opened.before.agentPreset;
    const bool isShipped = std::ranges::any_of(
        store.roster().presets, [&](const api::PresetInfo &one) { return one.id == id && one.isShipped; });

    auto *text = new GrowingEdit(themeFont(Face::Mono), 14);
    text->setAccessibleName(Tr::tr("Rows of the preset"));
    text->setPlainText(qs(opened.rows));
    text->setReadOnly(isShipped);
    text->setTabChangesFocus(true);
    auto *card = new Card;
    card->header()->addWidget(new Label("agent.cordis.yml", Label::MutedMono));
    card->body()->setContentsMargins(12, 10, 6, 10);
    card->body()->addWidget(text);
    Label *failure = paragraph({}, Label::Failure);
    auto *cancel = new Button(isShipped ? Tr::tr("Back") : Tr::tr("Cancel"));
    auto *save = new Button(Tr::tr("Save"), Button::Primary);
    const QString hint = isShipped
                             ? Tr::tr("This preset comes with Graft. To change it, make a copy.")
                             : Tr::tr("Changes reach new sessions. Those that have begun keep their rows.");
    QWidget *editor = holding(
        column({sectionHeading(store.titleOf(id), hint), card, failure, row({stretch, cancel, save})}));
    editor->setFocusProxy(text);
    failure->hide();
    save->setHidden(isShipped);
    save->setKey(Qt::CTRL | Qt::Key_Return);

    const auto close = [&store, closed = std::move(closed)] {
        store.edit.reset();
        closed();
    };
    QObject::connect(text, &QPlainTextEdit::textChanged, editor, [&store, text] {
        text->setExtraSelections({});
        if (store.edit)
            store.edit->rows = text->toPlainText().toStdString();
    });
    QObject::connect(cancel, &Button::clicked, editor, close);
    QObject::connect(save, &Button::clicked, editor, [=] {
        callFor<api::SavePreset>(
            ctx, editor, {opened.before, text->toPlainText().toStdString()}, [close](Nothing) { close(); },
            [=](const std::string &message) { showFault(message, text, failure); });
    });
    return editor;
}

} // namespace graft
