#include "desktop.h"
#include "widgets/label.h"
#include "widgets/windowslots.h"

using namespace graft;
using namespace graft::test;

namespace {

void disable(const Scratch &user, const std::string &row)
{
    user.write(user.profilePatch, fill("- { id: %1, disabled: true }\n", row));
}

} // namespace

class ContributionsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void editingThePatchRemovesAndRestoresAContribution_data()
    {
        QTest::addColumn<QString>("row");
        QTest::addColumn<QString>("widget");
        QTest::newRow("single") << "ui-workspace" << "Sessions";
        QTest::newRow("list") << "ui-permission-presets" << "Permission: Workspace write";
        QTest::newRow("list of tabs") << "ui-files" << "Go to file";
        QTest::newRow("keyed") << "ui-tool-bash" << "Ran echo hi";
        QTest::newRow("a drawer") << "ui-composer" << "Model: scripted";
    }

    void editingThePatchRemovesAndRestoresAContribution()
    {
        QFETCH(QString, row);
        QFETCH(QString, widget);
        const Scratch user({bash("echo hi")});
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        desktop.tree.service<Slots>().choose<slot::Details>("files");
        QVERIFY(desktop.get(widget));
        disable(user, row.toStdString());
        QVERIFY(eventually([&] { return !desktop.find(widget); }));
        QVERIFY(desktop.shows("DONE"));
        user.write(user.profilePatch, "[]\n");
        QVERIFY(desktop.get(widget));
    }

    void disablingTheClaimantOfAChainShowsTheNextAndThenWhatTheyCovered()
    {
        const Scratch user;
        qunsetenv("DEEPSEEK_API_KEY");
        const Desktop desktop(user, {});
        desktop.click("Settings");
        QVERIFY(desktop.shows("Language of the interface"));
        disable(user, "ui-settings");
        QVERIFY(desktop.shows("Welcome to Graft"));
        disable(user, "ui-onboarding");
        QVERIFY(desktop.get("Message"));
    }

    void aBadPatchShowsInABannerUntilItIsMended()
    {
        const Warnings warnings;
        const Scratch user;
        const Desktop desktop(user);
        user.write(user.profilePatch, "- { id: [\n");
        QVERIFY(desktop.shows("cordis.patch.yml:"));
        user.write(user.profilePatch, "- insert: [{ id: stray, name: no-such-plugin }]\n");
        QVERIFY(desktop.shows("no-such-plugin"));
        user.write(user.profilePatch, "[]\n");
        QVERIFY(desktop.hides("no-such-plugin"));
    }

    void aContributionThatThrowsTakesNothingElseDownAndItsWidgetsDieBeforeItsState()
    {
        const Warnings warnings;
        const Scratch user({callTool("odd", Json::object())});
        const Desktop desktop(user);
        std::vector<std::string> deaths;
        const auto apply = [&](Context ctx, Slots &slots) {
            QObject::connect(&ctx.make<QObject>(), &QObject::destroyed,
                             [&] { deaths.emplace_back("state"); });
            slots.fill<slot::InputLeft>(ctx, "sound", [&] {
                auto *label = new Label("still here");
                QObject::connect(label, &QObject::destroyed, [&] { deaths.emplace_back("widget"); });
                return label;
            });
            slots.fill<slot::InputLeft>(ctx, "broken", []() -> QWidget * { throw Error("no widget"); });
            slots.fill<slot::Page>(ctx, "broken", {[]() -> bool { throw Error("no claim"); }});
            slots.fill<slot::Actions>(ctx, "broken", {"Break", Qt::Key_F9, [] { throw Error("no action"); }});
            slots.fill<slot::ToolViews>(ctx, "odd", {[]() -> slot::ToolCard * { throw Error("no card"); }});
        };
        const FiberPtr fiber = desktop.tree.root.mount(makePlugin("clumsy", apply));
        QVERIFY(desktop.shows("still here"));
        QVERIFY(desktop.shows("no widget"));
        desktop.press(Qt::Key_F9);
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(desktop.get("odd {}"));
        for (const char *failure : {"no claim", "no action", "no card"})
            QVERIFY2(warnings.count(failure) > 0, failure);
        fiber->dispose();
        wait(desktop.tree.kernel.settled());
        QCOMPARE(deaths, (std::vector<std::string>{"widget", "state"}));
    }
};

QTEST_MAIN(ContributionsTest)
#include "contributions_test.moc"
