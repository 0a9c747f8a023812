#include "host/scripts.h"
#include "host/scriptservice.h"
#include "remote/remote.h"

// Offers `credentials` to scripts, each of which has only the names that it is granted.
namespace graft {
namespace {

struct Lookup
{
    std::string value;
    std::string source;
    bool writable = false;
};

bool isGranted(Script &script, const std::string &name)
{
    const api::Grants needs{.credentials = {name}};
    needs.check();
    if (script.grants().with(needs) == script.grants())
        return true;
    script.refuse({api::Refusal::Kind::Credential, name, needs});
    return false;
}

Task<> store(Credentials *credentials, api::ScriptCredential credential, Stop stop)
{
    api::Grants{.credentials = {credential.name}}.check();
    if (!qEnvironmentVariableIsEmpty(credential.name.c_str()))
        throw Error(Tr::tr("%1 is set in the environment, so a stored value would not be used."),
                    credential.name);
    const std::string name = storedNameForScripts(credential.name);
    co_await (credential.value.empty() ? credentials->remove(name, stop)
                                       : credentials->write(name, audienceOfScripts, credential.value, stop));
}

void apply(Context ctx, ScriptBridges &bridges, Scripts &scripts, Credentials &credentials, Remote &remote)
{
    bridges.handle(ctx, "credentials/read", [&](ScriptPtr script, Json params, Stop stop) -> Task<Json> {
        const auto name = fromJson<std::string>(params);
        if (!isGranted(*script, name))
            co_return toJson(Lookup());
        const bool isStored = qEnvironmentVariableIsEmpty(name.c_str());
        co_return toJson(
            Lookup{co_await readForScripts(&credentials, name, stop), isStored ? "file" : "env", isStored});
    });
    bridges.handle(ctx, "credentials/write", [&](ScriptPtr script, Json params, Stop stop) -> Task<Json> {
        const auto credential = fromJson<api::ScriptCredential>(params);
        if (!isGranted(*script, credential.name))
            throw Error(Tr::tr("the credential %1 cannot be written"), credential.name);
        co_await store(&credentials, credential, stop);
        co_return {};
    });
    // A process gets its credentials as variables too, when it starts.
    remote.handle<api::SetScriptCredential>(ctx, [&](api::ScriptCredential credential, Stop stop) -> Task<> {
        co_await store(&credentials, credential, stop);
        for (const api::ScriptStatus &status : scripts.list()) {
            if (std::ranges::count(status.grants.credentials, credential.name) > 0)
                scripts.restart(status.package);
        }
    });
    ScriptOffer offer(ctx, "credentials");
    offer.hasModule();
    offer.unsupported({"readRecord", "describeRecord", "listRecords", "modifyRecord", "deleteRecord"});
    offer.publish();
}

} // namespace

GRAFT_PLUGIN("script-credentials", apply)

} // namespace graft
