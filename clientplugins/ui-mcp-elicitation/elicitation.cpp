#include "api/elicitation.h"

#include "client/currentsession.h"
#include "client/elicitationwording.h"
#include "widgets/composerslots.h"
#include "widgets/elicitationcard.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

using Requests = std::vector<api::Elicitation>;
using RequestsChange = Emit<"ui-mcp-elicitation/change">;

// The second half of a double click must not answer the request that follows.
constexpr Milliseconds pauseAtFirst(300);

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
        const auto send = [this](api::ElicitationAnswer answer, OnFailure failed) {
            callFor<api::AnswerElicitation>(m_ctx, this, std::move(answer), {}, std::move(failed));
        };
        ElicitationCard *card = m_cards[request.id] = new ElicitationCard(titleOf(request), request, send);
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
    std::map<std::string, ElicitationCard *> m_cards;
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
