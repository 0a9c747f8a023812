#include "consent.h"

#include "client/currentsession.h"
#include "kernel/savefile.h"
#include "mcp/protocol.h"
#include "widgets/dialog.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

#include <QDesktopServices>
#include <QDir>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QScopeGuard>
#include <QStandardPaths>

namespace graft {
namespace {

constexpr size_t maxAddressBytes = 2000;
constexpr size_t maxMessageBytes = 16 << 10;
constexpr int readingMs = 500;

/// Shows all of `subject`, which is the app's text.
Task<bool> agrees(Context ctx, DialogWords words, QString subject, Stop stop)
{
    const Promise<bool> answer;
    const QPointer dialog = new Dialog(ctx, words.title, words.text);
    auto *text = new QPlainTextEdit(printable(std::move(subject)));
    text->setReadOnly(true);
    text->setTabChangesFocus(true);
    text->setAccessibleName(words.title);
    text->setFixedHeight(6 * text->fontMetrics().lineSpacing());
    dialog->content()->addWidget(text);
    Button *accept = dialog->addAnswer(words.accept, Button::Primary, [answer] { answer.resolve(true); });
    // The app chooses the moment, which could be that of the user's next click.
    accept->setEnabled(false);
    QTimer::singleShot(readingMs, accept, [accept] { accept->setEnabled(true); });
    QObject::connect(dialog, &QObject::destroyed, [answer] { answer.resolve(false); });
    const auto withdraw = qScopeGuard([&] {
        if (dialog && dialog->isVisible())
            dialog->dismiss();
    });
    co_return co_await answer.wait(stop);
}

} // namespace

Task<bool> offerLink(Context ctx, QString app, std::string address, Stop stop)
{
    const QUrl url(qs(address), QUrl::TolerantMode);
    if (address.size() > maxAddressBytes || !url.isValid() || url.host().isEmpty()
        || !url.userInfo().isEmpty() || (url.scheme() != "http" && url.scheme() != "https"))
        throw Error("Only an http or https address without a user name can be opened.");
    const DialogWords words{Tr::tr("Open this link?"),
                            Tr::tr("The app %1 wants to open a page of %2 in your browser.")
                                .arg(app, url.host(QUrl::FullyEncoded)),
                            Tr::tr("Open link")};
    co_return co_await agrees(ctx, words, url.toString(QUrl::FullyEncoded), stop)
        && QDesktopServices::openUrl(url);
}

Task<bool> offerMessage(Context ctx, QString app, Json content, Stop stop)
{
    std::vector<std::string> parts;
    for (const Json &block : content.is_array() ? content : Json::array({content})) {
        if (mcp::textAt(block, {"type"}) != "text")
            throw Error("A message can hold only text.");
        parts.push_back(mcp::textAt(block, {"text"}));
    }
    const std::string text(trimmed(join(parts, "\n")));
    if (text.empty() || text.size() > maxMessageBytes)
        throw Error("A message must have from 1 to %1 bytes.", maxMessageBytes);
    if (text.starts_with('/'))
        throw Error("An app cannot give commands.");
    auto &current = ctx.get<CurrentSession>();
    const std::string sessionId = current.id();
    const DialogWords words{Tr::tr("Send this message?"),
                            Tr::tr("The app %1 wrote it. The model will take it as yours.").arg(app),
                            Tr::tr("Send message")};
    if (!co_await agrees(ctx, words, qs(text), stop) || current.id() != sessionId)
        co_return false;
    current.send(api::userMessage(text));
    co_return true;
}

Task<bool> offerFile(Json resource, Stop stop)
{
    const QByteArray bytes =
        resource.contains("blob")
            ? QByteArray::fromBase64(QByteArray::fromStdString(mcp::textAt(resource, {"blob"})))
            : QByteArray::fromStdString(mcp::textAt(resource, {"text"}));
    QString name = printable(QUrl(qs(mcp::textAt(resource, {"uri"}))).fileName().right(100)).simplified();
    while (name.startsWith('.'))
        name.remove(0, 1);

    const QDir downloads(QStandardPaths::writableLocation(QStandardPaths::DownloadLocation));
    const QPointer dialog = new QFileDialog(&mainWindow(), Tr::tr("Save the app's file"),
                                            downloads.exists() ? downloads.path() : QDir::homePath());
    const auto withdraw = qScopeGuard([&] { delete dialog; });
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(name);
    const Promise<QString> chosen;
    QObject::connect(dialog, &QFileDialog::fileSelected,
                     [chosen](const QString &path) { chosen.resolve(path); });
    QObject::connect(dialog, &QDialog::rejected, [chosen] { chosen.resolve({}); });
    dialog->open();
    const QString path = co_await chosen.wait(stop);
    if (path.isEmpty())
        co_return false;
    co_await offThread([&] { saveFile(path.toStdString(), {bytes.data(), size_t(bytes.size())}); });
    co_return true;
}

} // namespace graft
