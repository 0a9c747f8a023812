#include "store.h"

#include "kernel/digest.h"

namespace graft::oauth {
namespace {

constexpr Milliseconds lockRetry(50);

Grant grantIn(const Json &all, const std::string &key)
{
    try {
        return fromJson<Grant>(valueAt(all, {key}));
    } catch (const Error &) {
        return {};
    }
}

} // namespace

Account::Account(JsonFile &file, Credentials &credentials, api::McpServerConfig config)
    : m_file(&file)
    , m_credentials(&credentials)
    , m_config(std::move(config))
    , m_key(digestName(m_config.url + "\n" + m_config.serverName, 32))
{}

Grant Account::grant() const
{
    return grantIn(m_file->value(), m_key);
}

Task<> Account::update(std::function<void(Grant &)> edit, Stop stop) const
{
    const auto change = [&](Json &all) {
        Grant grant = grantIn(all, m_key);
        edit(grant);
        all[m_key] = toJson(grant);
    };
    co_await m_file->update(change, stop);
}

bool Account::hasToken() const
{
    return m_credentials->has(nameOf("access"), url());
}

Task<std::string> Account::accessToken(Stop stop) const
{
    return read("access", url(), std::move(stop));
}

Task<std::string> Account::refreshToken(Stop stop) const
{
    return read("refresh", grant().tokenUrl, std::move(stop));
}

Task<Client> Account::client(Stop stop) const
{
    const Grant known = grant();
    Client client{known.clientId, options().clientSecret, known.authMethod};
    if (known.clientId != options().clientId)
        client.secret = co_await read("client", known.tokenUrl, stop);
    co_return client;
}

Task<> Account::saveClientSecret(std::string secret, Stop stop) const
{
    return write("client", grant().tokenUrl, std::move(secret), std::move(stop));
}

Task<> Account::saveTokens(Tokens tokens, Stop stop) const
{
    co_await write("refresh", grant().tokenUrl, tokens.refresh, stop);
    co_await write("access", url(), tokens.access, stop);
    const auto note = [&](Grant &grant) { grant.dueAt = tokens.dueAt; };
    co_await update(note, stop);
}

Task<> Account::forget(Stop stop) const
{
    for (const char *secret : {"access", "refresh", "client"})
        co_await m_credentials->remove(nameOf(secret), stop);
    const auto erase = [&](Json &all) { all.erase(m_key); };
    co_await m_file->update(erase, stop);
}

Task<Descriptor> Account::lock(Stop stop) const
{
    const Path path = m_file->path().parent_path() / fill(".mcp-auth-%1.lock", m_key);
    while (true) {
        if (Descriptor held = tryLockFile(path))
            co_return held;
        co_await sleep(lockRetry, stop);
    }
}

std::string Account::nameOf(std::string_view secret) const
{
    return fill("mcp/%1/%2", m_key, secret);
}

Task<std::string> Account::read(std::string secret, std::string audience, Stop stop) const
{
    if (audience.empty() || !m_credentials->has(nameOf(secret), audience))
        co_return "";
    co_return co_await m_credentials->read(nameOf(secret), audience, stop);
}

Task<> Account::write(std::string secret, std::string audience, std::string value, Stop stop) const
{
    if (value.empty())
        return m_credentials->remove(nameOf(secret), std::move(stop));
    return m_credentials->write(nameOf(secret), std::move(audience), std::move(value), std::move(stop));
}

} // namespace graft::oauth
