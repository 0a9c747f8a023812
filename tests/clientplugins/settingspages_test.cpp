#include "client/preferences.h"
#include "settingspage.h"
#include "widgets/schemaform.h"

using namespace graft;
using namespace graft::test;

namespace {

const char *const everyKind =
    R"({"propertyOrder": ["name", "size", "loud"], "required": ["size"], "properties": {
    "name": {"type": "string", "title": "<b>Name</b>", "default": "Ann"},
    "size": {"type": "integer", "title": "Size", "minimum": 1, "maximum": 9},
    "loud": {"type": "boolean", "title": "Loud"},
    "mood": {"title": "Mood", "enum": ["a", "b"], "enumNames": ["Calm", "Wild"]},
    "notes": {"type": "string", "title": "Notes", "format": "textarea"},
    "tags": {"type": "array", "title": "Tags", "items": {"type": "string"}},
    "ports": {"type": "object", "title": "Ports", "additionalProperties": {"type": "number"}},
    "proxy": {"title": "Proxy", "properties": {"host": {"type": "string", "title": "Host"}}},
    "extra": {"title": "Extra"}}})";

void fillArea(const QString &name, const QString &text)
{
    Desktop::get(name)->setFocus();
    Desktop::press(Qt::Key_A, Qt::ControlModifier);
    Desktop::type(text);
    Desktop::press(Qt::Key_Tab);
}

} // namespace

class SettingsPagesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aSchemaAloneGivesAFormForEveryKindOfValue()
    {
        const Scratch user;
        const Desktop desktop(user);
        desktop.tree.service<Preferences>().declare(desktop.tree.root,
                                                    {"demo", parseJson(everyKind), "no-such-page"});
        desktop.press(Qt::Key_Comma, Qt::ControlModifier);
        enter("<b>Name</b>", "Bo");
        QVERIFY(desktop.get("<b>Name</b>")->mapToGlobal(QPoint()).y()
                < desktop.get("Loud")->mapToGlobal(QPoint()).y());
        enter("Size", "12");
        QVERIFY(desktop.shows("It must be from 1 to 9."));
        enter("Size", "4");
        QVERIFY(desktop.hides("It must be from 1 to 9."));
        desktop.click("Loud");
        select("Mood", "Wild");
        desktop.ready();
        fillArea("Notes", "one");
        desktop.click("Add to Tags");
        desktop.send("x");
        desktop.click("Add to Tags");
        desktop.send("y");
        desktop.click("Remove Tags, entry 1");
        desktop.click("Add to Ports");
        desktop.type("web");
        desktop.press(Qt::Key_Tab);
        desktop.send("8.5");
        enter("Host", "h");
        fillArea("Extra", "[1,");
        QVERIFY(desktop.shows("This is not valid JSON"));
        fillArea("Extra", "[1]");
        QVERIFY(saves(
            user, "preferences.json", {"demo"},
            parseJson(R"({"name": "Bo", "size": 4, "loud": true, "mood": "b", "notes": "one", "tags": ["y"],
                                    "ports": {"web": 8.5}, "proxy": {"host": "h"}, "extra": [1]})")));
        desktop.click("Reset <b>Name</b>");
        QCOMPARE(desktop.get<QLineEdit>("<b>Name</b>")->text(), "Ann");
        QVERIFY(saves(user, "preferences.json", {"demo", "name"}, Json()));
    }

    void aFormIsSubmittedOnlyWhenItFits()
    {
        SchemaForm form(parseJson(everyKind));
        QVERIFY(!form.submit());
        form.setValues({{"size", 2}});
        const Json values = form.submit().value_or(Json());
        QCOMPARE(values["size"], 2);
        QCOMPARE(values["name"], "Ann");
    }

    void generalShowsTheHostsSectionsAndFollowsTheFile()
    {
        const Scratch user;
        const Desktop desktop(user);
        openSettings(desktop, "general");
        enter("Most steps", "40");
        QVERIFY(saves(user, "settings.json", {"turnLimit", "maxSteps"}, 40));
        select("Default permission", "Read only");
        QVERIFY(saves(user, "settings.json", {"permission", "preset"}, "read-only"));
        desktop.ready();

        // Closing the page finishes an edit.
        desktop.get<QLineEdit>("Highest cost")->setFocus();
        desktop.get<QLineEdit>("Highest cost")->selectAll();
        desktop.type("7");
        desktop.press(Qt::Key_Escape);
        QVERIFY(saves(user, "settings.json", {"turnLimit", "maxCost"}, 7));
        QVERIFY(desktop.get("Permission: Read only"));

        openSettings(desktop, "");
        const Path file =
            user.write(user.graftHome / "settings.json", R"({"turnLimit": {"maxSteps": 9, "maxCost": -1}})");
        QVERIFY(desktop.shows("A saved setting of turnLimit is ignored. maxCost: It must be from"));
        QCOMPARE(desktop.get<QLineEdit>("Most steps")->text(), "9");
        user.write(file, "{\n oops");
        QVERIFY(desktop.shows("line 2"));
        enter("Most steps", "10");
        QVERIFY(eventually([&] { return desktop.text().count("line 2") == 2; }));
        QCOMPARE(user.read(file), "{\n oops");
    }

    void theDefaultPermissionReachesOnlyLaterSessionsOfTheWindow()
    {
        const Reply escape = callTool("write", {{"file_path", "../outside.txt"}, {"content", "a"}});
        const Scratch user({say("One"), escape, say("Two"), escape, say("Three"), escape, say("Four")});
        const Desktop desktop(user);
        desktop.send("Earlier");
        QVERIFY(desktop.finishes("One"));
        openSettings(desktop, "general");
        select("Default permission", "Full access");
        QVERIFY(saves(user, "settings.json", {"permission", "preset"}, "danger-full-access"));
        desktop.ready();
        desktop.click("Close settings");

        QVERIFY(desktop.get("Permission: Workspace write"));
        desktop.send("Again");
        desktop.click("Deny");
        QVERIFY(desktop.finishes("Two"));
        VERIFY_CONTAINS(user.run().out, "Three");
        QVERIFY(!user.exists("../outside.txt"));

        desktop.press(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(desktop.get("Permission: Full access"));
        desktop.send("Later");
        QVERIFY(desktop.finishes("Four"));
        QVERIFY(user.exists("../outside.txt"));
        QVERIFY(desktop.get("Permission: Full access"));
    }

    void aPromptTypedBeforeTheHostAnswersHasTheDefaultPermission_data()
    {
        QTest::addColumn<QString>("patch");
        QTest::addColumn<bool>("isLogged");
        QTest::newRow("the setting") << "[]" << true;
        QTest::newRow("a patch wins") << "- {id: sandbox-policy, config: {mode: workspace-write}}" << false;
    }

    void aPromptTypedBeforeTheHostAnswersHasTheDefaultPermission()
    {
        QFETCH(QString, patch);
        QFETCH(bool, isLogged);
        const Scratch user({say("One")});
        user.write(user.graftHome / "settings.json", R"({"permission": {"preset": "read-only"}})");
        user.write(user.profilePatch, patch.toStdString());
        const Desktop desktop(user);
        desktop.send("Go");
        QVERIFY(desktop.finishes("One"));
        QCOMPARE(desktop.session().conversation().latest("permission/preset"),
                 isLogged ? Json({{"preset", "read-only"}}) : Json());
    }

    void aClientSeesTheRowOfASectionButNoSecretAndWritesOnlyWhatIsDeclared()
    {
        const Scratch user;
        user.write(user.graftHome / "settings.json", R"({"brave": {"key": "s3cret"}})");
        const Desktop desktop(user);
        std::optional<api::SettingsState> state;
        desktop.connection().watch<api::WatchSettings>(
            desktop.tree.root, [&](api::SettingsState now) { state = std::move(now); });
        QVERIFY(eventually([&] {
            return state
                   && std::ranges::count(state->sections, "web-search-brave", &api::SettingsSection::row)
                          == 1;
        }));
        QVERIFY(!dumpJson(toJson(*state)).contains("s3cret"));
        VERIFY_CONTAINS(
            errorOf([&] { wait(desktop.connection().call<api::SetSetting>({{"models"}, 1}, {})); }),
            "no setting called models");
    }

    void aProviderIsTestedWithItsRealErrorAndAModelIsAddedWithItsLimits()
    {
        Scratch user({refuse(402, "Insufficient Balance"), say("OK")});
        const Desktop desktop(user);
        openSettings(desktop, "models");
        desktop.click("Test DeepSeek");
        QVERIFY(desktop.shows("Insufficient Balance"));
        desktop.click("Test DeepSeek");
        QVERIFY(desktop.shows("answered in"));

        desktop.click("Models of DeepSeek");
        user.model.models = {"fresh"};
        desktop.click("Fetch the list");
        QVERIFY(desktop.get("Edit fresh"));
        desktop.click("Add a model");
        enter("Add a model", "mine");
        enter("Context window", "0");
        desktop.click("Save model");
        QVERIFY(desktop.shows("It must be from 1 to"));
        enter("Context window", "64000");
        desktop.click("Add to Prices");
        enter("Input", "1.5");
        desktop.click("Save model");
        const JsonPath mine{"models", "providers", "deepseek", "models", "mine"};
        QVERIFY(desktop.get("Edit mine"));
        const Json saved = valueAt(JsonFile(user.graftHome / "settings.json").value(), mine);
        QCOMPARE(saved["contextWindow"], 64000);
        QCOMPARE(saved["prices"][0]["input"], 1.5);
        QVERIFY(!saved.contains("maxTokens"));

        desktop.pick("Default model", "mine");
        QVERIFY(saves(user, "settings.json", {"models", "defaultModel", "model"}, "mine"));
        desktop.click("Edit mine");
        desktop.click("Forget my settings");
        QVERIFY(saves(user, "settings.json", mine, Json()));
    }

    void aServerWithNoListOfModelsCanBeAddedAndRemoved()
    {
        const Scratch user;
        user.write(user.graftHome / "settings.json",
                   R"({"models": {"providers": {"bad": {"baseURL": "x"}}}})");
        const Desktop desktop(user);
        openSettings(desktop, "models");
        QVERIFY(desktop.shows("unknown key \"baseURL\""));
        desktop.pick("Provider", "Another server");
        desktop.pick("The server's protocol", "Messages");
        enter("Server address", qs(user.model.url() + "/absent"));
        desktop.click("Add it without checking");
        const std::string id = fill("127-0-0-1-%1", QUrl(qs(user.model.url())).port());
        QVERIFY(saves(user, "settings.json", {"models", "providers", id, "wire"}, "messages"));
        desktop.click(qs("Remove " + id));
        desktop.click("Remove provider");
        QVERIFY(saves(user, "settings.json", {"models", "providers", id}, Json()));
        QVERIFY(desktop.hides("no key needed"));
    }

    void rulesAndTrustAreListedAndChanged()
    {
        const Scratch user({callTool("write", {{"file_path", "../outside/a"}, {"content", "a"}})});
        user.write(user.graftHome / "trust.json", R"({"/some/shop": true})");
        const std::string rule = fill("write %1", user.root / "outside");
        const Desktop desktop(user);
        openSettings(desktop, "permissions");
        QVERIFY(desktop.shows("n force"));
        enter("New rule", "anything goes");
        QVERIFY(desktop.shows("is not a rule"));
        enter("New rule", qs(rule));
        QVERIFY(desktop.get(qs("Remove " + rule)));
        desktop.click("Stop trusting /some/shop");
        QVERIFY(saves(user, "trust.json", {}, Json::object()));

        desktop.click("Close settings");
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        QVERIFY(user.exists("../outside/a"));
        openSettings(desktop, "");
        desktop.click(qs("Remove " + rule));
        QVERIFY(desktop.shows("A rule is saved when"));
    }

    void aLongListIsShownAPageAtATime()
    {
        const Scratch user;
        Json folders;
        for (int number = 100; number <= 200; ++number)
            folders[fill("/shop%1", number)] = true;
        user.write(user.graftHome / "trust.json", dumpJson(folders));
        const Desktop desktop(user);
        openSettings(desktop, "permissions");
        QVERIFY(desktop.shows("1 to 50 of 101"));
        QVERIFY(desktop.shows("shop149") && desktop.hides("shop150"));
        desktop.click("Next page");
        QVERIFY(desktop.shows("51 to 100 of 101"));
        desktop.click("Next page");
        desktop.click("Stop trusting /shop200");
        QVERIFY(desktop.shows("51 to 100 of 100"));
        desktop.click("Previous page");
        QVERIFY(desktop.shows("shop100") && desktop.hides("shop150"));
    }

    void aSkillIsViewedAndSwitchedOffAndASkippedOneSaysWhy()
    {
        const Scratch user;
        const Path file =
            user.write(".agents/skills/deploy/SKILL.md", "---\ndescription: Ships the shop\n---\nDo it.");
        user.write(".agents/skills/tidy/SKILL.md", "---\ndescription: Tidies up\n---\nDo it.");
        user.write(user.home / ".agents/skills/tidy/SKILL.md", "---\ndescription: Twin\n---\nDo it.");
        const Desktop desktop(user);
        std::string opened;
        desktop.tree.root.on<OpenFile>([&](const FileLocation &location) { opened = location.path; });
        openSettings(desktop, "skills");
        QVERIFY(desktop.shows("Ships the shop"));
        QVERIFY(desktop.shows("has the same name"));
        desktop.click("Use deploy");
        QVERIFY(saves(user, "settings.json", {"skills", "deploy"}, false));
        desktop.click("View deploy");
        QCOMPARE(opened, file.string());

        desktop.get("Message")->setFocus();
        desktop.send("Go");
        QVERIFY(desktop.finishes("DONE"));
        VERIFY_CONTAINS(user.model.requests.back().text(), "Tidies up");
        QVERIFY(!user.model.requests.back().text().contains("Ships the shop"));
        openSettings(desktop, "");
        QVERIFY(!desktop.get<QAbstractButton>("Use deploy")->isChecked());
    }
};

QTEST_MAIN(SettingsPagesTest)
#include "settingspages_test.moc"
