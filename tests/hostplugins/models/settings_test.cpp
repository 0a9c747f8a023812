#include "api/settings.h"
#include "host/settings.h"
#include "loader/language.h"
#include "support/scratch.h"

using namespace graft;
using namespace graft::test;

namespace {

Json greeterSchema()
{
    const Json account = schema::object(
        "", "", {{"user", "User", "", schema::text()}, {"token", "Token", "", schema::secret()}});
    return schema::object("Greeter", "",
                          {{"times", "Times", "", schema::integer(3, 1, 10)},
                           {"account", "Account", "", account},
                           {"headers", "Headers", "", schema::map(schema::secret())}});
}

struct Host : Tree
{
    explicit Host(const std::vector<std::string> &words = {})
        : Tree(Side::Host, words)
    {}

    void set(JsonPath path, Json value) const { wait(settings.set(std::move(path), std::move(value), {})); }
    void declareGreeter() const { settings.declare(root, {"greeter", greeterSchema}); }

    Settings &settings = service<Settings>();
};

} // namespace

class SettingsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aValueThatDoesNotFitIsExplained_data()
    {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("good");
        QTest::addColumn<QString>("bad");
        QTest::addColumn<QString>("fault");
        const auto add = [](const char *rule, const char *good, const char *bad, const char *fault) {
            const auto json = [](const char *text) { return QString(text).replace('\'', '"'); };
            QTest::newRow(rule) << json(rule) << json(good) << json(bad) << json(fault);
        };
        add("{'type':'integer'}", "2.0", "2.5", "whole number");
        add("{'type':['string','null']}", "''", "1", "It must be");
        add("{'minimum':1,'maximum':5}", "5", "6", "from 1 to 5");
        add("{'exclusiveMinimum':0}", "0.1", "0", "more than 0");
        add("{'multipleOf':0.1}", "0.3", "0.35", "multiple of 0.1");
        add("{'maxLength':2}", "'😀é'", "'abc'", "at most 2");
        add("{'pattern':'^a+$'}", "'aa'", "'ab'", "^a+$");
        add("{'enum':['a',1]}", "1", "2", "one of 'a', 1");
        add("{'anyOf':[{'type':'string'},{'type':'boolean'}]}", "true", "1", "none of the forms");
        add("{'items':{'type':'string'},'uniqueItems':true}", "['a']", "['a',1]", "Entry 2: It must be text");
        add("{'required':['a']}", "{'a':1}", "{}", "a value for a");
        add("{'additionalProperties':false}", "{}", "{'b':1}", "no setting called b");
        add("{'type':'number','minimum':'x','properties':3,'enum':{},'pattern':'('}", "1", "[]", "a number");
    }

    void aValueThatDoesNotFitIsExplained()
    {
        QFETCH(const QString, rule);
        QFETCH(const QString, good);
        QFETCH(const QString, bad);
        QFETCH(const QString, fault);
        const Json parsed = parseJson(rule.toStdString());
        QCOMPARE(schema::faultOf(parsed, parseJson(good.toStdString())), "");
        VERIFY_CONTAINS(schema::faultOf(parsed, parseJson(bad.toStdString())), fault.toStdString());
    }

    void aDeclaredSectionHasDefaultsAndRefusesWhatDoesNotFit()
    {
        const Scratch user;
        const Path file =
            user.write(user.graftHome / "settings.json", R"({"greeter": {"times": "many"}, "other": 1})");
        const Host host;
        host.declareGreeter();
        QCOMPARE(host.settings.get("greeter")["times"], 3);
        VERIFY_CONTAINS(errorOf([&] { host.set({"greeter", "times"}, 11); }), "from 1 to 10");
        VERIFY_CONTAINS(errorOf([&] { host.set({"greeter", "tims"}, 2); }), "no setting called tims");
        VERIFY_CONTAINS(user.read(file), "many");
        host.set({"greeter", "times"}, 7);
        QCOMPARE(parseJson(user.read(file)), parseJson(R"({"greeter": {"times": 7}, "other": 1})"));
        host.set({"greeter", "times"}, Json());
        QCOMPARE(host.settings.get("greeter")["times"], 3);
    }

    void secretsGoToTheCredentialsHoweverTheyAreWritten()
    {
        const Scratch user;
        const Host host;
        host.declareGreeter();
        host.set({"greeter"},
                 parseJson(R"({"account": {"user": "me", "token": "s3cret"}, "headers": {"a": "s3cond"}})"));
        QVERIFY(!user.read(user.graftHome / "settings.json").contains("s3c"));
        QVERIFY(!dumpJson(host.settings.get("greeter")).contains("s3c"));
        host.set({"greeter", "account"}, {{"user", "you"}});
        QCOMPARE(
            wait(host.settings.reveal("greeter", {})),
            parseJson(
                R"({"times": 3, "account": {"user": "you", "token": "s3cret"}, "headers": {"a": "s3cond"}})"));
        host.set({"greeter", "account", "token"}, Json());
        QVERIFY(!user.read(user.graftHome / "credentials.json").contains("s3cret"));
    }

    void aProfileOverlaysTheHomesSettingsAndNeverWritesThem()
    {
        const Scratch user;
        const std::string text =
            R"({"a": {"kept": 1, "changed": 1, "gone": {"x": 1, "y": 1}, "whole": {"x": 1}}})";
        const Path base = user.write(user.graftHome / "settings.json", text);
        user.write(user.graftHome / "profiles/work/cordis.patch.yml", "");
        const Host host({"--profile", "work"});
        host.set({"a", "changed"}, 2);
        host.set({"a", "gone"}, Json());
        host.set({"a", "whole"}, {{"y", 2}});
        QCOMPARE(host.settings.get("a"), parseJson(R"({"kept": 1, "changed": 2, "whole": {"y": 2}})"));
        host.set({"a", "gone", "z"}, 3);
        QCOMPARE(host.settings.get("a")["gone"], parseJson(R"({"z": 3})"));
        QCOMPARE(user.read(base), text);
        user.write(base, R"({"a": {"kept": 55}})");
        QCOMPARE(host.settings.get("a")["kept"], 55);
    }

    void aServedHostHearsOfEditsByHand()
    {
        const Scratch user;
        const Host host;
        std::vector<Json> heard;
        host.settings.follow(host.root, "a", [&](const Json &value) { heard.push_back(value); });
        const Path file = user.write(user.graftHome / "settings.json", R"({"a": 1})");
        QVERIFY(eventually([&] { return heard.back() == 1; }));
        rename(user.write("new.json", R"({"a": 2})"), file);
        QVERIFY(eventually([&] { return heard.back() == 2; }));
        user.write(file, R"({"a": 3})");
        QVERIFY(eventually([&] { return heard.back() == 3; }));
        remove(file);
        QVERIFY(eventually([&] { return heard.back().is_null(); }));
    }

    void aRunObeysTheSettingsUnlessAPatchSaysOtherwise()
    {
        const Reply write = callTool("write", {{"file_path", "a.txt"}, {"content", "a"}});
        const Scratch user({write, write});
        user.write(user.graftHome / "settings.json", R"({"turnLimit": {"maxSteps": 1}})");
        VERIFY_CONTAINS(user.run().err, "limit of 1 steps");
        user.write(user.profilePatch, "- { id: turn-limit, config: { maxSteps: 5 } }\n");
        QCOMPARE(user.run().code, 0);
    }

    void aRunSpeaksTheLocalesLanguage()
    {
        const Scratch user({refuse(401, "no")});
        qputenv("LANG", "zh_CN.UTF-8");
        VERIFY_CONTAINS(user.graft({"--help"}).out, "用法");
        VERIFY_CONTAINS(user.run().err, "密钥");
        qputenv("LANG", "de_DE.UTF-8");
        VERIFY_CONTAINS(user.graft({"--help"}).out, "Usage");
    }

    void englishHasItsPlurals()
    {
        useLanguage("en");
        QCOMPARE(Tr::tr("%n model(s)", nullptr, 1), "1 model");
        QCOMPARE(Tr::tr("%n model(s)", nullptr, 2), "2 models");
    }
};

QTEST_GUILESS_MAIN(SettingsTest)
#include "settings_test.moc"
