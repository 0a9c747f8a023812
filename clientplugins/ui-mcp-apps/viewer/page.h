#pragma once

#include "../viewerlink.h"
#include "kernel/files.h"
#include "policy.h"

#include <QTimer>
#include <QWebEnginePage>

namespace graft::viewer {

using Tell = std::function<void(const Output &)>;

/// All that holder.js can reach of this program.
class Mailbox : public QObject
{
    Q_OBJECT

public:
    explicit Mailbox(Tell tell);

    Q_INVOKABLE void post(const QString &text);
    /// The app's frame has gone to another document.
    Q_INVOKABLE void lose();
    void renewAllowance();

Q_SIGNALS:
    void delivered(const QString &text);

private:
    Tell m_tell;
    qsizetype m_spent = 0;
};

/// The page that holds the app's frame. It reports an app that crashes, spins or floods.
class Page : public QWebEnginePage
{
public:
    /// The profile and the policy must outlive it.
    Page(QWebEngineProfile &profile, Policy &policy, const Tell &tell);

    void deliver(const std::string &message);
    void setLook(const Look &look);

protected:
    bool acceptNavigationRequest(const QUrl &url, NavigationType type, bool isMainFrame) override;
    QStringList chooseFiles(FileSelectionMode, const QStringList &, const QStringList &) override
    {
        return {};
    }
    void javaScriptConsoleMessage(JavaScriptConsoleMessageLevel, const QString &, int,
                                  const QString &) override
    {}

private:
    void addScript(const QUrl &page, std::initializer_list<Path> files);
    void showLook();
    void checkPulse();

    const Policy &m_policy;
    Tell m_tell;
    Mailbox m_mailbox;
    Look m_look;
    QTimer m_pulse;
    int m_missedBeats = 0;
};

} // namespace graft::viewer
