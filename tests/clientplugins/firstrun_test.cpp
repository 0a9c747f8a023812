#include "desktop.h"

using namespace graft;
using namespace graft::test;

class FirstRunTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theFirstRunTakesAKey()
    {
        Scratch user;
        qunsetenv("DEEPSEEK_API_KEY");
        const Desktop desktop(user, {});
        QVERIFY(desktop.shows("Welcome to Graft"));
        QVERIFY(desktop.shows("No Ollama or llama.cpp server is running"));
        desktop.send(" sk-typed-by-hand ");
        QVERIFY(desktop.hides("Welcome to Graft"));
        desktop.send("Hello");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(user.model.requests.at(0).headers.at("authorization"), "Bearer sk-typed-by-hand");
    }

    void theFirstRunFindsALocalServer()
    {
        Scratch user;
        qunsetenv("DEEPSEEK_API_KEY");
        qputenv("LLAMACPP_BASE_URL", (user.model.url() + "/v1").c_str());
        const Desktop desktop(user, {});
        desktop.click("Use llama.cpp");
        QVERIFY(desktop.hides("Welcome to Graft"));
        desktop.send("Hello");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(user.model.requests.at(0).body.at("model"), "scripted");
    }

    void theFirstRunDownloadsAModelForAnEmptyOllama()
    {
        Scratch user(
            {{.raw = {"{\"status\":\"pulling\",\"total\":2000,\"completed\":1000}\n"}},
             {.raw = {"{\"status\":\"success\"}\n"}, .before = [&] { user.model.models = {"pulled"}; }}});
        user.model.models.clear();
        qunsetenv("DEEPSEEK_API_KEY");
        qputenv("OLLAMA_BASE_URL", (user.model.url() + "/v1").c_str());
        const Desktop desktop(user, {});
        desktop.click("Download a model");
        QVERIFY(desktop.shows("the download broke off"));
        desktop.click("Look again");
        desktop.click("Download a model");
        QVERIFY(desktop.get("Model: pulled"));
    }
};

QTEST_MAIN(FirstRunTest)
#include "firstrun_test.moc"
