#include "host/credentials.h"
#include "host/paths.h"
#include "host/secrets.h"
#include "host/secretsources.h"
#include "host/tools.h"
#include "kernel/plugin.h"

#include <unistd.h>

// Keeps the keys that Graft knows out of what tools give the log and the model.
namespace graft {
namespace {

// A shorter value, such as the password "postgres", is also an ordinary word.
constexpr size_t shortestSecret = 12;

struct Secret
{
    std::string value;
    std::string mask;
};
using Secrets = std::vector<Secret>;

void addSecret(Secrets &secrets, std::string_view name, std::string_view value)
{
    value = trimmed(value);
    if (value.size() < shortestSecret)
        return;
    // The longest first, because one may hold another.
    const auto shorter =
        std::ranges::find_if(secrets, [&](const Secret &other) { return other.value.size() < value.size(); });
    secrets.insert(shorter, {std::string(value), fill("[masked secret: %1]", name)});
}

// Of an address such as postgres://USER:PASSWORD@HOST/NAME; empty if the text has none.
std::string_view passwordIn(std::string_view text)
{
    const size_t scheme = text.find("://");
    if (scheme == text.npos)
        return {};
    text.remove_prefix(scheme + 3);
    text = text.substr(0, text.find_first_of("/ "));
    const size_t colon = text.find(':');
    const size_t end = text.rfind('@');
    return end != text.npos && colon < end ? text.substr(colon + 1, end - colon - 1) : std::string_view();
}

Secrets secretsInEnvironment()
{
    Secrets secrets;
    for (char **entry = environ; *entry; ++entry) {
        const std::string_view text = *entry;
        const std::string name(text.substr(0, text.find('=')));
        addSecret(secrets, name, passwordIn(text));
        if (name == text || !isNamedLikeSecret(name))
            continue;
        // Many such variables only say where a secret is.
        if (const auto value = text.substr(name.size() + 1); !value.starts_with('/') || !statusOf(value))
            addSecret(secrets, name, value);
    }
    return secrets;
}

void maskText(std::string &text, const Secrets &secrets)
{
    for (const Secret &secret : secrets)
        maskSecret(text, secret.value, secret.mask);
}

void maskJson(Json &json, const Secrets &secrets)
{
    if (json.is_string()) {
        maskText(json.get_ref<std::string &>(), secrets);
    } else if (json.is_structured()) {
        for (Json &inner : json)
            maskJson(inner, secrets);
    }
}

bool mentions(const Json &json, const std::string &mask)
{
    if (json.is_string())
        return json.get_ref<const std::string &>().contains(mask);
    return json.is_structured()
           && std::any_of(json.begin(), json.end(), [&](const Json &inner) { return mentions(inner, mask); });
}

struct Masker
{
    Secrets known() const
    {
        Secrets secrets = inEnvironment;
        // Looked up, not injected, so that masking goes on without it.
        if (Credentials *credentials = ctx.find<Credentials>()) {
            for (const std::string &value : credentials->atHand())
                addSecret(secrets, "stored key", value);
        }
        NamesBySecret others;
        ctx.emit<SecretsList>(&others);
        for (const auto &[value, name] : others)
            addSecret(secrets, name, value);
        return secrets;
    }

    Task<ToolResult> maskResult(ToolCallPtr, Next<ToolResult> next, Stop) const
    {
        ToolResult result = co_await next();
        const Secrets secrets = known();
        for (api::ResultBlock &block : result.content) {
            if (auto *text = std::get_if<api::TextBlock>(&block))
                maskText(text->text, secrets);
        }
        maskJson(result.meta, secrets);
        maskJson(result.value, secrets);
        co_return result;
    }

    Task<ToolDecision> refuseMasks(ToolCallPtr call, Next<ToolDecision> next, Stop) const
    {
        const Tools *tools = ctx.find<Tools>();
        if (tools && tools->isConcurrencySafe(call->name, call->agent->scope()))
            co_return co_await next();
        for (const Secret &secret : known()) {
            if (mentions(call->arguments, secret.mask))
                co_return {ToolDecision::Kind::Deny,
                           fill("%1 stands for a secret that you are not shown, and writing it would destroy "
                                "the real value. Leave it out, and edit only the text around it.",
                                secret.mask)};
        }
        co_return co_await next();
    }

    Context ctx;
    Secrets inEnvironment;
};

void apply(Context ctx)
{
    const auto &masker = ctx.make<Masker>(ctx, secretsInEnvironment());
    ctx.on<ToolsPreExecute>(std::bind_front(&Masker::refuseMasks, &masker));
    ctx.on<ToolsPostExecute>(std::bind_front(&Masker::maskResult, &masker));
    ctx.on<SecretsMask>([&masker](Json *json) { maskJson(*json, masker.known()); });
}

GRAFT_PLUGIN("secret-mask", apply)

} // namespace
} // namespace graft
