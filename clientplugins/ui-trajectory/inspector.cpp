#include "inspector.h"

#include "api/log.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "jsontext.h"
#include "labels.h"
#include "widgets/card.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"

#include <QClipboard>

namespace graft::trajectory {
namespace {

Task<api::SessionEvent> eventAt(Connection *connection, std::string sessionId, int64_t seq, Stop stop)
{
    const api::EventPage page = co_await connection->call<api::ReadEvents>(
        {.sessionId = sessionId, .after = seq - 1, .before = seq + 1, .withHidden = true}, stop);
    if (page.events.empty())
        throw Error(Tr::tr("this event is no longer stored"));
    co_return api::SessionEvent(page.events.front());
}

std::string replyText(const api::Message &reply)
{
    std::vector<std::string> parts;
    if (const std::string reasoning = api::textOf<api::ReasoningBlock>(reply.content); !reasoning.empty())
        parts.push_back(fill("[%1]\n%2\n[/%1]", Tr::tr("reasoning"), reasoning));
    if (const std::string text = api::textOf(reply.content); !text.empty())
        parts.push_back(text);
    for (const auto *call : api::blocksOf<api::ToolCallBlock>(reply.content))
        parts.push_back(fill("→ %1 %2", call->name, call->arguments));
    return join(parts, "\n\n");
}

// What the model read or wrote of the event, where that is text.
std::string contentOf(const api::SessionEvent &event)
{
    if (const auto user = event.as<api::UserMessage>())
        return api::textOf(user->content);
    if (const auto header = event.as<api::RequestHeader>())
        return header->prefix.system;
    if (const auto reply = event.as<api::AssistantMessage>())
        return replyText(reply->message);
    if (const auto call = event.as<api::ToolCall>())
        return call->arguments;
    if (const auto result = event.as<api::ToolResult>()) {
        for (const auto *block : api::blocksOf<api::ToolResultBlock>(result->message.content))
            return api::textOf(block->content);
    }
    if (const auto call = event.as<api::NestedCall>())
        return dumpJson(call->arguments);
    if (const auto result = event.as<api::NestedResult>())
        return api::textOf(result->content);
    return dumpJson(event.data);
}

// Of one tool, or with no name of all.
std::string schemaOf(const api::SessionEvent &header, const std::string &name)
{
    std::vector<std::string> tools;
    for (const api::ToolSchema &tool :
         header.as<api::RequestHeader>().value_or(api::RequestHeader()).prefix.tools) {
        if (name.empty() || tool.name == name)
            tools.push_back(fill(R"({"name":%1,"description":%2,"parameters":%3})", dumpJson(tool.name),
                                 dumpJson(tool.description), tool.parameters));
    }
    if (tools.empty())
        return fill(Tr::tr("The model was not offered such a tool."));
    return name.empty() ? fill(R"({"tools":[%1]})", join(tools, ",")) : tools.front();
}

} // namespace

Inspector::Inspector(Context ctx)
    : m_ctx(std::move(ctx))
    , m_tabs(new TabStrip)
    , m_text(new JsonText)
{
    setAccessibleName(Tr::tr("Inspector"));
    m_tabs->setAccessibleName(Tr::tr("Parts of the event"));
    m_copy->setAccessibleName(Tr::tr("Copy this text"));
    m_text->setAccessibleName(Tr::tr("Inspected text"));
    for (const QString &title : {Tr::tr("Request"), Tr::tr("Payload"), Tr::tr("Result"), Tr::tr("Schema"),
                                 Tr::tr("Timing"), Tr::tr("Raw")})
        m_tabs->addTab(title);
    Button *close =
        slot::iconButtonFor({Tr::tr("Close the inspector"), {}, [this] { Q_EMIT closed(); }}, "close");
    setLayout(column(
        {holding(row({m_tabs, stretch, close}, 0, {3, 0, 6, 0}), new Panel(Ink::Background, Qt::BottomEdge)),
         {m_text, 1},
         holding(row({{m_note, 1}, m_copy, m_reveal}, 2, {12, 4, 6, 4}),
                 new Panel(Ink::Background, Qt::TopEdge))},
        0));

    connect(m_tabs, &QTabBar::currentChanged, this, &Inspector::fetch);
    connect(m_copy, &Button::clicked, this, [this] { QApplication::clipboard()->setText(qs(m_exact)); });
    connect(m_reveal, &Button::clicked, this, [this] {
        m_ctx.emit<RevealEvent>(m_span.lane == Lane::Model && m_span.endSeq > 0 ? m_span.endSeq : m_span.seq);
    });
}

void Inspector::present(const std::string &sessionId, const Span &span)
{
    m_reveal->setEnabled(!span.isRewound);
    const bool isSame = sessionId == m_sessionId && span.seq == m_span.seq;
    if (isSame && span.isOpen == m_span.isOpen)
        return;
    const bool isSameKind = span.type == m_span.type;
    m_sessionId = sessionId;
    m_span = span;

    const bool isStep = span.type == api::StepStart::type;
    const bool hasSchema = span.lane == Lane::Tools || span.type == api::RequestHeader::type;
    const QSignalBlocker quiet(m_tabs);
    const int before = m_tabs->currentIndex();
    m_tabs->setTabVisible(Request, isStep);
    m_tabs->setTabVisible(Payload, !isStep);
    m_tabs->setTabVisible(Result, span.endSeq > 0);
    m_tabs->setTabVisible(Schema, hasSchema && span.headerSeq > 0);
    // Qt lays the tabs out again only if the last of these calls changed something.
    m_tabs->setTabText(Raw, m_tabs->tabText(Raw));
    m_tabs->setCurrentIndex(m_tabs->isTabVisible(before) && (isSameKind || before >= Timing) ? before
                            : isStep                                                         ? Request
                                                                                             : Payload);
    if (!isSame || m_tabs->currentIndex() >= Timing)
        fetch();
}

void Inspector::fetch()
{
    m_request = std::make_unique<QObject>();
    m_copy->setEnabled(false);
    m_note->setText(Tr::tr("Loading…"));
    m_text->clear();
    spawnFor(
        m_ctx, m_request.get(), "inspecting an event",
        [this](Stop stop) -> Task<> {
            std::string text = co_await textOf(Part(m_tabs->currentIndex()), m_sessionId, m_span, stop);
            if (!stop.stop_requested())
                showFetched(std::move(text));
        },
        [this](const std::string &failure) {
            m_note->setText(Tr::tr("Not available"));
            m_text->setPlainText(sentenceOf(failure));
        });
}

void Inspector::showFetched(std::string text)
{
    m_exact = std::move(text);
    m_text->present(m_exact);
    m_copy->setEnabled(true);
    const QString size = QLocale().formattedDataSize(qint64(m_exact.size()));
    const bool isRequest = m_tabs->currentIndex() == Request;
    m_note->setText(m_tabs->currentIndex() == Timing ? QString()
                    : isRequest                      ? Tr::tr("%1, rebuilt from the log").arg(size)
                                                     : size);
    m_note->setToolTip(
        isRequest ? Tr::tr("The body as it was sent, unless the provider's settings have changed since.")
                  : QString());
}

Task<std::string> Inspector::textOf(Part part, std::string sessionId, Span span, Stop stop) const
{
    Connection *connection = &m_ctx.get<Connection>();
    const auto at = [&](int64_t seq) { return eventAt(connection, sessionId, seq, stop); };
    std::string text;
    switch (part) {
    case Request:
        co_await connection->stream<api::RebuildRequest>(
            {sessionId, span.seq}, [&](const std::string &piece) { text += piece; }, stop);
        break;
    case Payload:
    case Result:
        text = contentOf(co_await at(part == Payload ? span.seq : span.endSeq));
        break;
    case Schema:
        text =
            schemaOf(co_await at(span.headerSeq), span.lane == Lane::Tools ? span.title.toStdString() : "");
        break;
    case Timing:
        text = describeTiming(span).toStdString();
        break;
    case Raw:
        text = dumpJson(toJson(co_await at(span.seq)));
        if (span.endSeq > 0)
            text = fill(R"({"start":%1,"end":%2})", text, dumpJson(toJson(co_await at(span.endSeq))));
    }
    co_return text;
}

} // namespace graft::trajectory
