#include "host/llm/failure.h"

#include "host/llm/jsonview.h"
#include "host/secrets.h"

#include <QDateTime>
#include <QRegularExpression>

namespace graft {
namespace {

using api::FailureCode;

constexpr size_t maxErrorBodyBytes = 64 << 10;
constexpr size_t maxShownBytes = 600;
constexpr Milliseconds errorBodyTime(5000);
// Longer than anyone waits.
constexpr int64_t neverMs = 1'000'000'000'000;

bool mentions(const QString &text, std::initializer_list<const char *> phrases)
{
    return std::ranges::any_of(phrases,
                               [&](const char *phrase) { return text.contains(QLatin1String(phrase)); });
}

// Servers agree on statuses far more than on codes, and some causes show only in their wording.
FailureCode classify(int status, const QString &words)
{
    // Groq checks what the model wrote, and blames the request.
    if (mentions(words, {"tool use failed", "output parse failed"}))
        return FailureCode::EmptyReply;
    // A filter's verdict comes as a 403, or inside a stream, and is neither the key's fault nor passing.
    if (mentions(words, {"policy violation", "bio policy", "data residency"}))
        return mentions(words, {"image content"}) ? FailureCode::ImageRejected : FailureCode::InvalidRequest;
    if (status == 402
        || mentions(words,
                    {"insufficient quota", "insufficient balance", "insufficient credit", "credit balance",
                     "billing error", "billing hard limit", "usage limit", "spending limit"}))
        return FailureCode::Quota;
    if (status == 401 || status == 403
        || mentions(words, {"authentication error", "invalid api key", "valid api key", "api key not valid"}))
        return FailureCode::Auth;
    if (status == 429 || (status == 0 && mentions(words, {"rate limit"})))
        return FailureCode::RateLimit;
    if (mentions(words,
                 {"context length", "context window", "context size", "context limit", "prompt is too long",
                  "prompt too long", "input is too long", "maximum prompt length", "input token count",
                  "reduce the length", "model token limit", "maximum model length", "max model len",
                  "exceeds max length", "range of input length", "allowed input length", "prompt token count",
                  "token limit exceeded"}))
        return FailureCode::ContextOverflow;
    if (mentions(words, {"image input", "load image", "decode image", "process image", "multimodal"})
        || (status < 500 && mentions(words, {"image"})))
        return FailureCode::ImageRejected;
    if (status == 413 || mentions(words, {"request too large", "payload too large", "decoded body exceeds"}))
        return FailureCode::ContextOverflow;
    if (status >= 500 || status == 408 || status == 409)
        return FailureCode::Server;
    if (mentions(words,
                 {"signature", "encrypted content", "thinking block", "`thinking`", "prefix mismatch"}))
        return FailureCode::ReasoningRejected;
    const bool isRefusal =
        status != 0
        || mentions(words, {"invalid request", "invalid prompt", "permission error", "not found error"});
    return isRefusal ? FailureCode::InvalidRequest : FailureCode::Server;
}

std::optional<int64_t> asWait(double milliseconds)
{
    return milliseconds >= 0 ? std::optional(int64_t(std::min(milliseconds, double(neverMs)))) : std::nullopt;
}

// Gemini has no header for the wait, and an error inside a stream comes after the headers.
std::optional<int64_t> waitNamedIn(std::string_view body)
{
    const QRegularExpressionMatch wait =
        QRegularExpression(R"((?:"retryDelay":\s*"|try again in )(\d+\.?\d*)(m?)s\b)").match(qs(body));
    if (!wait.hasMatch())
        return std::nullopt;
    const double milliseconds = wait.captured(1).toDouble() * (wait.capturedLength(2) > 0 ? 1 : 1000);
    // Gemini also says "0s" of a limit that still holds, which would spend every attempt at once.
    return milliseconds < 1000 ? std::nullopt : asWait(milliseconds);
}

// Qt reads the other two of HTTP's three forms.
QDateTime httpDate(QString text)
{
    text.replace(QRegularExpression(R"(^(\w{3})\w*, (\d\d)-(\w{3})-(\d\d) )"), R"(\1, \2 \3 20\4 )");
    return QDateTime::fromString(text.replace("GMT", "+0000"), Qt::RFC2822Date);
}

std::optional<int64_t> retryAfterOf(const HttpResponse &response)
{
    const QString after = qs(response.header("retry-after").value_or("")).trimmed();
    bool isNumber = false;
    double wait = qs(response.header("retry-after-ms").value_or("")).toDouble(&isNumber);
    if (!isNumber)
        wait = after.toDouble(&isNumber) * 1000;
    if (isNumber)
        return asWait(wait);
    const QDateTime time = httpDate(after);
    if (!time.isValid())
        return std::nullopt;
    return std::max<int64_t>(0, QDateTime::currentDateTimeUtc().msecsTo(time));
}

std::string adviceFor(const api::LlmFailure &failure, const Provider &provider)
{
    switch (failure.code) {
    case FailureCode::Auth:
        return provider.key == api::KeySource::Environment
                   ? fill(Tr::tr("Check the key in %1."), provider.spec.keyVariable)
                   : fill(Tr::tr("Enter a valid key in the model settings."));
    case FailureCode::Quota:
        return fill(Tr::tr("Add to the account's balance or quota, or choose another model."));
    case FailureCode::RateLimit:
    case FailureCode::Server:
    case FailureCode::EmptyReply:
        return fill(Tr::tr("Try again, or choose another model."));
    case FailureCode::Network:
        return fill(provider.spec.local ? Tr::tr("Check that the server is running.")
                                        : Tr::tr("Check the network, the proxy and the provider's address."));
    case FailureCode::ContextOverflow:
        return fill(Tr::tr("Start a new session, or choose a model with a larger context window."));
    default:
        return failure.status == 404 ? fill(Tr::tr("Check the model's id and the provider's address.")) : "";
    }
}

std::string presentable(std::string message, const std::string &key)
{
    // A stand-in such as "x" or "none" is no secret, and is a part of ordinary words.
    constexpr size_t shortestSecret = 6;
    if (key.size() >= shortestSecret)
        maskSecret(message, key, "***");
    QString text = qs(message);
    std::ranges::replace_if(
        text, [](QChar character) { return character.category() == QChar::Other_Control; }, u' ');
    std::string shown(firstBytes(text.simplified().toStdString(), maxShownBytes));
    if (shown.ends_with('.'))
        shown.pop_back();
    return shown;
}

} // namespace

api::LlmFailure failureFrom(std::string_view body, std::optional<int> status)
{
    body = firstBytes(body, maxErrorBodyBytes);
    JsonParser parser;
    JsonView root = parser.parseLeniently(body);
    root = root.firstItem() ? root.firstItem() : root;
    const JsonView error = root["error"] ? root["error"] : root;
    std::string message(body);
    for (const JsonView &candidate : {root["detail"], error, error["message"]}) {
        if (!candidate.text().empty())
            message = candidate.text();
    }
    if (const std::string_view upstream = error["metadata"]["raw"].text(); !upstream.empty())
        message.append(": ").append(upstream);
    std::ranges::replace(message, '\0', ' ');

    const int64_t innerStatus =
        (root["status_code"] ? root["status_code"] : error["code"]).count().value_or(0);
    const bool isPage = trimmed(message).starts_with('<');
    if (isPage)
        message = fill(Tr::tr("the server answered with a web page"));
    const QString words = qs(fill("%1 %2 %3 %4", message, error["type"].text(), error["code"].text(),
                                  error["metadata"]["error_type"].text()));
    const int effective = status.value_or(innerStatus >= 400 && innerStatus < 600 ? int(innerStatus) : 0);
    if (trimmed(message).empty())
        message = fill(Tr::tr("the server refused the request"));
    return {message, classify(effective, words.toLower().replace('_', ' ')), status, waitNamedIn(body)};
}

Task<> throwIfRefused(HttpResponse *response, Stop stop)
{
    if (response->isSuccess())
        co_return;
    std::string body;
    try {
        const Timeout limit(errorBodyTime, stop);
        body = co_await response->readUpTo(maxErrorBodyBytes, limit.stop());
    } catch (const std::exception &) {
        throwIfStopped(stop);
    }
    api::LlmFailure failure = failureFrom(body, response->status());
    if (const auto target = response->redirect())
        failure.message = fill(Tr::tr("the server redirects to %1, and a key follows no redirect"), *target);
    if (const auto wait = retryAfterOf(*response))
        failure.providerRetryAfterMs = wait;
    // OpenAI and Anthropic say outright whether another attempt can help.
    const auto shouldRetry = response->header("x-should-retry");
    if (shouldRetry == "false")
        failure.providerRetryAfterMs = neverMs;
    else if (shouldRetry == "true" && failure.code == FailureCode::InvalidRequest)
        failure.code = FailureCode::Server;
    throw LlmError(failure);
}

void rethrowExplained(const Provider &provider, const std::string &key)
{
    api::LlmFailure failure;
    try {
        throw;
    } catch (const LlmError &error) {
        failure = error.failure;
    } catch (const NetworkError &error) {
        failure = {error.what(), FailureCode::Network};
    } catch (const Error &error) {
        failure = {error.what()};
    }
    const std::string status = failure.status ? fill(" (HTTP %1)", *failure.status) : "";
    failure.message = trimmed(fill("%1: %2%3. %4", provider.spec.name, presentable(failure.message, key),
                                   status, adviceFor(failure, provider)));
    throw LlmError(failure);
}

} // namespace graft
