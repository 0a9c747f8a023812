#include "host/credentials.h"

#include "api/messages.h"
#include "kernel/installation.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "keychainjob.h"
#include "loader/launch.h"

#include <QLibrary>
#include <iostream>

namespace graft {
namespace {

using keychain::Action;

struct Config
{
    bool keychain = true;
    /// Long enough for someone to unlock it.
    int64_t keychainTimeoutMs = 30'000;
};

struct Record
{
    std::string audience;
    /// Absent if the keychain has it.
    std::optional<std::string> secret;
    /// Its name in the keychain is made from this, so a new secret never meets an old one's cached copy.
    std::optional<std::string> keychainId;
};

// Qt's D-Bus joins its thread at exit, which a bus that hangs never lets go. A later handler runs first.
void exitWithoutCleaningUp(int status, void *)
{
    std::cout.flush();
    std::fflush(nullptr);
    std::_Exit(status);
}

Task<keychain::Outcome> askKeychain(keychain::Job job, Milliseconds limit, Stop stop)
{
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        co_return {false, fill(Tr::tr("there is no desktop session here"))};
    QLibrary module(qs(privateFile("libgraft-keychain.so").native()));
    const QFunctionPointer start =
        co_await offThread([&] { return module.resolve("graftStartKeychainJob"); });
    if (!start)
        co_return {false, module.errorString().toStdString()};

    const Promise<keychain::Outcome> answer;
    job.done = [answer](const keychain::Outcome &outcome) {
        post([answer, outcome] { answer.resolve(outcome); });
    };
    reinterpret_cast<decltype(&graftStartKeychainJob)>(start)(job);
    const Timeout timeout(limit, stop);
    try {
        co_return co_await answer.wait(timeout.stop());
    } catch (const Cancelled &) {
        ::on_exit(exitWithoutCleaningUp, nullptr);
        throwIfStopped(stop);
    }
    co_return {false, fill(Tr::tr("it did not answer"))};
}

/// The file lists every secret, so that knowing what is stored needs no keychain.
class StoredCredentials final : public Credentials
{
public:
    StoredCredentials(const Path &path, Config config)
        : m_file(path, JsonFile::Content::Secret)
        , m_config(config)
    {}

    bool has(const std::string &name, const std::string &audience) override
    {
        return find(name).audience == audience;
    }

    std::vector<std::string> atHand() override
    {
        std::vector<std::string> secrets;
        for (const auto &[entry, secret] : m_fromKeychain)
            secrets.push_back(secret);
        for (const Json &record : m_file.value()) {
            if (const auto secret = record.find("secret"); secret != record.end() && secret->is_string())
                secrets.push_back(secret->get<std::string>());
        }
        return secrets;
    }

    Task<std::string> read(std::string name, std::string audience, Stop stop) override
    {
        const Record record = find(name);
        if (record.audience != audience)
            throw Error(Tr::tr("no key is stored for %1"), audience);
        if (!record.keychainId)
            co_return record.secret.value_or("");
        if (!m_fromKeychain.contains(entryOf(record))) {
            const keychain::Outcome outcome = co_await ask(Action::Read, record, {}, stop);
            if (!outcome.succeeded)
                throw Error(Tr::tr("The key for %1 cannot be read from the system keychain: %2. Unlock the "
                                   "keychain, or enter the key again."),
                            audience, outcome.text);
            m_fromKeychain[entryOf(record)] = outcome.text;
        }
        co_return std::string(m_fromKeychain[entryOf(record)]);
    }

    Task<> write(std::string name, std::string audience, std::string secret, Stop stop) override
    {
        Record record{.audience = audience, .keychainId = api::newId()};
        if (m_config.keychain && (co_await ask(Action::Write, record, secret, stop)).succeeded)
            m_fromKeychain[entryOf(record)] = secret;
        else
            record = {audience, secret};
        co_await replace(name, toJson(record), stop);
    }

    Task<> remove(std::string name, Stop stop) override
    {
        return replace(std::move(name), Json(), std::move(stop));
    }

private:
    Record find(const std::string &name)
    {
        try {
            return fromJson<Record>(m_file.value().value(name, Json()));
        } catch (const Error &) {
            return {};
        }
    }

    // With the audience in the name, editing the file cannot point a key at another address.
    static std::string entryOf(const Record &record)
    {
        return fill("%1 %2", record.audience, record.keychainId.value_or(""));
    }

    Task<keychain::Outcome> ask(Action action, const Record &record, std::string secret, Stop stop) const
    {
        return askKeychain({action, entryOf(record), std::move(secret)},
                           Milliseconds(m_config.keychainTimeoutMs), std::move(stop));
    }

    Task<> replace(std::string name, Json record, Stop stop)
    {
        const Record old = find(name);
        const auto edit = [&](Json &all) {
            all.erase(name);
            if (!record.is_null())
                all[name] = record;
        };
        co_await m_file.update(edit, stop);
        if (!old.keychainId)
            co_return;
        m_fromKeychain.erase(entryOf(old));
        if (const keychain::Outcome outcome = co_await ask(Action::Delete, old, {}, stop); !outcome.succeeded)
            logWarning(fill(Tr::tr("the old key for %1 is still in the system keychain: %2"), old.audience,
                            outcome.text));
    }

    JsonFile m_file;
    Config m_config;
    std::map<std::string, std::string> m_fromKeychain;
};

void apply(const Context &ctx, Config config, const Launch &launch)
{
    ctx.provide<Credentials>(ctx.make<StoredCredentials>(launch.home / "credentials.json", config));
}

GRAFT_PLUGIN("credentials", apply)

} // namespace
} // namespace graft
