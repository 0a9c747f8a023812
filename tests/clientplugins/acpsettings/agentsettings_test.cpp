#include "agentspage.h"
#include "loopback/server.h"

#include <QCheckBox>
#include <QCryptographicHash>
#include <QStandardPaths>

using namespace graft;
using namespace graft::test;

namespace {

/// Serves `files` by their paths. One that is missing never ends.
class RegistryServer
{
public:
    explicit RegistryServer(const Scratch &user)
    {
        configurePage(user, {{"registryUrl", urlOf("/registry.json")}});
    }
    ~RegistryServer()
    {
        m_stop.request_stop();
        wait(std::move(m_running));
    }

    std::string urlOf(const std::string &path) const { return m_server.origin() + path; }
    void list(const Json &agents)
    {
        files["/registry.json"] = dumpJson({{"version", "1.0.0"}, {"agents", agents}});
    }

    std::map<std::string, std::string> files;
    int requests = 0;

private:
    Task<> answer(LoopbackRequest request, LoopbackReplyPtr reply, Stop stop)
    {
        ++requests;
        if (files.contains(request.path))
            co_return reply->send(200, {}, files[request.path]);
        reply->begin(200, {});
        reply->write(std::string(4096, 'x'));
        co_await Promise<>().wait(stop);
    }

    LoopbackServer m_server{{}, std::bind_front(&RegistryServer::answer, this)};
    std::stop_source m_stop;
    Task<> m_running = m_server.run(m_stop.get_token());
};

Json listed(const std::string &name, const Json &distribution, const std::string &version = "1.2.3")
{
    return {{"id", qs(name).toLower().toStdString()},
            {"name", name},
            {"version", version},
            {"description", "Flies " + name},
            {"distribution", distribution}};
}

Json binary(const std::string &url, const std::string &sha256, const std::string &command = "./bin/pilot")
{
    const Json target{{"archive", url},
                      {"sha256", sha256.empty() ? Json() : Json(sha256)},
                      {"cmd", command},
                      {"args", {"1"}},
                      {"env", {{"PILOT_MODE", "quiet"}}}};
    return {{"binary", {{"linux-x86_64", target}, {"linux-aarch64", target}}}};
}

std::string sha256Of(const std::string &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toUpper().toStdString();
}

std::string launcher(const Scratch &user)
{
    return fill("#!/bin/sh\nexec node '%1' \"$@\"\n", pilotScript(user));
}

/// `members` is Python that adds to the tar file `out`, or nothing for bin/pilot.
std::string packed(const Scratch &user, const std::string &format, const std::string &members = {})
{
    const Path folder = user.write(user.root / "pack/bin/pilot", launcher(user)).parent_path().parent_path();
    const std::string code =
        members.empty() ? fill("import shutil; print(shutil.make_archive('../out', '%1'), end='')", format)
                        : fill("from tarfile import *\nout = open('../out.tar', 'w')\n%1\nout.close()\n"
                               "print('../out.tar', end='')",
                               members);
    Program python;
    python.setWorkingDirectory(qs(folder.native()));
    python.start("python3", {"-c", qs(code)});
    return user.read(folder / python.finish().out);
}

void chooseListed(const QString &name)
{
    Desktop::click("Add from Registry");
    Desktop::click("Choose " + name);
}

qsizetype folderCount(const Scratch &user, const char *parent)
{
    return QDir(qs((user.graftHome / parent).native()))
        .entryList(QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot)
        .size();
}

Json givenTo(const Scratch &user, const Path &profile)
{
    return parseJson(user.read(profile / "given.json"));
}

} // namespace

class AgentSettingsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void anAgentAddedByCommandIsDiscoveredAndItsSecretsStayOnTheHost()
    {
        const Scratch user;
        configurePage(user);
        const Desktop desktop(user);
        openSettings(desktop, "agents");
        QVERIFY(Desktop::shows("There is none yet."));
        Desktop::click("Add by command");
        enter("Name", "Pilot");
        enter("Command", "node");
        Desktop::click("Add to Arguments");
        enter("Arguments, entry 1", qs(pilotScript(user)));
        Desktop::click("Add to Arguments");
        enter("Arguments, entry 2", "1");
        Desktop::click("Add to Variables");
        enter("Name of Variables, entry 1", "PILOT_KEY");
        enter("Variables, entry 1", "right-key");
        Desktop::click("Save");
        QVERIFY(Desktop::shows("ready"));
        QVERIFY(!user.read(user.graftHome / "acp-agents.json").contains("right-key"));

        Desktop::click("Models of Pilot");
        QVERIFY(Desktop::shows("effort: Automatic, high"));
        Desktop::click("Use large");
        QVERIFY(saves(user, "acp-agents.json", {"agents", "pilot", "hiddenModels"}, {"large"}));
        Desktop::click("Use Pilot");
        QVERIFY(saves(user, "acp-agents.json", {"agents", "pilot", "enabled"}, false));
        QCOMPARE(user.graft({"agent", "list"}).out, "pilot  Pilot (off)  small\n");

        user.write(profileOf(user) / "offline", "");
        Desktop::click("Edit Pilot");
        QCOMPARE(Desktop::get<QLineEdit>("Secrets, entry 1")->text(), qs(api::secretMask));
        enter("Name", "Renamed");
        Desktop::click("Save");
        QVERIFY(Desktop::shows("proxy refused ••••••••"));
        QCOMPARE(givenTo(user, profileOf(user))["PILOT_KEY"], "right-key");
        QVERIFY(saves(user, "acp-agents.json", {"agents", "pilot", "name"}, "Renamed"));

        Desktop::click("Edit Renamed");
        Desktop::get("Secrets, entry 1")->setFocus();
        Desktop::press(Qt::Key_End);
        Desktop::type("x");
        Desktop::click("Save");
        QVERIFY(Desktop::shows("Type the whole value of PILOT_KEY again."));
    }

    void editsByHandApplyAtOnceAndAreNeverLost()
    {
        const Scratch user;
        configurePage(user);
        const Path file = user.graftHome / "acp-agents.json";
        const Desktop desktop(user);
        openSettings(desktop, "agents");
        QVERIFY(Desktop::shows("There is none yet."));
        Json entry = pilot(user);
        entry.update({{"note", "mine"}, {"env", {{"PILOT_KEY", "right-key"}}}});
        const Json all{{"later", 1},
                       {"agents", {{"pilot", entry}, {"odd", {{"args", 4}}}, {"../up", entry}}}};
        user.write(file, "\xEF\xBB\xBF" + qs(dumpJson(all, 2)).replace("\n", "\r\n").toStdString());
        QVERIFY(Desktop::shows("An id may have only"));
        QVERIFY(Desktop::get("More for odd"));

        std::string sent;
        LinkedStop first({});
        const auto take = [&](const api::AcpOverview &overview) {
            sent = dumpJson(toJson(overview));
            first.cancel();
        };
        errorOf([&] { wait(desktop.connection().stream<api::WatchAcpAgents>({}, take, first.stop())); });
        sent += dumpJson(toJson(wait(desktop.connection().call<api::DescribeAcpAgent>({"pilot"}, {}))));
        QVERIFY(sent.contains("PILOT_KEY") && !sent.contains("right-key"));

        Desktop::click("Edit Pilot");
        Desktop::click("Save");
        QVERIFY(Desktop::shows("ready"));
        QVERIFY(saves(user, "acp-agents.json", {"agents", "pilot", "note"}, "mine"));
        QVERIFY(saves(user, "acp-agents.json", {"agents", "odd", "args"}, 4));
        QVERIFY(saves(user, "acp-agents.json", {"later"}, 1));

        for (const std::string broken : {R"({"agents": {,})", R"({"agents": [1]})"}) {
            user.write(file, broken);
            QVERIFY(Desktop::shows("Nothing is saved until you have mended the file."));
            const api::SaveAcpAgentParams other{"", {"Other", "other"}};
            QVERIFY(!errorOf([&] { wait(desktop.connection().call<api::SaveAcpAgent>(other, {})); }).empty());
            QCOMPARE(user.read(file), broken);
        }
    }

    void eachInstanceHasItsOwnProfileAndSecrets()
    {
        const Scratch user;
        configurePage(user);
        qputenv("CODEX_HOME", "/elsewhere");
        const Path chosen = user.home / "chosen";
        Json entry = pilot(user);
        entry.update(
            {{"profileDir", "~/chosen"}, {"env", {{"PILOT_KEY", "right-key"}, {"HOME", "/elsewhere"}}}});
        writeAgents(user, {{"pilot", entry}});
        const Desktop desktop(user);
        openSettings(desktop, "agents");
        Desktop::click("Check Pilot");
        QVERIFY(Desktop::shows("ready"));
        QVERIFY(!givenTo(user, chosen).contains("CODEX_HOME"));

        const auto remove = [](const QString &name, bool withProfile) {
            Desktop::pick("More for " + name, "Remove");
            if (withProfile)
                Desktop::get<QCheckBox>("Delete the profile folder too")->click();
            Desktop::click("Remove agent");
            return eventually([&] { return !Desktop::find("More for " + name); });
        };
        for (const bool withProfile : {false, true}) {
            Desktop::pick("More for Pilot", "Duplicate");
            QVERIFY(Desktop::shows("needs a sign-in"));
            QVERIFY(remove("Pilot 2", withProfile));
        }
        QVERIFY(user.exists(profileOf(user, "pilot-2")));
        QVERIFY(eventually([&] { return folderCount(user, "acp-profiles") == 1; }));
        QVERIFY(eventually([&] { return folderCount(user, "cache/acp-temp") == 1; }));
        wait(desktop.connection().call<api::RemoveAcpAgent>({"pilot", true}, {}));
        QVERIFY(user.exists(chosen / "given.json"));
    }

    void theRegistryIsFetchedOnlyWhenOpenedAndItsPackagesArePinned()
    {
        const Scratch user;
        RegistryServer registry(user);
        const auto npx = [](const char *package) {
            return Json{{"npx", {{"package", package}, {"args", {"--acp"}}}}};
        };
        registry.list({listed("Pilot", npx("@air/pilot@latest")), listed("Exact", npx("exact@1.0.0")),
                       listed("Option", npx("--call=evil")),
                       listed("Snake", {{"uvx", {{"package", "snake"}}}}),
                       listed("Mac", {{"binary", {{"darwin-aarch64", Json::object()}}}}), 7});
        const Path fake =
            user.write(user.root / "bin/npx", fill("#!/bin/sh\nexec node '%1' 1\n", pilotScript(user)));
        permissions(fake, std::filesystem::perms::owner_all);
        qputenv("PATH", qs(fill("%1:%2", fake.parent_path(), qgetenv("PATH").toStdString())).toUtf8());
        // With TERM, the login shell's PATH is not put first. A real npx could still ask only the test's
        // server.
        qputenv("TERM", "dumb");
        qputenv("npm_config_registry", qs(user.model.url()).toUtf8());
        const bool hasUvx = !QStandardPaths::findExecutable("uvx").isEmpty();
        const Desktop desktop(user);
        openSettings(desktop, "agents");
        QVERIFY(Desktop::shows("There is none yet."));
        QCOMPARE(registry.requests, 0);

        const auto command = [] { return Desktop::get<QPlainTextEdit>("Runs")->toPlainText(); };
        chooseListed("Snake");
        QCOMPARE(command(), "uvx snake==1.2.3");
        QCOMPARE(Desktop::text().contains("Install uv"), !hasUvx);
        QCOMPARE(Desktop::find("Add and start")->isEnabled(), hasUvx);
        Desktop::click("Cancel");
        QVERIFY(Desktop::get("Choose Exact"));
        QVERIFY(!Desktop::find("Choose Option") && !Desktop::find("Choose Mac")->isEnabled());
        Desktop::click("Choose Exact");
        QCOMPARE(command(), "npx --yes exact@1.0.0 --acp");
        Desktop::click("Cancel");
        enter("Search the Registry", "flies PIL");
        QVERIFY(Desktop::hides("Exact"));
        Desktop::click("Choose Pilot");
        QCOMPARE(command(), "npx --yes @air/pilot@1.2.3 --acp");
        QVERIFY(!user.exists(profileOf(user)));
        Desktop::click("Add and start");
        QVERIFY(Desktop::shows("needs a sign-in"));
        QCOMPARE(registry.requests, 1);

        registry.files["/registry.json"] = "<html>";
        Desktop::click("Add from Registry");
        Desktop::click("Refresh");
        QVERIFY(Desktop::shows("This is an older copy."));
        QVERIFY(Desktop::get("Choose Pilot"));
    }

    void aBinaryIsInstalledUpdatedAndRemoved_data()
    {
        QTest::addColumn<QString>("format");
        QTest::newRow("/pilot.zip") << "zip";
        QTest::newRow("/pilot.tar.gz") << "gztar";
        QTest::newRow("/pilot.tar.bz2") << "bztar";
        QTest::newRow("/pilot-1.2.3") << "";
    }
    void aBinaryIsInstalledUpdatedAndRemoved()
    {
        QFETCH(const QString, format);
        const Scratch user;
        RegistryServer registry(user);
        const std::string path = QTest::currentDataTag();
        const std::string bytes = registry.files[path] =
            format.isEmpty() ? launcher(user) : packed(user, format.toStdString());
        registry.list(Json::array({listed("Pilot", binary(registry.urlOf(path), sha256Of(bytes)))}));
        const Desktop desktop(user);
        openSettings(desktop, "agents");
        chooseListed("Pilot");
        Desktop::click("Add and start");
        QVERIFY(Desktop::shows("needs a sign-in"));
        QCOMPARE(givenTo(user, profileOf(user))["PILOT_MODE"], "quiet");

        user.write(profileOf(user) / "account", "");
        registry.list(Json::array({listed("Pilot", binary(registry.urlOf(path), ""), "2.0.0")}));
        Desktop::pick("More for Pilot", "Update");
        Desktop::click("Choose Pilot");
        auto *accept = Desktop::get<QCheckBox>("Install it although it has no checksum to verify");
        QVERIFY(!Desktop::find("Update and start")->isEnabled());
        accept->click();
        Desktop::click("Update and start");
        QVERIFY(Desktop::shows("ready"));
        QVERIFY(saves(user, "acp-agents.json", {"agents", "pilot", "registry", "version"}, "2.0.0"));
        QCOMPARE(folderCount(user, "acp-programs"), 1);

        Desktop::pick("More for Pilot", "Remove");
        Desktop::click("Remove agent");
        QVERIFY(eventually([&] { return folderCount(user, "acp-programs") == 0; }));
    }

    void aDownloadThatIsWrongOrCancelledLeavesNothing()
    {
        const Scratch user;
        RegistryServer registry(user);
        const Path outside = user.write(user.root / "outside", "");
        const auto served = [&](const std::string &path, const std::string &bytes, const char *command) {
            return binary(registry.urlOf(path), sha256Of(registry.files[path] = bytes), command);
        };
        const std::string link =
            fill("link = TarInfo('run'); link.type = b'2'; link.linkname = '%1'; out.addfile(link)", outside);
        registry.list(
            {listed("Forged", binary(registry.urlOf("/bare"), sha256Of("other"))),
             listed("Climber", served("/up.tar", packed(user, "", "out.addfile(TarInfo('../up'))"), "up")),
             listed("Link", served("/link.tar", packed(user, "", link), "run")),
             listed("Stray", served("/bare", "x", "../../run")),
             listed("Package", served("/pilot.deb", "x", "run")),
             listed("Unchecked", binary(registry.urlOf("/bare"), "")),
             listed("Endless", binary(registry.urlOf("/endless.zip"), sha256Of("")))});
        const Desktop desktop(user);
        openSettings(desktop, "agents");
        Desktop::click("Add from Registry");
        for (const auto &[name, outcome] :
             std::vector<std::pair<QString, QString>>{{"Forged", "does not have the Registry's checksum"},
                                                      {"Climber", "would write outside its folder"},
                                                      {"Link", "has no program run"},
                                                      {"Stray", "has no program ../../run"},
                                                      {"Package", "cannot install a file like pilot.deb"},
                                                      {"Endless", "Downloaded"}}) {
            Desktop::click("Choose " + name);
            Desktop::click("Add and start");
            QVERIFY(Desktop::shows(outcome));
            Desktop::click("Cancel");
            QVERIFY(eventually([&] { return folderCount(user, "acp-programs") == 0; }));
        }

        Connection &host = desktop.connection();
        api::InstallAcpAgentParams unchecked{
            wait(host.call<api::ReadAcpRegistry>(false, {})).agents.back().distributions.front()};
        const auto refusal = [&] {
            return errorOf([&] { wait(host.stream<api::InstallAcpAgent>(unchecked, [](auto) {}, {})); });
        };
        QVERIFY(refusal().contains("has no checksum"));
        unchecked.distribution.args = {"--not-listed"};
        QVERIFY(refusal().contains("has changed"));
        QVERIFY(!user.exists(user.graftHome / "acp-agents.json"));
    }
};

QTEST_MAIN(AgentSettingsTest)
#include "agentsettings_test.moc"
