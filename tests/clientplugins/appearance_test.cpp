#include "client/preferences.h"
#include "settingspage.h"
#include "widgets/theme.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>

using namespace graft;
using namespace graft::test;

/// The desktop's settings portal, as far as the colour scheme goes.
class Portal : public QObject
{
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

public:
    uint scheme = 1;

    // NOLINTBEGIN(readability-identifier-naming): the portal's names
public Q_SLOTS:
    QDBusVariant Read(const QString &group, const QString &key) const
    {
        const bool isScheme = group == "org.freedesktop.appearance" && key == "color-scheme";
        return QDBusVariant(QVariant::fromValue(QDBusVariant(isScheme ? scheme : 0)));
    }

Q_SIGNALS:
    void SettingChanged(const QString &group, const QString &key, const QDBusVariant &value);
    // NOLINTEND(readability-identifier-naming)
};

namespace {

bool becomes(std::string_view theme)
{
    return eventually([&] { return Theme::current() == Theme::builtIn(theme); });
}

std::map<const QWidget *, int> fontSizes()
{
    std::map<const QWidget *, int> sizes;
    for (const QWidget *widget : Desktop::window()->findChildren<QWidget *>()) {
        if (widget->isVisible())
            sizes[widget] = widget->font().pixelSize();
    }
    return sizes;
}

} // namespace

class AppearanceTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theFocusLayoutSwitchesLiveAndIsRemembered()
    {
        const Scratch user({say("Still here")});
        const auto toggle = [] { Desktop::press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier); };
        const auto hasSides = [] { return Desktop::find("Settings") || Desktop::find("Side panel"); };
        {
            const Desktop desktop(user);
            Desktop::send("Hello");
            QVERIFY(desktop.finishes("Still here"));
            Desktop::type("unsent");
            QVERIFY(hasSides() && !Desktop::find("Layout"));
            toggle();
            QVERIFY(eventually([] { return Desktop::window() && Desktop::find("Layout"); }));
            QVERIFY(!hasSides());
            QVERIFY(Desktop::shows("Still here"));
            QCOMPARE(Desktop::draft(), "unsent");
            QCOMPARE(desktop.tree.loader.problems().size(), 0U);
        }
        const Desktop desktop(user);
        QVERIFY(!hasSides());
        Desktop::pick("Layout", "Default");
        QVERIFY(eventually(
            [] { return Desktop::window() && Desktop::find("Settings") && Desktop::find("Side panel"); }));
    }

    void aLayoutOfTheUsersAppliesAndABadOneIsTakenBack()
    {
        const Scratch user;
        user.write(user.graftHome / "ui-presets/calm.yml",
                   "\xEF\xBB\xBF- { id: ui-usage, disabled: true }\r\n");
        user.write(user.graftHome / "ui-presets/blind.yml", "- { id: ui-layout, disabled: true }");
        user.write(user.graftHome / "ui-presets/typo.yml", "- insert: [{ id: extra, name: ui-nothing }]");
        user.write(user.graftHome / "ui-preset", "calm\r\n");
        const Desktop desktop(user);
        QVERIFY(!desktop.tree.loader.fiberOf("ui-usage"));
        for (const auto &[name, cause] :
             {std::pair("blind", "ui-layout is essential"), {"typo", "ui-nothing"}}) {
            QVERIFY(eventually([] { return Desktop::get<QAbstractButton>("Layout")->text() == "calm"; }));
            Desktop::pick("Layout", name);
            QVERIFY(eventually([&] {
                return Desktop::text().contains(QRegularExpression(QString("not changed.*") + cause));
            }));
            QCOMPARE(user.read(user.graftHome / "ui-preset"), "calm\n");
            QVERIFY(!desktop.tree.loader.fiberOf("ui-usage"));
        }
    }

    void theThemeOfTheFirstReleaseHoldsUntilAnotherIsChosen()
    {
        const Scratch user;
        user.write(user.graftHome / "appearance.json", R"({"theme": "dark"})");
        {
            const Desktop desktop(user);
            QVERIFY(Theme::current() == Theme::builtIn("dark"));
            desktop.press(Qt::Key_Equal, Qt::ControlModifier);
            QVERIFY(saves(user, "preferences.json", {"appearance", "theme"}, "dark"));
            openSettings(desktop, "appearance");
            select("Theme", "Light");
            QVERIFY(becomes("light"));
        }
        const Desktop desktop(user);
        QVERIFY(Theme::current() == Theme::builtIn("light"));
    }

    void preferencesMergeWithAnotherWindowsAndNeverOverwriteWhatDoesNotParse()
    {
        const Scratch user;
        const Desktop desktop(user);
        const Path file = user.write(user.graftHome / "preferences.json",
                                     R"({"appearance": {"theme": "dark"}, "theirs": 1})");
        desktop.press(Qt::Key_Equal, Qt::ControlModifier);
        QVERIFY(
            saves(user, "preferences.json", {},
                  parseJson(R"({"appearance": {"theme": "dark"}, "theirs": 1, "zoom": {"textSize": 14}})")));
        QVERIFY(becomes("dark"));
        user.write(file, R"({"appearance": {"theme": "purple"}})");
        QVERIFY(becomes("light"));

        user.write(file, "{oops");
        openSettings(desktop, "appearance");
        select("Theme", "Dark");
        QVERIFY(desktop.shows("will not be remembered"));
        QVERIFY(becomes("dark"));
        QCOMPARE(user.read(file), "{oops");
    }

    void zoomReachesEveryWidgetAndIsRemembered()
    {
        const Scratch user({bash("echo hi"), say("Some `text`.")});
        {
            const Desktop desktop(user);
            desktop.send("Go");
            QVERIFY(desktop.finishes("Some text."));
            const auto before = fontSizes();
            const auto laggards = [&](int pixels) {
                QStringList names;
                for (const auto &[widget, size] : fontSizes()) {
                    if (before.contains(widget) && size != before.at(widget) + pixels)
                        names << qs(fill("%1 %2 %3", widget->metaObject()->className(),
                                         widget->accessibleName(), size));
                }
                return names.join(", ");
            };
            desktop.press(Qt::Key_Equal, Qt::ControlModifier);
            desktop.press(Qt::Key_Equal, Qt::ControlModifier);
            desktop.press(Qt::Key_Plus, Qt::ControlModifier);
            QTRY_COMPARE(laggards(3), "");
            desktop.press(Qt::Key_0, Qt::ControlModifier);
            QTRY_COMPARE(laggards(0), "");
            for (int times = 0; times < 5; ++times)
                desktop.press(Qt::Key_Minus, Qt::ControlModifier);
            QTRY_COMPARE(laggards(-2), "");
        }
        const Desktop desktop(user);
        QCOMPARE(desktop.get("Message")->font().pixelSize(), 12);
    }

    void theLanguageChangesInTheMiddleOfATurnAndNothingIsLost()
    {
        Scratch user({{.text = {"Half"}, .hold = true}});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.shows("Half"));
        desktop.type("my draft");
        const QPointer<QWidget> window = desktop.window();
        const int64_t host = desktop.connection().hostProcessId();
        openSettings(desktop, "general");
        select("Language of the interface", "简体中文");
        QVERIFY(eventually([&] { return desktop.window() && desktop.text().contains("界面语言"); }));
        desktop.ready();
        // The host wrote this title.
        QVERIFY(desktop.shows("默认权限"));
        QCOMPARE(QLocale().name(), "zh_CN");
        QVERIFY(QCoreApplication::translate("QLineEdit", "Select All") != "Select All");

        select("界面语言", "English");
        QVERIFY(
            eventually([&] { return desktop.window() && desktop.text().contains("Default permission"); }));
        desktop.ready();
        desktop.click("Close settings");
        QCOMPARE(desktop.draft(), "my draft");
        QCOMPARE(desktop.connection().hostProcessId(), host);
        QCOMPARE(desktop.window(), window);
        user.model.release({" and half."});
        QVERIFY(desktop.finishes("Half and half."));
    }

    void aWindowStartsInTheChosenLanguageAndSoDoTheHostsErrors()
    {
        const Scratch user({refuse(401, "no")});
        user.write(user.graftHome / "preferences.json", R"({"language": {"language": "zh_CN"}})");
        const Desktop desktop(user);
        openSettings(desktop, "models");
        desktop.click("测试 DeepSeek");
        QVERIFY(desktop.shows("请检查 DEEPSEEK_API_KEY 中的密钥"));
    }

    void withoutItsRowTheLanguageIsTheSystems()
    {
        const Scratch user;
        user.write(user.graftHome / "preferences.json", R"({"language": {"language": "zh_CN"}})");
        user.write(user.profilePatch, "- {id: client-language, disabled: true}");
        const Desktop desktop(user);
        const auto comesToOffer = [&](const QString &button) {
            return eventually([&] { return desktop.window() && desktop.find(button); });
        };
        QVERIFY(comesToOffer("Settings"));
        user.write(user.profilePatch, "[]");
        QVERIFY(comesToOffer("设置"));
        user.write(user.profilePatch, "- {id: client-language, disabled: true}");
        QVERIFY(comesToOffer("Settings"));
    }

    void everySectionOfSettingsIsReachedWithItsWholeTitle()
    {
        const Scratch user;
        user.write(user.graftHome / "preferences.json", R"({"zoom": {"textSize": 24}})");
        const Desktop desktop(user);
        desktop.window()->resize(900, 600);
        openSettings(desktop, "general");
        auto *tabs = desktop.get<QTabBar>("Settings sections");
        QTRY_VERIFY(tabs->height() > tabs->tabRect(0).height());
        for (int tab = 1; tab < tabs->count(); ++tab) {
            QTest::keyClick(tabs, Qt::Key_Down);
            QCOMPARE(tabs->currentIndex(), tab);
            QVERIFY(tabs->rect().contains(tabs->tabRect(tab).center()));
            QVERIFY(tabs->tabRect(tab).width() > tabs->fontMetrics().horizontalAdvance(tabs->tabText(tab)));
        }
        QCOMPARE(desktop.window()->width(), 900);
    }

    // Last, since a process keeps the session bus that it first connects to.
    void theSystemsThemeIsFollowedThroughThePortal()
    {
        const Scratch user;
        const QString address = qs(fill("unix:path=%1/bus", user.root));
        const Path config =
            user.write("bus.conf", fill(R"(<busconfig><listen>%1</listen><policy context="default">
            <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>)",
                                        address));
        Program daemon;
        daemon.start("dbus-daemon", {"--nofork", "--print-address", qs("--config-file=" + config.string())});
        QVERIFY(eventually([&] { return daemon.canReadLine(); }));
        qputenv("DBUS_SESSION_BUS_ADDRESS", address.toUtf8());
        Portal portal;
        QDBusConnection bus = QDBusConnection::connectToBus(address, "portal");
        QVERIFY(bus.registerService("org.freedesktop.portal.Desktop"));
        QVERIFY(bus.registerObject("/org/freedesktop/portal/desktop", &portal,
                                   QDBusConnection::ExportAllContents));

        const Desktop desktop(user);
        QVERIFY(becomes("dark"));
        Q_EMIT portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(2U));
        QVERIFY(becomes("light"));
        Q_EMIT portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(1U));
        QVERIFY(becomes("dark"));
        desktop.tree.service<Preferences>().set({"appearance", "theme"}, "light");
        QVERIFY(becomes("light"));
    }
};

QTEST_MAIN(AppearanceTest)
#include "appearance_test.moc"
