#include "elicitationcard.h"

#include "boundedscroll.h"
#include "button.h"
#include "client/elicitationwording.h"
#include "client/wording.h"
#include "growingedit.h"
#include "layouts.h"
#include "paint.h"
#include "schemaform.h"
#include "widgets/webpage.h"

#include <QPointer>
#include <QUrl>

namespace graft {
namespace {

constexpr int addressLines = 5;

} // namespace

ElicitationCard::ElicitationCard(const QString &title, api::Elicitation request, Send send)
    : m_request(std::move(request))
    , m_send(std::move(send))
    , m_failure(paragraph({}, Label::Failure))
{
    setAccessibleName(title);
    setBorder(Ink::Accent);
    QBoxLayout *content = column({paragraph(printable(qs(m_request.message)), Label::Body)});
    if (m_request.url)
        addAddress(content);
    else if (!m_request.schema["properties"].empty())
        content->addWidget(m_form = new SchemaForm(withRequiredMarked(m_request.schema)));
    m_scroll = new BoundedScroll(holding(content, new Panel(Ink::Background)));

    Button *accept = answerButton(m_request.url ? Tr::tr("Open in browser") : Tr::tr("Accept"),
                                  api::ElicitationAction::Accept);
    accept->setKind(Button::Primary);
    accept->setKey(Qt::ALT | Qt::Key_Y);
    Button *decline = answerButton(Tr::tr("Decline"), api::ElicitationAction::Decline);
    decline->setKey(Qt::ALT | Qt::Key_N);
    auto *warning = new Label(m_form ? warningOnForms() : "", Label::Small);
    warning->setWordWrap(true);
    body()->addLayout(column({new Label(title, Label::Title), m_scroll, m_failure,
                              row({{warning, 1},
                                   answerButton(Tr::tr("Cancel"), api::ElicitationAction::Cancel),
                                   decline,
                                   accept})},
                             8, {13, 12, 13, 12}));
}

void ElicitationCard::focusFirstField()
{
    for (QWidget *widget : m_form ? m_form->findChildren<QWidget *>() : QList<QWidget *>()) {
        if (widget->isVisible() && widget->focusPolicy() & Qt::TabFocus)
            return widget->setFocus();
    }
}

void ElicitationCard::addAddress(QBoxLayout *content) const
{
    auto *address = new GrowingEdit(themeFont(Face::Mono), addressLines);
    address->setAccessibleName(Tr::tr("Address"));
    address->setReadOnly(true);
    address->setPlainText(qs(*m_request.url));
    content->addWidget(paragraph(placeOfPage(*m_request.url), Label::Strong));
    content->addWidget(address);
    if (const QString warning = warningOnPage(*m_request.url); !warning.isEmpty())
        content->addWidget(paragraph(warning, Label::Failure));
}

Button *ElicitationCard::answerButton(const QString &text, api::ElicitationAction action)
{
    auto *button = new Button(text);
    connect(button, &Button::clicked, this, [this, action] { answer(action); });
    return button;
}

void ElicitationCard::answer(api::ElicitationAction action)
{
    const bool accepts = action == api::ElicitationAction::Accept;
    const std::optional<Json> content = accepts && m_form ? m_form->submit() : std::make_optional(Json());
    showText(m_failure, content ? QString() : Tr::tr("Check the marked fields."));
    if (!content)
        return QTimer::singleShot(0, this, [this] { revealFocus(); });
    if (accepts && m_request.url && !openWebPage(QUrl(qs(*m_request.url))))
        return showText(m_failure, Tr::tr("No browser could be opened."));
    m_send({m_request.id, action, *content}, [card = QPointer(this)](const std::string &message) {
        if (card)
            showText(card->m_failure, sentenceOf(message));
    });
}

void ElicitationCard::revealFocus() const
{
    if (QWidget *field = m_form->focusWidget())
        m_scroll->ensureWidgetVisible(field);
}

} // namespace graft
