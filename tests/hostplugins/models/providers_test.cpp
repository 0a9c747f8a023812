#include "host/providers.h"
#include "host/settings.h"
#include "kernel/plugin.h"
#include "remote/connection.h"
#include "remote/remote.h"
#include "user.h"

#include <QLocalServer>
#include <sys/socket.h>

using namespace graft;
using namespace graft::test;

namespace {

/// A host in this process, and a client that watches its catalog.
struct Client
{
    Client()
    {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw systemError("socketpair");
        // As a plugin that injects Remote, so that the link ends before Remote does.
        tree.root.mount(makePlugin("link", [end = ends[0]](const Context &ctx, Remote &remote) {
            ctx.spawn("host", [&remote, end](Stop stop) {
                return remote.attach(Descriptor(end), Descriptor(::dup(end)), std::move(stop));
            });
        }));
        tree.root.spawn("client", [this, end = ends[1]](Stop stop) {
            return link.attach(Descriptor(end), Descriptor(::dup(end)), std::move(stop));
        });
        link.watch<api::WatchModels>(tree.root, [this](api::ModelCatalog now) { catalog = std::move(now); });
        if (!eventually([&] { return !catalog.providers.empty(); }))
            throw Error("no catalog");
    }

    api::ProviderInfo save(const api::ProviderSettings &settings)
    {
        return wait(link.call<api::SaveProvider>(settings, {}));
    }

    api::ModelCatalog catalog;
    Tree tree{Side::Host};
    Connection &link = tree.root.make<Connection>(tree.root);
};

Reply jsonReply(std::string text)
{
    return {.raw = {std::move(text)}};
}

} // namespace

class ProvidersTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aFirstRunSaysHowToSetAKey()
    {
        const User user;
        User::forgetKeys();
        const Outcome outcome = user.graft({"run", "Hello"});
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "set DEEPSEEK_API_KEY");
        VERIFY_CONTAINS(user.ask("anthropic").err, "Set ANTHROPIC_API_KEY");
        VERIFY_CONTAINS(user.ask("nobody").err, "The providers are deepseek, anthropic");
    }

    void aFirstRunNamesALocalModelThatThenWorks()
    {
        User user;
        User::forgetKeys();
        User::setVariable("OLLAMA_HOST", user.model.url().substr(std::string("http://").size()));
        user.model.models = {"nomic-embed-text", "tiny:1b"};
        const Outcome outcome = user.graft({"run", "Hello"});
        VERIFY_CONTAINS(outcome.err, "pass:\n  --model ollama/tiny:1b\n");
        QCOMPARE(user.ask("ollama/tiny:1b").out, "DONE\n");
        QCOMPARE(user.last().path, "/v1/chat/completions");
        QVERIFY(!user.last().headers.contains("authorization"));
    }

    void aKeyInTheEnvironmentGivesTheDefaultModel()
    {
        const User user;
        QCOMPARE(user.graft({"run", "Hello"}).out, "DONE\n");
        QCOMPARE(user.last().body.at("model"), "deepseek-flash");
        wait(Client().link.call<api::SetDefaultModel>({"openai", "mine"}, {}));
        user.graft({"run", "Hello"});
        QCOMPARE(user.last().body.at("model"), "mine");
    }

    void everyCatalogEntryCanBeRouted()
    {
        const User user;
        const Client client;
        auto &providers = client.tree.service<Providers>();
        for (const api::ProviderInfo &provider : client.catalog.providers) {
            const ProviderSpec spec = providers.find(provider.id).spec;
            QVERIFY2(spec.local
                         || std::ranges::count(provider.models, spec.defaultModel, &api::ModelInfo::id) == 1,
                     spec.id.c_str());
            for (const api::ModelInfo &model : provider.models) {
                std::set<std::string> bodies;
                for (const std::string &effort : model.efforts)
                    bodies.insert(dumpJson(
                        providers.route({provider.id, model.id, effort}).provider.spec.request.body));
                QCOMPARE(bodies.size(), model.efforts.size());
            }
        }
    }

    void aSavedKeyIsPrivateAndServesLaterRuns()
    {
        const User user;
        User::forgetKeys();
        Client client;
        QVERIFY(!client.catalog.defaultModel);
        QCOMPARE(client.save({.id = "anthropic", .apiKey = " typed-key\n"}).key, api::KeySource::Stored);
        QVERIFY(eventually([&] { return client.catalog.defaultModel.has_value(); }));
        QVERIFY(!dumpJson(toJson(client.catalog)).contains("typed-key"));
        QVERIFY(!user.read(user.settingsFile).contains("typed-key"));
        QCOMPARE(int(std::filesystem::status(user.credentialsFile).permissions()), 0600);
        QCOMPARE(user.graft({"run", "Hello"}).out, "DONE\n");
        QCOMPARE(user.last().headers.at("x-api-key"), "typed-key");

        wait(client.link.call<api::RemoveProvider>({"anthropic"}, {}));
        QVERIFY(eventually([&] { return !client.catalog.defaultModel; }));
        QVERIFY(!user.read(user.credentialsFile).contains("typed-key"));
    }

    void aDefaultWhoseKeyHasGoneGivesWayToTheNextSavedProvider()
    {
        const User user;
        wait(Client().link.call<api::SetDefaultModel>({"openai", "mine"}, {}));
        User::forgetKeys();
        Client client;
        QVERIFY(!client.catalog.defaultModel);
        client.save({"mine", user.model.url()});
        QVERIFY(eventually(
            [&] { return client.catalog.defaultModel == api::ModelSelection{"mine", "scripted"}; }));
    }

    void aKeyThatTheServerRefusesIsNotSaved()
    {
        User user;
        user.model.listing = refuse(401, "Bad key typed-key");
        Client client;
        VERIFY_CONTAINS(errorOf([&] { client.save({"mine", user.model.url(), "typed-key"}); }),
                        "Bad key ***");
        VERIFY_CONTAINS(errorOf([&] { client.save({"mine", user.model.url(), "a\r\nx-evil: b"}); }),
                        "control character");
        VERIFY_CONTAINS(errorOf([&] { client.save({"../mine", user.model.url()}); }),
                        "a provider's id must be");
        VERIFY_CONTAINS(errorOf([&] { client.save({"mine", "file:///etc"}); }), "a base URL must be");
        QVERIFY(!user.exists(user.credentialsFile) && !user.exists(user.settingsFile));
    }

    void noKeyFollowsAChangedAddress()
    {
        const User user;
        const ModelServer other;
        qunsetenv("OPENAI_BASE_URL");
        Client client;
        VERIFY_CONTAINS(errorOf([&] { client.save({"openai", other.url()}); }),
                        "has no key for " + other.url());
        client.save({"openai", user.model.url(), "typed-key"});
        VERIFY_CONTAINS(errorOf([&] { client.save({"openai", other.url()}); }), "has no key");
        user.setProviders({{"openai", {{"baseUrl", other.url()}}}});
        VERIFY_CONTAINS(user.ask("openai").err, "has no key");
        qunsetenv("OPENAI_API_KEY");
        User::setVariable("OPENAI_BASE_URL", other.url());
        VERIFY_CONTAINS(user.ask("openai").err, "has no key");
        QCOMPARE(other.connections, 0);
    }

    void aKeychainThatHangsCostsOnlyItsTimeLimit()
    {
        const User user;
        User::forgetKeys();
        QLocalServer muteBus;
        QVERIFY(muteBus.listen(qs((user.root / "bus").native())));
        User::setVariable("DBUS_SESSION_BUS_ADDRESS", fill("unix:path=%1", muteBus.fullServerName()));
        user.write(user.profilePatch, "- { id: credentials, config: { keychainTimeoutMs: 500 } }\n");
        const Json record{{"audience", user.model.url()}, {"keychainId", "1"}};
        user.write(user.credentialsFile, dumpJson({{"provider/deepseek", record}}));
        QCOMPARE(user.ask("vllm").code, 1);
        QVERIFY(!eventually([&] { return muteBus.hasPendingConnections(); }, Milliseconds(1)));
        const Outcome outcome = user.run();
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "keychain: it did not answer");
    }

    void aServersListGivesModelsTheirLimitsAndPrices()
    {
        User user;
        user.model.listing = jsonReply(
            R"({"data": [{"id": "a", "name": "A", "context_length": 9000,)"
            R"("supported_parameters": ["tools", "reasoning"], "architecture": {"input_modalities": ["text"]},)"
            R"("pricing": {"prompt": "0.000002", "completion": "0.000004"}},)"
            R"({"id": "toolless", "supported_parameters": []}, {"id": "b", "max_model_len": 500}, {}, 7]})");
        QCOMPARE(Client().save({"mine", user.model.url()}).models.size(), 2);
        const Client later;
        QCOMPARE(later.catalog.providers.back().models.at(1).contextWindow, 500);
        const ModelSpec model = later.tree.service<Providers>().route({"mine", "a"}).model;
        QCOMPARE(dumpJson(toJson(infoOf(model))),
                 dumpJson(toJson(api::ModelInfo{"a", "A", 9000, 16'384, {"low", "medium", "high"}, false})));
        QCOMPARE(model.prices.at(0).output, 4.0);
    }

    void eachMakersListIsReadInItsOwnTerms()
    {
        User user;
        user.model.listing = jsonReply(R"({"data": [
            {"id": "router", "reasoning": {"mandatory": false, "supported_efforts": ["max", "low"]}},
            {"id": "adaptive", "capabilities": {"effort": {"high": {"supported": true}, "max": {"supported": false}},
                                                "thinking": {"types": {"adaptive": {"supported": true}}}}},
            {"id": "budget", "capabilities": {"thinking": {"types": {"enabled": {"supported": true}}}}},
            {"id": "blind", "capabilities": {"vision": false}, "pricing": {"input": 0.5, "output": 2}},
            {"id": "a", "capabilities": {"function_calling": false}}, {"id": "b", "type": "image"},
            {"id": "c", "active": false}, {"id": "d", "lifecycle": "retired"}]})");
        Client client;
        QCOMPARE(client.save({"mine", user.model.url()}).models.size(), 4);
        const auto spec = [&](const char *id) {
            return client.tree.service<Providers>().route({"mine", id}).model;
        };
        QCOMPARE(join(spec("router").efforts, " "), "off low max");
        QCOMPARE(join(spec("adaptive").efforts, " "), "high");
        QCOMPARE(spec("adaptive").effortStyle, "messages");
        QCOMPARE(spec("budget").effortStyle, "messages-budget");
        QVERIFY(!spec("blind").takesImages);
        QCOMPARE(spec("blind").prices.at(0).output, 2.0);
    }

    void ollamasWindowIsLearntOnceItHasLoadedTheModel()
    {
        User user;
        User::setVariable("OLLAMA_HOST", user.model.url());
        user.model.models = {"tiny:latest"};
        const auto load = [&] {
            user.model.loaded = {{{"model", "tiny:latest"}, {"context_length", 12'000}}};
        };
        user.model.add({{.calls = {{"x"}}, .before = load}});
        const Outcome outcome = user.ask("ollama/tiny");
        VERIFY_CONTAINS(outcome.err, "a window of only 12000 tokens");
        QCOMPARE(outcome.out, "DONE\n");
        QCOMPARE(user.last().body.at("model"), "tiny");
        User::setVariable("OLLAMA_HOST", "::");
        QCOMPARE(Client().tree.service<Providers>().find("ollama").spec.baseUrl, "http://[::]:11434/v1");
    }

    void aUsersHeaderCountsInAnySpellingAndKeepsTheBetasThatTheBodyNeeds()
    {
        const User user;
        const Json headers{
            {"Anthropic-Beta", "mine"}, {"Anthropic-Version", "1"}, {"x-none", ""}, {"x-tab", "a\tb"}};
        user.setProviders({{"anthropic", {{"request", {{"headers", headers}}}}}});
        QCOMPARE(user.ask("anthropic/claude-sonnet-5-6").code, 0);
        VERIFY_CONTAINS(user.last().headers.at("anthropic-beta"), "mine,thinking-binding");
        QCOMPARE(user.last().headers.at("anthropic-version"), "1");
        QCOMPARE(user.last().headers.at("x-none"), "");
        QCOMPARE(user.last().headers.at("x-tab"), "a\tb");
    }

    void aLocalServerIsAskedForItsWindowAtEachTurn()
    {
        User user({{.calls = {{"x"}}}});
        User::setVariable("VLLM_BASE_URL", user.model.url());
        for (const int window : {262'144, 70'000}) {
            user.model.listing = jsonReply(fill(R"({"data": [{"id": "m", "max_model_len": %1}]})", window));
            QCOMPARE(user.ask("vllm/m").out, "DONE\n");
            QCOMPARE(Client().tree.service<Providers>().route({"vllm", "m"}).model.contextWindow, window);
        }
        QCOMPARE(user.model.listRequests.size(), 2);
        user.model.listing = jsonReply(R"({"data": [{"id": "m", "max_model_len": 90000}]})");
        VERIFY_CONTAINS(user.graft({"run", "--model", "vllm/m", "/context"}).out, "of 90,000 tokens");
        for (const Reply &failure : {refuse(500, "Down"), jsonReply("<html>")}) {
            user.model.listing = failure;
            QCOMPARE(user.ask("vllm/m").out, "DONE\n");
        }
    }

    void aHostedListIsFetchedOnlyWhenItIsOldOrLacksTheModel()
    {
        User user;
        User::setVariable("OPENROUTER_BASE_URL", user.model.url());
        User::setVariable("OPENROUTER_API_KEY", secretKey);
        user.model.listing =
            jsonReply(R"({"data": [{"id": "m", "supported_parameters": ["tools", "reasoning"]}]})");
        for (const char *choice :
             {"deepseek", "anthropic", "openai", "openrouter/deepseek/deepseek-v4.1-flash"})
            QCOMPARE(user.ask(choice).code, 0);
        QCOMPARE(user.model.listRequests.size(), 0);
        for (int run = 0; run < 2; ++run)
            QCOMPARE(user.ask("openrouter/m", {"--effort", "high"}).out, "DONE\n");
        QCOMPARE(user.model.listRequests.size(), 1);
        std::filesystem::last_write_time(user.graftHome / "cache/models/openrouter.json",
                                         std::chrono::file_clock::now() - std::chrono::hours(2));
        user.ask("openrouter/m");
        user.ask("openrouter/new");
        QCOMPARE(user.model.listRequests.size(), 3);
    }

    void ollamaPullsAModelWithProgressAndBecomesTheDefault()
    {
        User user({jsonReply(R"({"status": "pulling manifest"})"
                             "\n"
                             R"({"error": "no space left"})"),
                   jsonReply(R"({"status": "pulling manifest"})"),
                   {.raw = {R"({"status": "pulling a1", "total": 90, "completed": 30})"
                            "\n"
                            R"({"status": "success"})"
                            "\n"},
                    .trickle = true}});
        User::forgetKeys();
        User::setVariable("OLLAMA_HOST", user.model.url());
        user.model.listing = jsonReply(R"({"object": "list", "data": null})");
        VERIFY_CONTAINS(user.graft({"run", "Hello"}).err, "but has no model");
        Client client;
        const auto found = wait(client.link.call<api::FindLocalServers>({}, {}));
        QCOMPARE(found.size(), 1);
        const std::string suggested = found.front().suggestedPull.value_or("");

        std::set<std::string> seen;
        const auto note = [&](const api::PullProgress &now) {
            seen.insert(fill("%1 %2/%3", now.status, now.completedBytes, now.totalBytes));
        };
        const auto pull = [&] { wait(client.link.stream<api::PullModel>({"ollama"}, note, {})); };
        VERIFY_CONTAINS(errorOf(pull), "no space left");
        VERIFY_CONTAINS(errorOf(pull), "broke off");
        user.model.listing.reset();
        user.model.models = {"other", suggested};
        pull();
        QVERIFY(seen.contains("pulling a1 30/90"));
        QCOMPARE(user.last().body.at("model"), suggested);
        QVERIFY(eventually(
            [&] { return client.catalog.defaultModel == api::ModelSelection{"ollama", suggested}; }));
    }

    void settingsThatDoNotParseAreReportedAndKept()
    {
        const User user;
        const std::string broken = "{\n  \"models\": {,}\n}";
        user.write(user.settingsFile, broken);
        const Outcome outcome = user.run();
        QCOMPARE(outcome.out, "DONE\n");
        VERIFY_CONTAINS(outcome.err, "settings.json: parse error at line 2");
        const Warnings warnings;
        Client client;
        VERIFY_CONTAINS(errorOf([&] { client.save({"mine", user.model.url(), "typed-key"}); }), "line 2");
        QCOMPARE(user.read(user.settingsFile), broken);
    }

    void aMisspeltKeyIsNamedAndSparesOtherProviders()
    {
        const User user;
        user.setProviders({{"openai", {{"baseURL", "http://models.invalid"}}}});
        VERIFY_CONTAINS(user.ask("openai").err, "models.providers.openai: unknown key \"baseURL\"");
        QCOMPARE(user.graft({"run", "Hello"}).out, "DONE\n");
    }

    void aBrokenCredentialsFileIsNotQuoted()
    {
        const User user;
        User::forgetKeys();
        user.write(user.credentialsFile, "{\"secret\": \"typed-key");
        const Outcome outcome = user.run();
        VERIFY_CONTAINS(outcome.err, "credentials.json: parse error at line 1");
        QVERIFY(!outcome.err.contains("typed-key"));
    }

    void anEditByHandReachesClients()
    {
        const User user;
        const Client client;
        user.write(
            user.settingsFile,
            "\xEF\xBB\xBF{\"models\":\r\n{\"defaultModel\": {\"provider\": \"openai\", \"model\": \"m\"}}}\r\n");
        QVERIFY(
            eventually([&] { return client.catalog.defaultModel == api::ModelSelection{"openai", "m"}; }));
    }

    void twoWritersLoseNothingAndKeepALink()
    {
        const User user;
        const Path target = user.write("dotfiles/graft.json", R"({"other": {"kept": 1}})");
        std::filesystem::create_symlink(target, user.settingsFile);
        user.write(user.profilePatch, "- { id: remote-socket, disabled: true, essential: false }\n");
        const std::array<Tree, 2> trees{Tree(Side::Host), Tree(Side::Host)};
        std::vector<Task<>> writes;
        writes.reserve(10);
        for (size_t number = 0; number < 10; ++number)
            writes.push_back(
                trees.at(number % 2).service<Settings>().set({"other", std::to_string(number)}, number, {}));
        QVERIFY(wait(allSettled(std::move(writes))).empty());
        QCOMPARE(parseJson(user.read(target)).at("other").size(), 11);
    }

    void aPublicOnlyRequestDoesNotReachThisMachine()
    {
        const User user;
        const Tree tree(Side::Host);
        const auto get = [&](const std::string &host, bool publicOnly) {
            const std::string url =
                qs(user.model.url()).replace("127.0.0.1", qs(host)).toStdString() + "/models";
            return errorOf(
                [&] { wait(tree.service<Http>().send({.url = url, .publicOnly = publicOnly}, {})); });
        };
        QCOMPARE(get("127.0.0.1", false), "");
        for (const char *host :
             {"127.0.0.1", "localhost", "LOCALHOST", "2130706433", "0x7f.1", "0.0.0.0", "[::ffff:127.0.0.1]"})
            VERIFY_CONTAINS(get(host, true), "is not a public address");
        QCOMPARE(user.model.listRequests.size(), 1);
    }
};

QTEST_GUILESS_MAIN(ProvidersTest)
#include "providers_test.moc"
