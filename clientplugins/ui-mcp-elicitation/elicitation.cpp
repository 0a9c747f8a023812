#include "api/elicitation.h"

#include "client/currentsession.h"
#include "client/wording.h"
#include "widgets/boundedscroll.h"
#include "widgets/card.h"
#include "widgets/composerslots.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"
#include "widgets/windowslots.h"

#include <QDesktopServices>
#include <QUrl>

namespace graft {
namespace {

using Requests = std::vector<api::Elicitation>;
using RequestsChange = Emit<"ui-mcp-elicitation/change">;

// The second half of a double click must not answer the request that follows.
constexpr Milliseconds pauseAtFirst(300);
constexpr int addressLines = 5;

Json withRequiredMarked(Json form)
{
    const Json required = valueAt(form, {"required"});
    for (const schema::Property &property : schema::propertiesOf(form)) {
        if (std::ranges::find(required, Json(property.key)) != required.end())
            form["properties"][property.key]["title"] = fill(Tr::tr("%1 (required)"), property.title);
    }
    return form;
}

class RequestCard : public Card
{
public:
    RequestCard(Context ctx, api::Elicitation request)
        : m_ctx(std::move(ctx))
        , m_request(std::move(request))
    {
        const QString title = (m_request.url ? Tr::tr("The MCP server %1 asks you to open a page")
                                             : Tr::tr("The MCP server %1 asks you"))
                                  .arg(printable(qs(m_request.server)));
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
        body()->addLayout(column(
            {new Label(title, Label::Title), m_scroll, m_failure,
             row({{new Label(m_form ? Tr::tr("Never type a password or key here.") : "", Label::Small), 1},
                  answerButton(Tr::tr("Cancel"), api::ElicitationAction::Cancel),
                  decline,
                  accept})},
            8, {13, 12, 13, 12}));
    }

    void focusFirstField()
    {
        for (QWidget *widget : m_form ? m_form->findChildren<QWidget *>() : QList<QWidget *>()) {
            if (widget->isVisible() && widget->focusPolicy() & Qt::TabFocus)
                return widget->setFocus();
        }
    }

private:
    void addAddress(QBoxLayout *content) const
    {
        const QUrl url(qs(*m_request.url));
        auto *address = new GrowingEdit(themeFont(Face::Mono), addressLines);
        address->setAccessibleName(Tr::tr("Address"));
        address->setReadOnly(true);
        address->setPlainText(qs(*m_request.url));
        const QString host = url.host(QUrl::FullyEncoded);
        content->addWidget(paragraph(Tr::tr("The page is on %1").arg(host), Label::Strong));
        content->addWidget(address);
        if (host.contains("xn--"))
            content->addWidget(
                paragraph(Tr::tr("That name has letters that may imitate another site's."), Label::Failure));
    }

    Button *answerButton(const QString &text, api::ElicitationAction action)
    {
        auto *button = new Button(text);
        connect(button, &Button::clicked, this, [this, action] { answer(action); });
        return button;
    }

    void answer(api::ElicitationAction action)
    {
        const bool accepts = action == api::ElicitationAction::Accept;
        const std::optional<Json> content = accepts && m_form ? m_form->submit() : std::make_optional(Json());
        showText(m_failure, content ? QString() : Tr::tr("Check the marked fields."));
        if (!content)
            return QTimer::singleShot(0, this, [this] { revealFocus(); });
        if (accepts && m_request.url && !QDesktopServices::openUrl(QUrl(qs(*m_request.url))))
            return showText(m_failure, Tr::tr("No browser could be opened."));
        callFor<api::AnswerElicitation>(
            m_ctx, this, {m_request.id, action, *content}, {},
            [this](const std::string &message) { showText(m_failure, sentenceOf(message)); });
    }

    void revealFocus() const
    {
        if (QWidget *field = m_form->focusWidget())
            m_scroll->ensureWidgetVisible(field);
    }

    Context m_ctx;
    api::Elicitation m_request;
    SchemaForm *m_form = nullptr;
    BoundedScroll *m_scroll = nullptr;
    Label *m_failure = paragraph({}, Label::Failure);
};

/// Shows the open session's oldest request. Another session's card keeps what was typed in it.
class RequestDock : public QWidget
{
public:
    RequestDock(Context ctx, CurrentSession &current, const Requests &requests)
        : m_ctx(std::move(ctx))
        , m_current(current)
        , m_requests(requests)
    {
        setLayout(column({}));
        listen<RequestsChange>(m_ctx, this, [this] { refresh(); });
        connect(&current, &CurrentSession::opened, this, &RequestDock::refresh);
        refresh();
    }

private:
    void refresh()
    {
        const auto request = std::ranges::find_if(m_requests, [this](const api::Elicitation &one) {
            return one.sessionIds.empty() || std::ranges::count(one.sessionIds, m_current.id()) > 0;
        });
        const std::string id = request == m_requests.end() ? "" : request->id;
        const std::string before = std::exchange(m_shown, id);
        const bool hadFocus = isAncestorOf(QApplication::focusWidget());
        std::erase_if(m_cards, [this](const auto &named) {
            named.second->setVisible(named.first == m_shown);
            const bool isClosed = std::ranges::count(m_requests, named.first, &api::Elicitation::id) == 0;
            if (isClosed)
                named.second->deleteLater();
            return isClosed;
        });
        layout()->setContentsMargins(0, 0, 0, id.empty() ? 0 : 8);
        if (hadFocus && before != id)
            m_ctx.emit<FocusComposer>();
        if (!id.empty() && !m_cards.contains(id))
            add(*request);
    }

    void add(const api::Elicitation &request)
    {
        RequestCard *card = m_cards[request.id] = new RequestCard(m_ctx, request);
        layout()->addWidget(card);
        card->setEnabled(false);
        QTimer::singleShot(pauseAtFirst, card, [this, card] {
            card->setEnabled(true);
            // Whoever is writing a message keeps the keyboard.
            if (m_current.draft().empty())
                card->focusFirstField();
        });
    }

    Context m_ctx;
    CurrentSession &m_current;
    const Requests &m_requests;
    std::map<std::string, RequestCard *> m_cards;
    std::string m_shown;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &connection)
{
    auto &requests = ctx.make<Requests>();
    connection.watch<api::WatchElicitations>(ctx, [ctx, &requests](Requests now) {
        requests = std::move(now);
        ctx.emit<RequestsChange>();
    });
    slots.fill<slot::ComposerDock>(
        ctx, "elicitation", [&, ctx] { return new RequestDock(ctx, current, requests); }, 12);
}

GRAFT_PLUGIN("ui-mcp-elicitation", apply)

} // namespace
} // namespace graft
