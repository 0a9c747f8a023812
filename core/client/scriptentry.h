#pragma once

#include "api/views.h"
#include "client/currentsession.h"
#include "client/slots.h"

#include <QDeadlineTimer>

// What a client script has put in a slot, for a surface to show. These may outlast the script's row, and
// then do nothing.
namespace graft {

class ScriptView;

/// What the entries of one row share. The references are valid while `ctx` is live.
class ScriptLink : public QObject
{
    Q_OBJECT

public:
    ScriptLink(Context ctx, std::string package, Connection &connection, CurrentSession &current,
               Slots &slots);

    /// What a person knows the package by.
    std::string name() const;
    /// Of the open session, with `more`.
    Json props(const Json &more) const;
    void restart();
    /// Tells the user, and the row's status.
    void report(const std::string &fault);

    const Context ctx;
    const std::string package;
    Connection &connection;
    CurrentSession &current;
    Slots &slots;

    std::string instance;
    api::ClientScriptState::Phase phase = api::ClientScriptState::Phase::Starting;
    std::string problem;
    std::string lastFault;
    /// How often the user has clicked in one of its views or run one of its commands.
    int64_t gestures = 0;
    std::map<int64_t, ScriptView *> views;
    int64_t lastView = 0;
    /// For a painter, to keep the row to a share of its time.
    QDeadlineTimer nextDraw;

Q_SIGNALS:
    /// Its phase, problem or last fault.
    void changed();
    void used();
};

/// It stays through a restart of the script, if that registers the same again.
class ScriptEntry : public std::enable_shared_from_this<ScriptEntry>
{
public:
    ScriptEntry(std::shared_ptr<ScriptLink> link, api::SlotEntry described);

    /// A field that is a string; empty if it is absent. Throws if it is anything else.
    std::string word(const std::string &field) const;

    /// As api::EntryCall. The first throws what fails, and the second reports it.
    Task<Json> ask(std::string method, Json argument, Stop stop) const;
    void tell(std::string method, Json argument) const;
    /// Calls `run` on behalf of the user.
    void run(const Json &moreProps = {}) const;

    const std::shared_ptr<ScriptLink> link;
    /// Its id is 0 while the script does not have it.
    api::SlotEntry described;
};
using ScriptEntryPtr = std::shared_ptr<ScriptEntry>;

/// Keeps the latest that an entry renders for some props.
class ScriptView : public QObject
{
    Q_OBJECT

public:
    explicit ScriptView(ScriptEntryPtr entry, Json moreProps = {});
    ~ScriptView() override;

    const ScriptEntry &entry() const { return *m_entry; }
    /// The last that came, perhaps before a restart. Its number is 0 until one has.
    const api::ViewFrame &frame() const { return m_frame; }
    /// Whether the script that now runs has rendered it.
    bool isCurrent() const { return m_isCurrent; }

    void setProps(Json moreProps);
    /// Calls a handler of the frame with this number.
    void send(int64_t frame, const std::string &handler, Json value) const;

    /// For the row: call this when the entry's id or the session may have changed.
    void review();
    void take(api::ViewFrame frame);

Q_SIGNALS:
    void changed();

private:
    void show(Json props) const;

    ScriptEntryPtr m_entry;
    int64_t m_id;
    Json m_moreProps;
    /// As the host has them.
    int64_t m_entryId = 0;
    Json m_props;
    api::ViewFrame m_frame;
    bool m_isCurrent = false;
};
using ScriptViewPtr = std::shared_ptr<ScriptView>;

} // namespace graft
