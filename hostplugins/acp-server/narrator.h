#pragma once

#include "api/turns.h"
#include "editor.h"

namespace graft::acp {

/// Tells an editor of a session's log, event by event. A replay gives the same ids as the first telling.
class Narrator
{
public:
    Narrator(Editor &editor, std::string sessionId, Path cwd);

    void take(const api::SessionEvent &event);
    /// A v1 client shows what it sends by itself.
    void expect(const std::string &messageId);
    /// Where the client shows no notices, it is a thought.
    void notify(const Notice &notice);

    /// The id, title and kind of a call that has begun and not ended, by the log's id.
    std::optional<ToolCall> openCall(const std::string &callId) const;

    void tell(const Update &update) const { m_editor.tell(m_sessionId, update); }
    Editor &editor() const { return m_editor; }
    const std::string &sessionId() const { return m_sessionId; }
    const Path &cwd() const { return m_cwd; }

private:
    void takeConversation(const api::SessionEvent &event);
    void takeCalls(const api::SessionEvent &event);
    void takeNews(const api::SessionEvent &event);

    void echo(const std::string &messageId, std::vector<Content> content);
    std::string replyId(Speaker speaker) const;
    void stream(Speaker speaker, const std::string &more);
    void settle(Speaker speaker, const std::string &whole);
    void beginCall(const std::string &callId, int64_t seq, ToolCall call);
    void endCall(const std::string &callId, bool isError, ToolCall result);

    Editor &m_editor;
    std::string m_sessionId;
    Path m_cwd;
    /// The seq after which the present reply began. Its drafts have no id of their own.
    int64_t m_replySeq = 0;
    std::map<Speaker, std::string> m_streamed;
    std::map<std::string, ToolCall> m_openCalls;
    std::set<std::string> m_shownMessages;
};

} // namespace graft::acp
