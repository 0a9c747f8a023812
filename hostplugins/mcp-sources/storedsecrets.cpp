#include "storedsecrets.h"

#include "host/credentials.h"
#include "host/mcpsecrets.h"
#include "host/secrets.h"
#include "host/secretsources.h"

#include <QRegularExpression>

namespace graft {
namespace {

std::set<std::string> secretsNamedIn(const std::string &text)
{
    static const QRegularExpression placeholder(R"(\$\{secret:([\w-]++)\})");
    std::set<std::string> names;
    for (const QRegularExpressionMatch &use : placeholder.globalMatch(qs(text)))
        names.insert(use.captured(1).toStdString());
    return names;
}

Task<Json> revealed(Context ctx, Json config)
{
    std::string text = dumpJson(config);
    NamesBySecret names;
    for (const std::string &name : secretsNamedIn(text)) {
        auto &credentials = ctx.get<Credentials>();
        if (!credentials.has(mcpCredential(name), mcpCredentialAudience))
            throw Error(Tr::tr("the secret %1 is not stored. Write its value in its place."), name);
        const std::string secret =
            co_await credentials.read(mcpCredential(name), mcpCredentialAudience, ctx.stop());
        const std::string quoted = dumpJson(secret);
        maskSecret(text, "${secret:" + name + "}", quoted.substr(1, quoted.size() - 2));
        names[secret] = name;
    }
    if (!names.empty())
        ctx.on<SecretsList>([names](NamesBySecret *all) { all->insert(names.begin(), names.end()); },
                            {.global = true});
    co_return parseJson(text);
}

Task<> applyRevealed(std::function<Task<>(Context, Json)> apply, Context ctx, Json config)
{
    co_await apply(ctx, co_await revealed(ctx, std::move(config)));
}

} // namespace

Plugin withStoredSecrets(Plugin plugin)
{
    plugin.inject.emplace_back(Credentials::serviceName);
    plugin.apply = std::bind_front(applyRevealed, plugin.apply);
    return plugin;
}

Task<> forgetUnusedSecrets(Context ctx, std::string before, std::string after, Stop stop)
{
    const std::set<std::string> kept = secretsNamedIn(after);
    for (const std::string &name : secretsNamedIn(before)) {
        if (auto *credentials = ctx.find<Credentials>(); credentials && !kept.contains(name))
            co_await credentials->remove(mcpCredential(name), stop);
    }
}

} // namespace graft
