#include "transcripts.h"

#include "api/rewind.h"
#include "hooks/toolnames.h"
#include "host/paths.h"
#include "kernel/digest.h"

#include <fcntl.h>

namespace graft::hooks {
namespace {

Json blockOf(const api::ContentBlock &block, const Path &workspace)
{
    if (const auto *text = std::get_if<api::TextBlock>(&block))
        return {{"type", "text"}, {"text", text->text}};
    if (const auto *result = std::get_if<api::ToolResultBlock>(&block))
        return {{"type", "tool_result"},
                {"tool_use_id", result->toolCallId},
                {"content", api::textOf(result->content)},
                {"is_error", result->isError}};
    const auto *call = std::get_if<api::ToolCallBlock>(&block);
    if (!call)
        return {};
    Json use{
        {"type", "tool_use"}, {"id", call->id}, {"name", foreignNames(Dialect::Claude, call->name).front()}};
    try {
        use["input"] = foreignInput(Dialect::Claude, call->name, parseJson(call->arguments), workspace);
    } catch (const std::exception &) {
        // The model wrote arguments that its tool refused.
        use["input"] = Json::object();
    }
    return use;
}

std::string lineOf(const api::Message &message, const api::SessionInfo &session)
{
    Json content = Json::array();
    for (const api::ContentBlock &block : message.content) {
        if (Json converted = blockOf(block, session.cwd); !converted.is_null())
            content.push_back(std::move(converted));
    }
    return dumpJson({{"type", toJson(message.role)},
                     {"uuid", message.id},
                     {"sessionId", session.id},
                     {"cwd", session.cwd},
                     {"isMeta", message.source.kind == "plugin"},
                     {"message", {{"role", toJson(message.role)}, {"content", content}}}})
           + "\n";
}

} // namespace

Transcripts::Transcripts(const Path &graftHome)
    : m_temporary(graftHome)
{}

Path Transcripts::fileOf(const std::string &sessionId)
{
    if (m_folder.empty())
        m_folder = m_temporary.make();
    return m_folder / digestName(sessionId) / "transcript.jsonl";
}

Task<> Transcripts::update(AgentPtr agent, Stop stop)
{
    const Turnstile::Pass pass = co_await m_writing.enter(agent->id(), stop);
    const api::SessionInfo session = agent->session().info();
    const api::SessionEvent *rewind = agent->session().latestEvent(api::SessionRewound::type);
    Progress progress = std::exchange(m_progress[session.id], {});
    if (rewind && std::exchange(progress.lastRewind, rewind->seq) != rewind->seq)
        progress.lastSeq = 0;
    const HistoryItems &history = agent->session().history();
    const HistoryItems added(std::ranges::upper_bound(history, progress.lastSeq, {}, &HistoryItem::seq),
                             history.end());
    const Path file = fileOf(session.id);
    co_await offThread([&] {
        makeResolvedFolder(file.parent_path());
        const Descriptor out =
            openResolved(file, O_WRONLY | O_CREAT | (progress.lastSeq ? O_APPEND : O_TRUNC), 0600);
        for (const auto &item : added) {
            if (!out || !writeAll(out, lineOf(item->message, session)))
                throw systemError(fill(Tr::tr("cannot write %1"), file));
            progress.lastSeq = item->seq;
        }
    });
    m_progress[session.id] = progress;
}

Task<> Transcripts::remove(std::string sessionId, Stop stop)
{
    const Turnstile::Pass pass = co_await m_writing.enter(sessionId, stop);
    if (m_progress.erase(sessionId) > 0)
        co_await offThread([folder = fileOf(sessionId).parent_path()] { remove_all(folder); });
}

} // namespace graft::hooks
