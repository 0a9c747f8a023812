#pragma once

#include "accounts.h"
#include "host/terminals.h"
#include "remote/remote.h"

namespace graft {

/// One sign-in, from the first check to the session that confirms it. A method that fails can be followed by
/// another.
class SignInFlow
{
public:
    SignInFlow(Context ctx, AgentStore &store, AgentAccounts &accounts, Visit &visit);

    /// Ends the agent's processes before it returns or throws.
    Task<> run(bool isAfresh, Sink<api::AcpSignIn> send, Stop stop);
    /// Throws unless it waits for a choice.
    void choose(api::AcpSignInChoice choice);
    /// False if the question is not this one's.
    bool answer(const api::ElicitationAnswer &answer);

private:
    using Phase = api::AcpSignIn::Phase;

    Task<> report(Sink<api::AcpSignIn> send, Stop stop);
    Task<> signIn(bool isAfresh, Stop stop);
    Task<> attempt(api::AcpSignInChoice choice, Stop stop);
    Task<> throughAgent(std::string methodId, Stop stop);
    Task<> throughTerminal(api::AcpAuthMethod method, Stop stop);
    Task<> throughVariables(api::AcpAuthMethod method, Environment values, Stop stop);
    Task<> connect(Stop stop);
    Task<Json> ask(Json params, Stop stop);
    void takeOutput(std::string_view text);
    void enter(Phase phase);
    void announce();

    Context m_ctx;
    AgentStore &m_store;
    AgentAccounts &m_accounts;
    Visit &m_visit;
    api::AcpSignIn m_state;
    std::vector<api::AcpAuthMethod> m_methods;
    Promise<api::AcpSignInChoice> m_choice;
    Promise<Json> m_answer;
    /// The ids of the pages that the user has opened, until the agent says that they are done with.
    std::set<Json> m_openPages;
    std::optional<Work> m_terminalUse;
    TerminalPtr m_terminal;
    bool m_hasNews = true;
    Condition m_changed;
};

} // namespace graft
