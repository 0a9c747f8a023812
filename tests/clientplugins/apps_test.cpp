#include "api/archive.h"
#include "client/preferences.h"
#include "shownapp.h"
#include "widgets/theme.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QFileDialog>
#include <QScrollBar>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

const std::string sendMessage = "ask('ui/message', {role: 'user', content: [{type: 'text', text: '%1'}]})";

QColor colorOfApp()
{
    return appSurface()->grab().toImage().pixelColor(300, 30);
}

void turnWheel(QWidget *widget)
{
    QTest::mouseMove(Desktop::window()->windowHandle(), widget->mapTo(Desktop::window(), QPoint(50, 50)));
    QTest::qWait(100);
    QWheelEvent event({50, 50}, widget->mapToGlobal(QPoint(50, 50)), {}, {0, -120}, {}, {}, Qt::NoScrollPhase,
                      false);
    QSpontaneKeyEvent::setSpontaneous(&event);
    qApp->notify(widget, &event);
}

} // namespace

class AppsTest : public QObject
{
    Q_OBJECT

public Q_SLOTS:
    void openUrl(const QUrl &url) { m_opened << url; }

private Q_SLOTS:
    void init()
    {
        if (!exists(privateFile("graft-app-viewer")))
            QSKIP("Built without Qt WebEngine");
    }

    void anAppGetsItsInputAndResultAndIsDrawnWithoutWebEngineInTheWindow()
    {
        AppUser user;
        const Desktop desktop(user);
        const WId before = Desktop::window()->winId();
        QCOMPARE(viewerCount(), 0);
        user.show(desktop, "one", 150);
        QCOMPARE(dumpJson(user.run("return heard.map(one => one.method).filter(one => /tool/.test(one))")),
                 R"(["ui/notifications/tool-input","ui/notifications/tool-result"])");
        const Json result = user.run("return last('ui/notifications/tool-result')");
        QVERIFY(result["structuredContent"]["figure"] == 7 && result["_meta"]["aside"] == 8);
        QVERIFY(user.run("return greeting.hostContext.toolInfo.tool.name") == "show");
        QVERIFY(eventually([] { return colorOfApp() == QColor(1, 2, 3) && appSurface()->height() == 150; }));
        QCOMPARE(Desktop::window()->winId(), before);
        QVERIFY(!aboutProcess("self", "maps").contains("WebEngine"));
        VERIFY_CONTAINS(user.heard(), "text/html;profile=mcp-app");
        QVERIFY(!user.model.requests[0].text().contains("mcp__mine__take"));

        user.run("tell('ui/notifications/size-changed', {height: 1e9})");
        QVERIFY(eventually([] { return appSurface()->height() == 720; }));
    }

    void aTerminalRunKeepsTheTextAndOffersNoApps()
    {
        AppUser user;
        user.model.add({{.calls = {AppUser::showing("one")}}});
        QCOMPARE(user.Scratch::run().code, 0);
        VERIFY_CONTAINS(user.results().at(0), "The plain result.");
        QVERIFY(!user.heard().contains("mcp-app"));
    }

    void theTextStaysInReachAndTheAppIsTornDownForIt()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        user.run("beforeTeardown = () => ask('ui/set-view-state', {state: {saved: 'last thing'}})");
        Desktop::click("Show text");
        QVERIFY(Desktop::get("Output"));
        QVERIFY(eventually([] { return viewerCount() == 0; }));
        Desktop::click("Show app");
        QVERIFY(user.run("return greeting.hostContext.viewState.saved") == "last thing");

        user.order("tell('ui/notifications/request-teardown')");
        QVERIFY(Desktop::get("Show app"));
        QVERIFY(eventually([] { return viewerCount() == 0; }));
    }

    void withoutTheViewerTheOrdinaryCardStands()
    {
        AppUser user;
        user.patch("- {id: ui-mcp-apps, config: {viewer: " + (user.root / "absent").string() + "}}");
        user.model.add({{.calls = {AppUser::showing("one")}}});
        const Desktop desktop(user);
        Desktop::send("Show it");
        QVERIFY(desktop.finishes("DONE") && Desktop::shows("The plain result."));
        QVERIFY(!Desktop::find("App mine/show"));
    }

    void aViewerWithoutItsLibrariesSaysSoOverTheText()
    {
        AppUser user;
        const Path viewer =
            user.write(user.root / "viewer", "#!/bin/sh\necho error while loading shared libraries >&2");
        permissions(viewer, std::filesystem::perms::owner_all);
        user.patch("- {id: ui-mcp-apps, config: {viewer: " + viewer.string() + "}}");
        user.model.add({{.calls = {AppUser::showing("one")}}});
        const Desktop desktop(user);
        Desktop::send("Show it");
        QVERIFY(Desktop::shows("Qt WebEngine is not installed.") && Desktop::get("Output"));
    }

    void aLongListOpensWhereItsControlIsAndWaitsForAChoice()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        Desktop::window()->resize(1900, 900);
        Desktop::click("Full screen");
        user.run(
            "window.list = add('select', {style: 'position: fixed; left: 900px; bottom: 0; width: 90px'});"
            "for (let n = 0; n < 15; ++n) list.add(new Option(n))");
        QVERIFY(user.holds("innerWidth > 1000"));
        const QPoint control(940, appSurface()->height() - 8);
        QTest::mousePress(appSurface(), Qt::LeftButton, {}, control);
        QVERIFY(eventually([&] {
            return appSurface()->grab().toImage().pixelColor(control - QPoint(0, 100)) != QColor(1, 2, 3);
        }));
        QTest::mouseRelease(appSurface(), Qt::LeftButton, {}, control);
        QVERIFY(user.run("await sleep(200); return list.value") == "0");
        clickApp(control - QPoint(0, 100));
        QVERIFY(user.holds("list.value > 0"));
    }

    void theMouseKeysAndClipboardReachTheApp()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        user.run("window.field = add('input')");
        QApplication::clipboard()->setText("pasted");
        clickApp();
        QVERIFY(user.holds("document.activeElement === field"));
        Desktop::type("typed ");
        Desktop::press(Qt::Key_V, Qt::ControlModifier);
        QInputMethodEvent composing("zi", {});
        QApplication::sendEvent(appSurface(), &composing);
        QVERIFY(user.holds("field.value === 'typed pastedzi'"));
        QVERIFY(eventually(
            [] { return appSurface()->inputMethodQuery(Qt::ImCursorRectangle).toRectF().x() > 50; }));
        QInputMethodEvent composed;
        composed.setCommitString("字");
        QApplication::sendEvent(appSurface(), &composed);
        QVERIFY(user.holds("field.value === 'typed pasted字'"));
        Desktop::press(Qt::Key_A, Qt::ControlModifier);
        Desktop::press(Qt::Key_C, Qt::ControlModifier);
        QVERIFY(eventually([] { return QApplication::clipboard()->text() == "typed pasted字"; }));
        Desktop::press(Qt::Key_Tab);
        QVERIFY(eventually([] { return !appSurface()->hasFocus(); }));
    }

    void theWheelScrollsTheTranscriptUnlessTheAppHasRoomToScroll()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop, "one", 700);
        Desktop::window()->resize(900, 600);
        QScrollBar *bar = Desktop::get<TranscriptView>("Conversation")->verticalScrollBar();
        QVERIFY(eventually([&] { return bar->maximum() > 200; }));
        bar->setValue(0);
        QVERIFY(eventually([] { return appSurface()->visibleRegion().contains(QPoint(50, 50)); }));
        turnWheel(appSurface());
        QVERIFY(eventually([&] { return bar->value() > 0; }));

        user.run("add('div', {style: 'height: 5000px'})");
        QVERIFY(eventually([&] {
            bar->setValue(0);
            user.run("return 1");
            QTest::mouseMove(Desktop::window()->windowHandle(),
                             appSurface()->mapTo(Desktop::window(), QPoint(9, 9)));
            turnWheel(appSurface());
            return user.run("await sleep(200); return scrollY > 0") == true;
        }));
        QCOMPARE(bar->value(), 0);
    }

    void theThemeFollowsLiveAlsoThroughNewerCss()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        user.run(
            R"(add('style', {textContent: `:root { color-scheme: light dark; --ink: light-dark(#f00, #00f) }
            body { background: color-mix(in srgb, var(--ink) 60%, #000) !important; color: #111 }
            @media (prefers-color-scheme: dark) { body { color: #eee } }`}))");
        QVERIFY(eventually([] { return colorOfApp() == QColor(153, 0, 0); }));
        desktop.tree.service<Preferences>().set({"appearance", "theme"}, "dark");
        QVERIFY(eventually([] { return colorOfApp() == QColor(0, 0, 153); }));
        QVERIFY(user.holds("matchMedia('(prefers-color-scheme: dark)').matches"
                           "&& getComputedStyle(document.body).color === 'rgb(238, 238, 238)'"));
        const Json change = user.run("return heard.findLast(one => one.params.theme).params");
        QVERIFY(change["theme"] == "dark");
        QVERIFY(change["styles"]["variables"]["--color-text-primary"]
                == themeColor(Ink::Text).name().toStdString());
        QVERIFY(user.holds(
            "URL.canParse('a:b') && !AbortSignal.timeout(9999).aborted && [2, 1].toSorted()[0] === 1"));
    }

    void anAppWithNoDarkLookStaysReadableWhenTheThemeTurnsDark()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        QVERIFY(eventually([] { return colorOfApp() == QColor(1, 2, 3); }));
        user.run("document.body.style.background = ''");
        QVERIFY(eventually([] { return colorOfApp() == themeColor(Ink::Background); }));
        desktop.tree.service<Preferences>().set({"appearance", "theme"}, "dark");
        QVERIFY(user.holds("matchMedia('(prefers-color-scheme: dark)').matches"));
        // Once this shows, the picture is from after the change.
        user.run("add('div', {style: 'width: 20px; height: 20px; background: #f00'})");
        QVERIFY(eventually([] { return appSurface()->grab().toImage().pixelColor(9, 9) == Qt::red; }));
        QCOMPARE(colorOfApp(), Qt::white);
    }

    void fullScreenNeedsAGestureKeepsThePageAndEndsWithEsc()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        const std::string enlarge =
            "return (await ask('ui/request-display-mode', {mode: 'fullscreen'})).mode";
        QVERIFY(user.run("window.mark = 1;" + enlarge) == "inline");
        clickApp();
        QVERIFY(user.run(enlarge) == "fullscreen");
        QVERIFY(user.holds("innerHeight > 500 && innerWidth > 740 && window.mark"));
        QVERIFY(Desktop::get("Back to the chat") && Desktop::get("Message"));
        QVERIFY(eventually([] { return appSurface()->hasFocus(); }));
        Desktop::press(Qt::Key_Escape);
        QVERIFY(user.holds("innerHeight === 200 && window.mark"));
        QVERIFY(appSurface()->hasFocus());
        QVERIFY(user.run("return heard.findLast(one => one.params.displayMode).params.displayMode")
                == "inline");
        clickApp();
        Desktop::get("Message")->setFocus();
        QVERIFY(user.run(enlarge) == "fullscreen" && user.holds("innerHeight > 500"));
        QVERIFY(Desktop::get("Message")->hasFocus());
        desktop.session().openNew(user.work);
        QVERIFY(eventually([] { return viewerCount() == 0 && !Desktop::find("Back to the chat"); }));
    }

    void aMessageNeedsAGestureAndTheUsersConsent()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        QVERIFY(user.run("return " + fill(sendMessage, "Unasked"))["isError"] == true);
        clickApp();
        QVERIFY(user.run("return " + fill(sendMessage, " /compact")).contains("error"));
        clickApp();
        user.order("return " + fill(sendMessage, "Refused"));
        Desktop::click("Cancel");
        QVERIFY(user.answer()["isError"] == true);
        QVERIFY(user.run("return " + fill(sendMessage, "Again"))["isError"] == true);
        QCOMPARE(user.model.requests.size(), 2);

        clickApp();
        user.order("return " + fill(sendMessage, "Agreed"));
        Desktop::click("Send message");
        QVERIFY(user.answer()["isError"] == false && desktop.finishes("DONE"));
        QVERIFY(user.model.requests.at(2).history().back()["content"] == "Agreed");
    }

    void onlyWebLinksOpenAndOnlyOnConsent()
    {
        AppUser user;
        const Desktop desktop(user);
        for (const char *scheme : {"http", "file"})
            QDesktopServices::setUrlHandler(scheme, this, "openUrl");
        const auto unset = qScopeGuard([] {
            for (const char *scheme : {"http", "file"})
                QDesktopServices::unsetUrlHandler(scheme);
        });
        user.show(desktop);
        const std::string open = "return ask('ui/open-link', {url: '%1'})";
        QVERIFY(user.run(fill(open, user.model.url()))["isError"] == true);
        clickApp();
        QVERIFY(user.run(fill(open, "file://localhost" + user.work.string())).contains("error"));
        clickApp();
        user.order(fill(open, user.model.url()));
        Desktop::click("Open link");
        QVERIFY(user.answer()["isError"] == false);
        QCOMPARE(m_opened, {QUrl(qs(user.model.url()))});
    }

    void aDownloadIsSavedWhereTheUserSays()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        const std::string download = "return ask('ui/download-file', {contents: ["
                                     "{type: 'resource', resource: {uri: 'file:///../.a.bin', blob: 'AAE='}},"
                                     "{type: 'resource_link', uri: 'notes:///b.txt'}]})";
        QVERIFY(user.run(download)["isError"] == true);
        clickApp();
        user.order(download);
        for (const std::string name : {"a.bin", "b.txt"}) {
            QFileDialog *dialog = nullptr;
            QVERIFY(eventually([&] {
                dialog = Desktop::window()->findChild<QFileDialog *>();
                return dialog && dialog->isVisible();
            }));
            QCOMPARE(dialog->selectedFiles(), {qs((user.home / name).native())});
            static_cast<QDialog *>(dialog)->accept();
        }
        QVERIFY(user.answer()["isError"] == false);
        QCOMPARE(user.read(user.home / "a.bin"), std::string("\0\1", 2));
        QCOMPARE(user.read(user.home / "b.txt"), "A note.");
    }

    void theLastContextReachesTheNextTurnOnceAsTheApps()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        const std::string update =
            "return ask('ui/update-model-context', {content: [{type: 'text', text: %1}]})";
        user.run(fill(update, "'Replaced'"));
        user.run(fill(update, "'Row 4 is chosen'"));
        QVERIFY(user.run(fill(update, "'x'.repeat(20000)")).contains("error"));
        QCOMPARE(user.model.requests.size(), 2);
        for (const char *reply : {"First", "Second"}) {
            user.model.add({say(reply)});
            Desktop::send("Go on");
            QVERIFY(desktop.finishes(reply));
            const QString request = qs(user.model.requests.back().text());
            QCOMPARE(request.count("Row 4 is chosen"), 1);
            QVERIFY(request.contains("not the user's words") && !request.contains("Replaced"));
        }
    }

    void aReopenedAppWaitsForItsServerAndHasItsState()
    {
        AppUser user;
        std::string id;
        {
            const Desktop desktop(user);
            user.show(desktop);
            id = desktop.session().id();
            user.run("return ask('ui/set-view-state', {state: {kept: 'aside'.repeat(2)}})");
            QVERIFY(user.run("return ask('ui/set-view-state', {state: {x: 'x'.repeat(70000)}})")
                        .contains("error"));
            Desktop::send("Go on");
            QVERIFY(desktop.finishes("DONE"));
            QVERIFY(!user.model.requests.back().text().contains("asideaside")
                    && !user.heard().contains("asideaside"));
        }
        const Path hold = user.write(user.root / "mine/hold", "");
        const Desktop desktop(user);
        desktop.session().open(id, user.work);
        QVERIFY(appSurface() && Desktop::shows("Loading…"));
        QTest::qWait(500);
        QCOMPARE(viewerCount(), 0);
        remove(hold);
        QVERIFY(user.run("return greeting.hostContext.viewState.kept") == "asideaside");
        QVERIFY(user.run("return last('ui/notifications/tool-result').structuredContent.figure") == 7);

        desktop.session().openNew(user.work);
        QVERIFY(eventually([] { return viewerCount() == 0; }));
        QVERIFY(exists(user.graftHome / "app-state" / id));
        wait(desktop.connection().call<api::RemoveSession>({id}, {}));
        QVERIFY(eventually([&] { return !exists(user.graftHome / "app-state" / id); }));
    }

    void onlyVisibleAppsRunAndTheirCardsKeepTheirHeight()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop, "one", 700);
        const QPointer first = appSurface();
        QVERIFY(eventually([&] { return first->height() == 700; }));
        user.show(desktop, "two", 700);
        QVERIFY(eventually([&] { return first->visibleRegion().isEmpty() && viewerCount() == 1; }));
        QCOMPARE(first->height(), 700);
        Desktop::get<TranscriptView>("Conversation")->verticalScrollBar()->setValue(0);
        QVERIFY(user.run("return 2") == 2);
        QVERIFY(eventually([] { return viewerCount() == 1; }));
    }

    void aFailingAppOffersAReloadAndHarmsNothing_data()
    {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("problem");
        QTest::newRow("killed") << "" << "It crashed.";
        QTest::newRow("spinning") << "for (;;);" << "It stopped responding.";
        QTest::newRow("flooding") << "setInterval(() => { for (let n = 0; n < 500; ++n) tell('noise') })"
                                  << "It sent too many messages.";
    }
    void aFailingAppOffersAReloadAndHarmsNothing()
    {
        QFETCH(QString, code);
        QFETCH(QString, problem);
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        const QString renderer = rendererOf(viewers().value(0));
        user.show(desktop, "two");
        user.run("window.mark = 1", "two");
        if (code.isEmpty())
            ::kill(renderer.toInt(), SIGKILL);
        else
            user.order(code.toStdString());
        QVERIFY(Desktop::shows(problem) && Desktop::get("Output"));
        QVERIFY(user.run("return window.mark", "two") == 1);
        QVERIFY(eventually([&] { return aboutProcess(renderer, "cmdline").isEmpty(); }));
        Desktop::click("Reload");
        QVERIFY(user.run("return 3") == 3);
    }

    void eitherHalfCanUnloadUnderARunningApp()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        Desktop::click("Full screen");
        user.patch("- {id: ui-mcp-apps, disabled: true}\n- {id: mcp-apps, disabled: true}");
        desktop.tree.reload();
        QVERIFY(eventually([] { return viewerCount() == 0 && !Desktop::find("App mine/show"); }));
        QVERIFY(Desktop::shows("The plain result."));
    }

private:
    QList<QUrl> m_opened;
};

QTEST_MAIN(AppsTest)
#include "apps_test.moc"
