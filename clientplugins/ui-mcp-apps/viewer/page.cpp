#include "page.h"

#include <QWebChannel>
#include <QWebEngineProfile>
#include <QWebEngineScript>
#include <QWebEngineScriptCollection>
#include <QWebEngineSettings>

namespace graft::viewer {
namespace {

constexpr int beatMs = 1000;
constexpr int maxMissedBeats = 10;
/// Characters that an app may post between two beats, with each message counted as some more.
constexpr qsizetype allowance = 24 << 20;
constexpr qsizetype costOfMessage = 16 << 10;

} // namespace

Mailbox::Mailbox(Tell tell)
    : m_tell(std::move(tell))
{}

void Mailbox::post(const QString &text)
{
    m_spent += costOfMessage + text.size();
    m_tell(m_spent > allowance ? Output(Failure{Failure::Kind::Flooding}) : Message{text.toStdString()});
}

void Mailbox::lose()
{
    m_tell(Failure{Failure::Kind::Left});
}

void Mailbox::renewAllowance()
{
    m_spent = 0;
}

Page::Page(QWebEngineProfile &profile, Policy &policy, const Tell &tell)
    : QWebEnginePage(&profile)
    , m_policy(policy)
    , m_tell(tell)
    , m_mailbox(tell)
{
    profile.setUrlRequestInterceptor(&policy);
    settings()->setUnknownUrlSchemePolicy(QWebEngineSettings::DisallowUnknownUrlSchemes);
    // Controls fall back on it, and would have serifs.
    settings()->setFontFamily(QWebEngineSettings::StandardFont,
                              settings()->fontFamily(QWebEngineSettings::SansSerifFont));
    for (const auto attribute :
         {QWebEngineSettings::JavascriptCanOpenWindows, QWebEngineSettings::FocusOnNavigationEnabled,
          QWebEngineSettings::PdfViewerEnabled, QWebEngineSettings::ErrorPageEnabled})
        settings()->setAttribute(attribute, false);

#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
    connect(this, &Page::permissionRequested, this, [](const auto &permission) { permission.deny(); });
#else
    connect(this, &Page::featurePermissionRequested, this, [this](const QUrl &origin, Feature feature) {
        setFeaturePermission(origin, feature, PermissionDeniedByUser);
    });
#endif

    auto *channel = new QWebChannel(this);
    channel->registerObject("mailbox", &m_mailbox);
    setWebChannel(channel, QWebEngineScript::ApplicationWorld);
    addScript(policy.holderUrl(), {":/qtwebchannel/qwebchannel.js", ":/holder.js"});
    addScript(policy.relayUrl(), {":/relay.js"});
    addScript(policy.appUrl(), {":/polyfills.js", ":/colors.js", ":/guest.js"});

    connect(this, &Page::renderProcessTerminated, this, [this] { m_tell(Failure{Failure::Kind::Crashed}); });
    connect(this, &Page::loadFinished, this, [this](bool isLoaded) {
        if (isLoaded)
            showLook();
    });
    m_pulse.callOnTimeout(this, &Page::checkPulse);
    m_pulse.start(beatMs);
    load(policy.holderUrl());
}

void Page::addScript(const QUrl &page, std::initializer_list<Path> files)
{
    const bool isHolder = page == m_policy.holderUrl();
    std::string code;
    for (const Path &file : files)
        code += readTextFile(file, 1 << 20).value_or("");
    QWebEngineScript script;
    script.setSourceCode(qs(fill("if (location.href === '%1') (() => {\n%2\n})();", page.toString(), code)));
    script.setInjectionPoint(QWebEngineScript::DocumentCreation);
    script.setWorldId(isHolder ? QWebEngineScript::ApplicationWorld : QWebEngineScript::MainWorld);
    script.setRunsOnSubFrames(!isHolder);
    scripts().insert(script);
}

void Page::deliver(const std::string &message)
{
    Q_EMIT m_mailbox.delivered(qs(message));
}

void Page::setLook(const Look &look)
{
    const Look before = std::exchange(m_look, look);
    if (look.scale != before.scale || look.background != before.background || look.isDark != before.isDark)
        showLook();
}

void Page::showLook()
{
    setZoomFactor(m_look.scale);
    setBackgroundColor(QColor::fromRgb(m_look.background));
    runJavaScript(qs(fill("globalThis.showApp?.('%1', '%2', '%3')", m_policy.relayUrl().toString(),
                          m_look.isDark ? "dark" : "light", backgroundColor().name())),
                  QWebEngineScript::ApplicationWorld);
}

// The app shares its thread with the holder, so the holder is silent while the app spins.
void Page::checkPulse()
{
    m_mailbox.renewAllowance();
    if (++m_missedBeats > maxMissedBeats)
        m_tell(Failure{Failure::Kind::Stuck});
    runJavaScript("0", QWebEngineScript::ApplicationWorld, [this](const QVariant &) { m_missedBeats = 0; });
}

bool Page::acceptNavigationRequest(const QUrl &url, NavigationType, bool isMainFrame)
{
    return !isMainFrame || url == m_policy.holderUrl();
}

} // namespace graft::viewer
