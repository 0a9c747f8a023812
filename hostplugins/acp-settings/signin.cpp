#include "signin.h"

#include "host/elicitation.h"

#include <QRegularExpression>
#include <QScopedValueRollback>

namespace graft {
namespace {

constexpr size_t keptOutputBytes = 8 << 10;
constexpr size_t maxPages = 3;

std::optional<api::AcpSignInMethod> offerOf(const api::AcpAuthMethod &method)
{
    api::AcpSignInMethod offer{method.id, method.name, method.description};
    if (method.type == "agent" || method.type == "terminal")
        return offer;
    std::vector<schema::Property> fields;
    Json required = Json::array();
    for (const api::AcpVariable &variable : api::variablesOf(method)) {
        fields.push_back({variable.name, variable.label.empty() ? variable.name : variable.label, "",
                          variable.secret ? schema::secret() : Json{{"type", "string"}}});
        if (!variable.optional)
            required.push_back(variable.name);
    }
    if (fields.empty())
        return std::nullopt;
    offer.form = schema::object("", "", fields);
    offer.form["required"] = required;
    offer.link = schema::wordOf(method.details, "link");
    return offer;
}

Error stillSignedOut()
{
    return Error(Tr::tr("The agent still asks for a sign-in."));
}

} // namespace

SignInFlow::SignInFlow(Context ctx, AgentStore &store, AgentAccounts &accounts, Visit &visit)
    : m_ctx(std::move(ctx))
    , m_store(store)
    , m_accounts(accounts)
    , m_visit(visit)
{}

void SignInFlow::announce()
{
    m_hasNews = true;
    m_changed.notifyAll();
}

void SignInFlow::enter(Phase phase)
{
    m_state.phase = phase;
    announce();
}

Task<> SignInFlow::report(Sink<api::AcpSignIn> send, Stop stop)
{
    try {
        while (true) {
            if (std::exchange(m_hasNews, false))
                co_await send(m_state);
            else
                co_await m_changed.wait(stop);
        }
    } catch (const std::exception &) {
        // The stream is over, which `run` learns by its own Stop.
    }
}

Task<> SignInFlow::run(bool isAfresh, Sink<api::AcpSignIn> send, Stop stop)
{
    LinkedStop reporting(stop);
    Task<> reports = report(send, reporting.stop());
    std::exception_ptr failure;
    try {
        co_await signIn(isAfresh, stop);
    } catch (...) {
        failure = std::current_exception();
    }
    m_terminal.reset();
    co_await m_accounts.disconnect(&m_visit);
    // An agent that asked before it had even greeted has no connection to wait for.
    while (m_state.question)
        co_await m_changed.wait({});
    reporting.cancel();
    co_await reports;
    if (failure)
        std::rethrow_exception(failure);
    co_await send({m_state.phase});
}

// Some agents take `authenticate` as an order to sign out first, so it is never sent unasked.
Task<> SignInFlow::signIn(bool isAfresh, Stop stop)
{
    co_await connect(stop);
    if (!isAfresh && co_await m_accounts.isSignedIn(&m_visit, stop)) {
        m_state.phase = Phase::NotNeeded;
        co_return;
    }
    m_methods = m_visit.connection->discovery().authMethods;
    for (const api::AcpAuthMethod &method : m_methods) {
        if (const auto offer = offerOf(method))
            m_state.methods.push_back(*offer);
    }
    if (m_state.methods.empty())
        throw Error(
            Tr::tr("This agent offers no way to sign in from here. Give it a key among its secrets."));

    while (m_state.phase != Phase::Done) {
        m_choice = {};
        enter(Phase::Choosing);
        api::AcpSignInChoice choice = co_await m_choice.wait(m_terminalUse ? m_terminalUse->stop() : stop);
        m_state = {Phase::Waiting, m_state.methods};
        m_terminal.reset();
        m_terminalUse.reset();
        m_openPages.clear();
        announce();
        try {
            co_await attempt(std::move(choice), stop);
            m_state.phase = Phase::Done;
        } catch (const Error &error) {
            m_state.failure = m_visit.masked(error.what());
        }
        co_await m_accounts.disconnect(&m_visit);
    }
}

void SignInFlow::choose(api::AcpSignInChoice choice)
{
    if (m_state.phase != Phase::Choosing
        || std::ranges::count(m_state.methods, choice.methodId, &api::AcpSignInMethod::id) == 0)
        throw Error(Tr::tr("The sign-in no longer waits for this answer."));
    m_choice.resolve(std::move(choice));
}

Task<> SignInFlow::attempt(api::AcpSignInChoice choice, Stop stop)
{
    const api::AcpAuthMethod &method =
        *std::ranges::find(m_methods, choice.methodId, &api::AcpAuthMethod::id);
    if (method.type == "terminal")
        return throughTerminal(method, std::move(stop));
    if (method.type == "env_var")
        return throughVariables(method, std::move(choice.values), std::move(stop));
    return throughAgent(method.id, std::move(stop));
}

Task<> SignInFlow::throughAgent(std::string methodId, Stop stop)
{
    if (!m_visit.connection)
        co_await connect(stop);
    co_await m_visit.connection->authenticate(methodId, stop);
    // It may answer as soon as its page is open.
    while (true) {
        const bool mayYetFinish = m_state.question || !m_openPages.empty();
        enter(Phase::Confirming);
        if (co_await m_accounts.isSignedIn(&m_visit, stop))
            co_return;
        if (!mayYetFinish)
            throw stillSignedOut();
        enter(Phase::Waiting);
        while (m_state.question || !m_openPages.empty())
            co_await m_changed.wait(stop);
    }
}

Task<> SignInFlow::throughTerminal(api::AcpAuthMethod method, Stop stop)
{
    co_await m_accounts.disconnect(&m_visit);
    AcpTerminalCommand command = co_await m_ctx.get<AcpAgents>().terminalCommandOf(m_visit.id, stop);
    ProcessSpec &spec = command.spec;
    for (const Json &word : valueAt(method.details, {"args"}))
        spec.arguments.push_back(fromJson<std::string>(word));
    // Version 1 has a map, and version 2 a list of pairs.
    for (const auto &[key, value] : valueAt(method.details, {"env"}).items()) {
        if (value.is_string())
            spec.environment[key] = value.get<std::string>();
        else
            spec.environment[schema::wordOf(value, "name")] = schema::wordOf(value, "value");
    }

    auto *terminals = m_ctx.find<Terminals>();
    if (!terminals)
        throw Error(Tr::tr("This way needs a terminal, and the plugin \"terminals\" is off."));
    const Stop useEnded = m_terminalUse.emplace(m_ctx.providerOf<Terminals>(), "signing in", stop).stop();
    m_terminal = co_await terminals->open(spec, command.spawn, useEnded);
    m_state.terminalId = m_terminal->id();
    announce();
    if (const int code = co_await m_terminal->exited(useEnded); code != 0)
        throw Error(Tr::tr("The sign-in ended with the exit code %1."), code);
    enter(Phase::Confirming);
    co_await connect(stop);
    if (!co_await m_accounts.isSignedIn(&m_visit, stop))
        throw stillSignedOut();
}

Task<> SignInFlow::throughVariables(api::AcpAuthMethod method, Environment values, Stop stop)
{
    api::AcpAgentForm before = m_store.describe({m_visit.id});
    api::AcpAgentForm form = before;
    before.secrets = co_await m_store.secretsOf(m_visit.id, stop);
    for (const api::AcpVariable &variable : api::variablesOf(method)) {
        const std::string value(trimmed(values[variable.name]));
        form.env.erase(variable.name);
        form.secrets.erase(variable.name);
        if (!value.empty())
            (variable.secret ? form.secrets : form.env)[variable.name] = value;
        if (variable.secret)
            m_visit.secrets[variable.name] = value;
    }
    const QScopedValueRollback trial(m_visit.isTrial, true);
    std::exception_ptr failure;
    try {
        co_await m_store.save(m_visit.id, form, {}, stop);
        enter(Phase::Confirming);
        co_await connect(stop);
        if (!co_await m_accounts.isSignedIn(&m_visit, stop))
            co_await throughAgent(method.id, stop);
        co_return;
    } catch (...) {
        failure = std::current_exception();
    }
    // A key that does not work must not cost the one that did.
    co_await m_store.save(m_visit.id, before, {}, {});
    std::rethrow_exception(failure);
}

Task<> SignInFlow::connect(Stop stop)
{
    const auto notified = [this](const std::string &method, const Json &params) {
        if (method == "elicitation/complete" && m_openPages.erase(valueAt(params, {"elicitationId"})) > 0)
            announce();
    };
    return m_accounts.connect(
        &m_visit,
        {std::bind_front(&SignInFlow::ask, this), std::bind_front(&SignInFlow::takeOutput, this), notified},
        std::move(stop));
}

Task<Json> SignInFlow::ask(Json params, Stop stop)
{
    while (m_state.question)
        co_await m_changed.wait(stop);
    m_state.question = elicitation::requestOf(m_visit.id, params);
    m_state.question->message = m_visit.masked(m_state.question->message);
    m_answer = {};
    const auto close = qScopeGuard([this] {
        m_state.question.reset();
        announce();
    });
    announce();
    Json result = co_await m_answer.wait(stop);
    if (m_state.question->url && result["action"] == "accept")
        m_openPages.insert(valueAt(params, {"elicitationId"}));
    co_return result;
}

bool SignInFlow::answer(const api::ElicitationAnswer &answer)
{
    const bool isAwaited = m_state.question && m_state.question->id == answer.id;
    if (isAwaited)
        m_answer.resolve(elicitation::resultOf(*m_state.question, answer));
    return isAwaited;
}

void SignInFlow::takeOutput(std::string_view text)
{
    if (m_state.phase != Phase::Waiting)
        return;
    m_state.output = std::string(lastBytes(m_visit.masked(m_state.output.append(text)), keptOutputBytes));
    static const QRegularExpression address(R"(https?://[^\s\x00-\x1f"'<>]*[^\s\x00-\x1f"'<>.,;:)])");
    m_state.pages.clear();
    for (const QRegularExpressionMatch &match : address.globalMatch(qs(m_state.output))) {
        const std::string page = match.captured().toStdString();
        if (m_state.pages.size() < maxPages && std::ranges::count(m_state.pages, page) == 0)
            m_state.pages.push_back(page);
    }
    announce();
}

} // namespace graft
