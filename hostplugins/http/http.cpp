#include "host/http.h"

#include "kernel/plugin.h"
#include "multi.h"
#include "remote/reach.h"

#include <QUrl>

namespace graft::http {
namespace {

constexpr size_t maxUnreadBytes = 256 << 10;
constexpr size_t maxLinesOfHeader = 32;
constexpr long bufferBytes = 64 << 10;
constexpr long connectSeconds = 30;

class Transfer final : public HttpResponse
{
public:
    Transfer(std::shared_ptr<Multi> multi, HttpRequest request)
        : m_multi(std::move(multi))
        , m_request(std::move(request))
        , m_url(qs(m_request.url))
    {
        setAddress();
        setAuthorities();
        setHeaders();
        if (!m_request.method.empty())
            set(CURLOPT_CUSTOMREQUEST, m_request.method.c_str());
        if (m_request.body) {
            set(CURLOPT_POSTFIELDS, m_request.body->data());
            set(CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(m_request.body->size()));
        }
        set(CURLOPT_NOSIGNAL, 1L);
        // Without this, aborting waits for a name lookup to end.
        set(CURLOPT_QUICK_EXIT, 1L);
        set(CURLOPT_TCP_KEEPALIVE, 1L);
        set(CURLOPT_CONNECTTIMEOUT, connectSeconds);
        set(CURLOPT_BUFFERSIZE, bufferBytes);
        set(CURLOPT_ERRORBUFFER, m_errorText.data());
        set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
        set(CURLOPT_HEADERFUNCTION, onHeader);
        set(CURLOPT_HEADERDATA, this);
        set(CURLOPT_WRITEFUNCTION, onData);
        set(CURLOPT_WRITEDATA, this);
        m_multi->add(m_handle.get(), [this](CURLcode result) {
            m_result = result;
            m_progress.resolve();
        });
    }
    ~Transfer() override { m_multi->remove(m_handle.get()); }
    Q_DISABLE_COPY_MOVE(Transfer)

    Task<> untilHeaders(Stop stop)
    {
        while (!m_hasHeaders && !m_result)
            co_await progress(stop);
        if (!m_hasHeaders)
            throwIfFailed();
    }

    int status() const override
    {
        long status = 0;
        curl_easy_getinfo(m_handle.get(), CURLINFO_RESPONSE_CODE, &status);
        return int(status);
    }

    // A list may be spread over several lines. A line that is only repeated adds nothing.
    std::optional<std::string> header(const std::string &name) const override
    {
        std::vector<std::string> values;
        curl_header *found = nullptr;
        for (size_t index = 0;
             index < maxLinesOfHeader
             && curl_easy_header(m_handle.get(), name.c_str(), index, CURLH_HEADER, -1, &found) == CURLHE_OK;
             ++index) {
            if (!std::ranges::count(values, found->value))
                values.emplace_back(found->value);
        }
        return values.empty() ? std::nullopt : std::optional(join(values, ", "));
    }

    std::optional<std::string> redirect() const override
    {
        const auto location = status() / 100 == 3 ? header("location") : std::nullopt;
        if (!location)
            return std::nullopt;
        return m_url.resolved(QUrl(qs(*location))).toEncoded().toStdString();
    }

    Task<std::string> read(Stop stop) override
    {
        if (m_unread.empty() && std::exchange(m_isPaused, false)) {
            // Resuming delivers at once, so a fast server could otherwise keep the event loop from running.
            co_await nextTurn();
            if (const CURLcode result = curl_easy_pause(m_handle.get(), CURLPAUSE_CONT); result != CURLE_OK)
                m_result = result;
        }
        while (m_unread.empty() && !m_result)
            co_await progress(stop);
        throwIfStopped(stop);
        if (m_unread.empty())
            throwIfFailed();
        co_return std::exchange(m_unread, {});
    }

private:
    void set(CURLoption option, auto value) { curl_easy_setopt(m_handle.get(), option, value); }
    int port() const { return m_url.port(m_url.scheme() == u"https" ? 443 : 80); }
    std::string server() const { return fill("%1:%2", m_url.host(), port()); }
    Error refusal() const { return Error(Tr::tr("%1 is not a public address"), m_url.host()); }

    void setAddress()
    {
        if (!m_url.isValid() || m_url.host().isEmpty()
            || (m_url.scheme() != u"http" && m_url.scheme() != u"https"))
            throw Error(Tr::tr("\"%1\" is not an http or https address"), m_request.url);
        set(CURLOPT_URL, m_url.toEncoded().constData());
        const Reach reach = reachOf(m_url.host(QUrl::FullyEncoded).toStdString());
        if (reach == Reach::Loopback)
            set(CURLOPT_PROXY, "");
        // Behind a proxy, this is the only check.
        if (m_request.publicOnly && reach == Reach::Private)
            throw refusal();
        // A pooled connection may not have been checked.
        set(CURLOPT_FRESH_CONNECT, long(m_request.publicOnly));
        set(CURLOPT_OPENSOCKETFUNCTION, onOpenSocket);
        set(CURLOPT_OPENSOCKETDATA, this);
    }

    // libcurl would parse the whole bundle for each connection, but looks in a folder only for what it needs.
    void setAuthorities()
    {
        if (const QByteArray file = qgetenv("SSL_CERT_FILE"); !file.isEmpty()) {
            set(CURLOPT_CAINFO, file.constData());
            set(CURLOPT_PROXY_CAINFO, file.constData());
        } else if (curl_version_info(CURLVERSION_NOW)->capath) {
            set(CURLOPT_CAINFO, static_cast<const char *>(nullptr));
        }
    }

    void setHeaders()
    {
        // To libcurl a bare colon removes a header, and a semicolon sends it empty.
        m_headers.reset(curl_slist_append(nullptr, "Expect:"));
        for (const auto &[name, value] : m_request.headers) {
            const std::string line = trimmed(value).empty() ? name + ";" : fill("%1: %2", name, value);
            if (std::ranges::any_of(
                    line, [](unsigned char character) { return character < ' ' && character != '\t'; }))
                throw Error(Tr::tr("the header %1 holds a control character"), name);
            m_headers.reset(curl_slist_append(m_headers.release(), line.c_str()));
        }
        set(CURLOPT_HTTPHEADER, m_headers.get());
        set(CURLOPT_USERAGENT, "Graft/" GRAFT_VERSION);
        set(CURLOPT_ACCEPT_ENCODING, "gzip");
    }

    Task<> progress(Stop stop)
    {
        m_progress = {};
        const Timeout silence(m_request.idleLimit, stop);
        try {
            co_await m_progress.wait(silence.stop());
        } catch (const Cancelled &) {
            if (silence.hasExpired())
                throw NetworkError(Tr::tr("%1 sent nothing for %2 s"), server(),
                                   m_request.idleLimit.count() / 1000);
            throw;
        }
    }

    void throwIfFailed() const
    {
        const CURLcode result = m_result.value_or(CURLE_OK);
        if (result == CURLE_OK)
            return;
        if (m_wasRefused && result == CURLE_COULDNT_CONNECT)
            throw refusal();
        if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
            throw Error(Tr::tr("%1 is not trusted (%2); SSL_CERT_FILE can name your own authority"), server(),
                        m_errorText.data());
        throw NetworkError(Tr::tr("the connection to %1 failed: %2"), server(),
                           m_errorText[0] ? m_errorText.data() : curl_easy_strerror(result));
    }

    static curl_socket_t onOpenSocket(void *self, curlsocktype, curl_sockaddr *peer)
    {
        auto &transfer = *static_cast<Transfer *>(self);
        const bool isProxy = portOf(peer->addr) != transfer.port();
        if (!transfer.m_request.publicOnly || isProxy || reachOf(peer->addr) == Reach::Public)
            return ::socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
        transfer.m_wasRefused = true;
        return CURL_SOCKET_BAD;
    }

    static size_t onHeader(const char *data, size_t, size_t size, void *self)
    {
        auto &transfer = *static_cast<Transfer *>(self);
        if (trimmed({data, size}).empty() && transfer.status() >= 200) {
            transfer.m_hasHeaders = true;
            transfer.m_progress.resolve();
        }
        return size;
    }

    static size_t onData(const char *data, size_t, size_t size, void *self)
    {
        auto &transfer = *static_cast<Transfer *>(self);
        if (transfer.m_unread.size() >= maxUnreadBytes) {
            transfer.m_isPaused = true;
            return CURL_WRITEFUNC_PAUSE;
        }
        transfer.m_unread.append(data, size);
        transfer.m_progress.resolve();
        return size;
    }

    std::shared_ptr<Multi> m_multi;
    HttpRequest m_request;
    QUrl m_url;
    std::array<char, CURL_ERROR_SIZE> m_errorText{};
    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> m_headers{nullptr, curl_slist_free_all};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> m_handle{curl_easy_init(), curl_easy_cleanup};
    Promise<> m_progress;
    std::string m_unread;
    std::optional<CURLcode> m_result;
    bool m_hasHeaders = false;
    bool m_isPaused = false;
    bool m_wasRefused = false;
};

class CurlHttp final : public Http
{
public:
    Task<HttpResponsePtr> send(HttpRequest request, Stop stop) override
    {
        if (!m_multi) {
            [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
            m_multi = std::make_shared<Multi>();
        }
        auto transfer = std::make_unique<Transfer>(m_multi, std::move(request));
        co_await transfer->untilHeaders(std::move(stop));
        co_return HttpResponsePtr(std::move(transfer));
    }

private:
    std::shared_ptr<Multi> m_multi;
};

void apply(const Context &ctx)
{
    ctx.provide<Http>(ctx.make<CurlHttp>());
}

GRAFT_PLUGIN("http", apply)

} // namespace
} // namespace graft::http
