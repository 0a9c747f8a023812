#include "sealing.h"

#include "bridge/configsecrets.h"
#include "kernel/digest.h"
#include "kernel/jsonfile.h"

#include <QRegularExpression>

namespace graft::discover {
namespace {

void forEachText(Json &value, const std::function<void(std::string &)> &visit)
{
    if (value.is_string())
        visit(value.get_ref<std::string &>());
    else if (value.is_structured())
        std::for_each(value.begin(), value.end(), [&](Json &inner) { forEachText(inner, visit); });
}

std::map<std::string, std::string> textsByKey(const Json &object)
{
    std::map<std::string, std::string> texts;
    for (const auto &[key, value] : object.items())
        texts[key] = value.is_string() ? value.get<std::string>() : "";
    return texts;
}

// Those that would be masked, and also whatever looks random: storing too much does no harm.
NamesBySecret secretsOf(Json entry)
{
    api::McpServerConfig config{.env = textsByKey(entry["env"]), .headers = textsByKey(entry["headers"])};
    for (const QString &word : qs(entry.value("command", "")).split(' '))
        config.args.push_back(word.toStdString());
    forEachText(entry["args"], [&](const std::string &word) { config.args.push_back(word); });
    config.args.push_back(entry.value("url", ""));
    config.env.merge(textsByKey(entry["oauth"]));
    NamesBySecret secrets = mcp::secretsIn(config);
    static const QRegularExpression random(
        R"((?<![\w+-])(?=[\w+-]*\d)(?=[\w+-]*[A-Za-z\d]{20}|[\da-f-]{36})[\w+-]++=*)");
    forEachText(entry, [&](const std::string &text) {
        for (const QRegularExpressionMatch &match : random.globalMatch(qs(text)))
            secrets.emplace(match.captured().toStdString(), "token");
    });
    std::erase_if(secrets, [](const auto &secret) {
        const std::string &value = secret.first;
        return value.size() < 2 || value.contains("${") || value == "true" || value == "false";
    });
    return secrets;
}

} // namespace

SealedEntry sealed(const std::string &server, Json entry)
{
    const NamesBySecret names = secretsOf(entry);
    SealedEntry result{std::move(entry)};
    forEachText(result.entry, [&](std::string &text) {
        std::string rewritten;
        for (std::string_view rest = text; !rest.empty();) {
            // Of those that begin here, the longest comes last.
            const auto secret = std::find_if(names.rbegin(), names.rend(),
                                             [&](const auto &one) { return rest.starts_with(one.first); });
            if (secret == names.rend()) {
                rewritten += rest.front();
                rest.remove_prefix(1);
                continue;
            }
            static const QRegularExpression unfit(R"([^\w-])");
            const std::string name = fill("%1-%2", qs(secret->second).remove(unfit),
                                          digestName(fill("%1/%2", result.secrets.size(), server), 8));
            result.secrets[name] = secret->first;
            rewritten += "${secret:" + name + "}";
            rest.remove_prefix(secret->first.size());
        }
        text = std::move(rewritten);
    });
    return result;
}

} // namespace graft::discover
