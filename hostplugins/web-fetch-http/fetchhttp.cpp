#include "host/converter.h"
#include "host/web.h"
#include "kernel/plugin.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace graft {
namespace {

struct Config
{
    /// Sites off the public internet that may be fetched, each exactly as HOST or HOST:PORT.
    std::vector<std::string> privateHosts;
    size_t maxBytes = 5 << 20;
};

struct ContentType
{
    explicit ContentType(const std::string &header)
        : name(qs(header).section(';', 0, 0).trimmed().toLower())
        , charset(QRegularExpression(R"(;\s*charset\s*=\s*["']?([\w.:-]+))",
                                     QRegularExpression::CaseInsensitiveOption)
                      .match(qs(header))
                      .captured(1)
                      .toLatin1())
    {}

    bool isHtml(const QByteArray &body) const
    {
        return name.contains("html") || (name.isEmpty() && body.left(1024).toLower().contains("<html"));
    }
    /// Servers label source files in many ways, so all that is not plainly binary is judged by its content.
    bool isBinary() const
    {
        return name.contains(
            QRegularExpression("^(image/(?!svg)|audio/|video/|font/|application/(pdf|g?zip)$)"));
    }

    QString name;
    QByteArray charset;
};

// On the web these names stand for larger sets, whose further characters pages do use.
QStringDecoder widened(QStringDecoder decoder)
{
    static const std::map<std::string_view, const char *> wider{
        {"ISO-8859-1", "windows-1252"}, {"US-ASCII", "windows-1252"}, {"ISO-8859-9", "windows-1254"},
        {"TIS-620", "windows-874"},     {"GB2312", "GB18030"},        {"GBK", "GB18030"},
        {"EUC-KR", "windows-949"},      {"Big5", "Big5-HKSCS"}};
    const auto found = wider.find(decoder.name());
    return found == wider.end() ? std::move(decoder) : QStringDecoder(found->second);
}

// As in a browser: a byte order mark comes first, then the header, then the page's own word.
QString decode(const QByteArray &body, const ContentType &type)
{
    if (const auto marked = QStringConverter::encodingForData(body))
        return QStringDecoder(*marked)(body);
    QStringDecoder decoder(type.charset.isEmpty() ? "none" : type.charset.constData());
    if (!decoder.isValid() && type.isHtml(body)) {
        decoder = QStringDecoder::decoderForHtml(body);
        // A page whose tag could be read as ASCII is not in UTF-16, whatever the tag says.
        if (decoder.isValid() && std::string_view(decoder.name()).starts_with("UTF-16"))
            decoder = {};
    }
    if (decoder.isValid())
        decoder = widened(std::move(decoder));
    return decoder.isValid() ? QString(decoder(body)) : QString::fromUtf8(body);
}

struct HttpFetcher
{
    Task<WebPage> fetch(QUrl url, Stop stop) const
    {
        const std::string address = url.toEncoded().toStdString();
        HttpResponsePtr response = co_await http.send(
            {.url = address,
             .headers = {{"Accept", "text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5"}},
             .publicOnly = std::ranges::count(config.privateHosts, siteOf(url)) == 0},
            stop);
        WebPage page{response->status(), response->redirect()};
        if (page.redirect)
            co_return page;
        const ContentType type(response->header("content-type").value_or(""));
        const auto notText = [&] {
            return Error("%1 is not text but %2. If you need it, download it with a command.", address,
                         type.name.isEmpty() ? "binary data" : type.name.left(100));
        };
        if (type.isBinary())
            throw notText();
        QByteArray body = QByteArray::fromStdString(co_await response->readUpTo(config.maxBytes + 1, stop));
        response.reset();
        page.truncated = size_t(body.size()) > config.maxBytes;
        body.truncate(qsizetype(config.maxBytes));
        page.text =
            co_await offThread([&] { return decode(body, type).replace("\r\n", "\n").toStdString(); });
        if (type.isHtml(body))
            page.text = co_await markdownOf(address, std::move(page.text), stop);
        else if (page.text.contains('\0'))
            throw notText();
        co_return page;
    }

    Task<std::string> markdownOf(std::string address, std::string html, Stop stop) const
    {
        try {
            co_return co_await runConverter(&subprocess, {"graft-page", address}, std::move(html), stop);
        } catch (const Error &error) {
            throw Error("%1 cannot be read: %2.", address, error.what());
        }
    }

    Config config;
    Http &http;
    Subprocess &subprocess;
};

void apply(Context ctx, Config config, Web &web, Http &http, Subprocess &subprocess)
{
    for (std::string &host : config.privateHosts) {
        const QUrl url("//" + qs(host));
        if (url.host().isEmpty() || !url.path().isEmpty() || !url.userInfo().isEmpty())
            throw Error(Tr::tr("privateHosts takes HOST or HOST:PORT, not \"%1\""), host);
        host = url.authority(QUrl::FullyEncoded).toStdString();
    }
    web.addFetchProvider(
        ctx, "http",
        std::bind_front(&HttpFetcher::fetch, &ctx.make<HttpFetcher>(std::move(config), http, subprocess)));
}

GRAFT_PLUGIN("web-fetch-http", apply)

} // namespace
} // namespace graft
