#pragma once

#include "api/elicitation.h"
#include "card.h"
#include "client/lifetime.h"

namespace graft {

class BoundedScroll;
class Button;
class Label;
class SchemaForm;

/// A form to fill in, or a page that is opened only if the user agrees.
class ElicitationCard : public Card
{
public:
    using Send = std::function<void(api::ElicitationAnswer, OnFailure)>;

    ElicitationCard(const QString &title, api::Elicitation request, Send send);

    void focusFirstField();

private:
    void addAddress(QBoxLayout *content) const;
    Button *answerButton(const QString &text, api::ElicitationAction action);
    void answer(api::ElicitationAction action);
    void revealFocus() const;

    api::Elicitation m_request;
    Send m_send;
    SchemaForm *m_form = nullptr;
    BoundedScroll *m_scroll = nullptr;
    Label *m_failure;
};

} // namespace graft
