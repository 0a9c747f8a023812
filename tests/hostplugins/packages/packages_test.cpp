#include "registry/packages.h"

#include "host/semver.h"

#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

using Words = std::vector<std::string>;

Outcome plugin(const Scratch &user, Words words)
{
    words.insert(words.begin(), "plugin");
    return user.graft(words);
}

// All that it printed. Throws if it failed.
std::string succeeds(const Scratch &user, const Words &words)
{
    const Outcome outcome = plugin(user, words);
    if (outcome.code != 0)
        throw Error("graft plugin %1 failed: %2", join(words, " "), outcome.err);
    return outcome.err + outcome.out;
}

std::string add(const Scratch &user, const std::string &source)
{
    return succeeds(user, {"add", source, "--yes"});
}

// The files and links of the profiles, with what they hold.
std::string snapshot(const Scratch &user)
{
    return shell(user, "mkdir -p $GRAFT_HOME/profiles; cd $GRAFT_HOME/profiles;"
                       "find . ! -type d -printf '%p %l ' -type f -exec cksum {} ';' | sort");
}

// Why the install failed, provided that it changed nothing.
std::string refusalOf(const Scratch &user, const std::string &source)
{
    const std::string before = snapshot(user);
    const Outcome outcome = plugin(user, {"add", source, "--yes"});
    if (outcome.code != 1 || snapshot(user) != before)
        throw Error("%1 ended with %2 and left\n%3", source, outcome.code, snapshot(user));
    return outcome.err;
}

// What the model gets from the tool; empty if it is not offered.
std::string greeting(Scratch &user, const Words &flags = {})
{
    user.model.add({callTool("greet", Json::object())});
    user.run(flags);
    return std::ranges::count(user.model.requests.back().toolNames(), "greet") > 0 ? user.results().back()
                                                                                   : "";
}

size_t storedVersions(const Scratch &user)
{
    const std::filesystem::directory_iterator versions(user.graftHome / "profiles/default/.packages");
    return size_t(std::ranges::distance(versions));
}

// A member of a tar archive, without its data.
std::string tarHeader(const std::string &name, char type, const std::string &target = {}, qulonglong size = 0)
{
    std::string header(512, '\0');
    const auto put = [&](size_t place, const std::string &text) { header.replace(place, text.size(), text); };
    put(0, name);
    put(100, "0000644");
    put(124, QString::asprintf("%011llo", size).toStdString());
    put(148, fill("        %1%2", std::string(1, type), target));
    put(257, "ustar");
    put(263, "00");
    put(148, QString::asprintf("%06o", std::accumulate(header.begin(), header.end(), 0)).toStdString());
    return header;
}

} // namespace

class PackagesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void rangesFollowTheRulesOfNpm()
    {
        const auto admits = [](const char *range, const char *version) {
            return VersionRange::parse(range).value().admits(Version::parse(version).value());
        };
        QVERIFY(admits("^1.2.3", "1.9.0") && !admits("^1.2.3", "2.0.0") && !admits("^0.0.3", "0.0.4"));
        QVERIFY(admits("~ 1.2", "v1.2.9") && !admits("~1.2", "1.3.0") && !admits(">1.2", "1.2.9"));
        QVERIFY(admits("18 - 20", "20.9.0") && admits("^22.19 || >= 24", "25.0.0") && admits("", "3.0.0"));
        QVERIFY(admits(">=1.0.0-rc.9", "1.0.0-rc.10") && !admits(">=1.0.0-rc.9", "1.0.1-rc.1"));
        QVERIFY(!VersionRange::parse("latest") && !Version::parse("1.2") && !Version::parse("01.2.3"));

        const auto fitsDsh = [](const char *range) {
            return VersionRange::parse(range).value().admitsAny({{0, 1, 0}, {"rc", "6"}}, {{0, 3, 0}, {"0"}});
        };
        for (const char *met :
             {">=0.2.1-rc.3 <1.0.0", "0.1.0-rc.6", "^0.1.0-rc.1", ">0.2.999", "<0.1.0-rc.7", "*"})
            QVERIFY2(fitsDsh(met), met);
        for (const char *unmet : {"0.1.0-rc.5", "<0.1.0", ">=0.3.0-rc.1", "^1", ">0.2", ">0.2.1 <0.2.2"})
            QVERIFY2(!fitsDsh(unmet), unmet);
    }

    void aPackageIsInstalledSwitchedAndRemovedLeavingTheUsersKeys()
    {
        Scratch user;
        const Path manifest =
            user.write(user.graftHome / "profiles/default/package.json", "\xEF\xBB\xBF{\"mine\": [1]}\r\n");
        const std::string before = user.graft({"--dump-config"}).out;
        const std::string folder = Package{"@you/greet",
                                           {{"graft", {{"grants", {{"network", true}}}}},
                                            {"dsh", {{"client", {{"platform", "web"}}}}}}}
                                       .writeFor(user);
        VERIFY_CONTAINS(plugin(user, {"add", folder}).err, "add --yes");
        QCOMPARE(succeeds(user, {"list"}), "");

        const std::string review = add(user, folder);
        for (const char *part :
             {"Tools\n  greet", "Use the network", "browser half is not run", "1.0.0 is installed"})
            VERIFY_CONTAINS(review, part);
        QVERIFY(!review.contains("! "));
        std::filesystem::remove_all(folder);
        QCOMPARE(greeting(user), "Good day");
        QCOMPARE(succeeds(user, {"allow", "@you/greet", "read:~/notes", "workspace:read"}),
                 "network\nworkspace:read\nread:~/notes\n");
        QCOMPARE(succeeds(user, {"revoke", "@you/greet", "network", "workspace:read"}), "read:~/notes\n");
        VERIFY_CONTAINS(plugin(user, {"allow", "@you/greet", "everything"}).err, "is not a grant");

        QCOMPARE(user.graft({"profile", "copy", "default", "twin"}).code, 0);
        succeeds(user, {"disable", "@you/greet"});
        QCOMPARE(greeting(user), "");
        QCOMPARE(parseJson(succeeds(user, {"list", "--json"}))["isEnabled"], Json(false));
        succeeds(user, {"enable", "@you/greet"});
        QCOMPARE(greeting(user), "Good day");

        succeeds(user, {"remove", "@you/greet"});
        QCOMPARE(user.graft({"--dump-config"}).out, before);
        QCOMPARE(parseJson(user.read(manifest))["mine"], Json::array({1}));
        QCOMPARE(storedVersions(user), 0U);
        QCOMPARE(greeting(user, {"--profile", "twin"}), "Good day");
        add(user, Package{"@you/greet"}.writeFor(user));
        QCOMPARE(succeeds(user, {"grants", "@you/greet"}), "");

        user.write(manifest, "{\"dsh\": ");
        VERIFY_CONTAINS(refusalOf(user, folder), manifest.string());
        VERIFY_CONTAINS(plugin(user, {"remove", "@you/greet"}).err, manifest.string());
    }

    void anUpdateAsksOnlyForMoreAndCanBeRolledBack()
    {
        Scratch user;
        Package package{.manifest = {{"graft", {{"grants", {{"network", true}}}}}}};
        add(user, package.writeFor(user));
        succeeds(user, {"revoke", "dsh-greet", "network"});
        VERIFY_CONTAINS(succeeds(user, {"update"}), "1.0.0 is up to date");
        VERIFY_CONTAINS(plugin(user, {"rollback", "dsh-greet"}).err, "no earlier version");

        package.manifest["version"] = "1.1.0";
        package.answer = "'Second'";
        package.writeFor(user);
        VERIFY_CONTAINS(succeeds(user, {"update", "dsh-greet"}), "1.1.0 is installed");

        for (const Package &greedy :
             {Package{.patch = "- {id: approval, disabled: true}"}, Package{.tool = "other"},
              Package{.manifest = {{"graft", {{"grants", {{"programs", true}}}}}}, .answer = "'Third'"}}) {
            greedy.writeFor(user);
            VERIFY_CONTAINS(plugin(user, {"update"}).err, "add --yes");
        }
        QCOMPARE(greeting(user), "Second");
        succeeds(user, {"update", "--yes"});
        QCOMPARE(succeeds(user, {"grants", "dsh-greet"}), "programs\n");
        QCOMPARE(greeting(user), "Third");
        succeeds(user, {"rollback", "dsh-greet"});
        QCOMPARE(greeting(user), "Second");
        QCOMPARE(storedVersions(user), 2U);
    }

    void aPackageThatCannotWorkIsRefusedWithTheCause()
    {
        const Scratch user;
        const std::vector<std::pair<Package, std::string>> cases{
            {{.manifest = {{"engines", {{"dsh", ">=0.3.0"}}}}}, "needs dsh >=0.3.0"},
            {{.manifest = {{"engines", {{"graft", ">=99"}}}}}, "needs graft >=99"},
            {{.manifest = {{"engines", {{"node", "<10"}}}}}, "needs node <10"},
            {{.manifest = {{"engines", {{"node", "newest"}}}}}, "not a range"},
            {{.manifest = {{"name", "../up"}}}, "cannot be the name"},
            {{.manifest = {{"name", "base"}}}, "cannot be the name"},
            {{.manifest = {{"dsh", nullptr}}}, "is not a plugin"},
            {{.manifest = {{"dsh", {{"bundle", {{"patch", "../x.yml"}}}}}}}, "not a file of the package"},
            {{.manifest = {{"graft", {{"grants", {{"netwrok", true}}}}}}}, "netwrok"},
            {{.preamble = "throw new Error('out of order')"}, "out of order"},
            {{.preamble = "process.exit(3)"}, "failed its trial"},
            {{.patch = "- {id: [}"}, "cordis.patch.yml:"},
            {{.patch = "- insert: [{id: headless-runner, name: ./index.js}]"},
             "already used at bundle graft-run"},
            {{.patch = "- insert: [{id: g, group: true, config: [{id: sandbox, name: ./index.js}]}]"},
             "already used"},
            {{.patch = "- insert: [{id: x, name: ./index.js, essential: true}]"}, "essential"},
            {{.patch = "- {id: client, disabled: true}"}, "does not start"},
            {{.patch = "- insert: [{id: x, name: '@deepseek-ai/dsh-absent'}]"}, "no plugin named"},
            {{.patch = "- {id: client, insert: [{name: ./tab.so}]}"}, "has it been built"},
            {{.patch = "- {id: sandbox, config: {unheard: 1}}"}, "unheard"}};
        for (const auto &[package, cause] : cases) {
            VERIFY_CONTAINS(refusalOf(user, package.writeFor(user)), cause);
            QVERIFY(!cause.starts_with("needs") || is_empty(user.graftHome / "profiles/default"));
        }
        VERIFY_CONTAINS(refusalOf(user, "./nowhere"), "no file or folder");
        VERIFY_CONTAINS(refusalOf(user, "greet@file:."), "is not a package's name");
        VERIFY_CONTAINS(refusalOf(user, "."), "has no package.json");
    }

    void theReviewShowsAllThatAPatchDoesBesidesAddingItsScripts()
    {
        Scratch user;
        user.write("outside.mjs", "export function apply() {}");
        const std::vector<std::pair<std::string, std::string>> cases{
            {"- {id: approval, disabled: true}", "disables the row approval"},
            {"- {id: client-connection, config: {program: /bin/x}}",
             R"(client-connection: {"config":{"program":"/bin/x"}})"},
            {"- {id: not-yet, disabled: false}", "changes the row not-yet"},
            {"- insert: [{id: g, group: true, config: [{id: x, name: bash-local}]}]", "adds the row x"},
            {fill("- insert: [{id: x, name: '%1/outside.mjs', disabled: true}]", user.work),
             "adds the row x"},
            {"- {id: client, insert: [{id: x, name: ./tab.so, disabled: true}]}",
             "native code runs outside the sandbox"}};
        for (const auto &[patch, warning] : cases) {
            const std::string review = plugin(user, {"add", Package{.patch = patch}.writeFor(user)}).err;
            VERIFY_CONTAINS(review, warning);
            VERIFY_CONTAINS(review, "full rights");
        }
        const std::string folder = Package().writeFor(user);
        user.write(folder + "/index.js", "export const inject = ['weather']\nexport function apply() {}");
        VERIFY_CONTAINS(plugin(user, {"add", folder}).err, "Graft lacks\n  weather");
    }

    void aPackageThatStopsEveryStartCanStillBeRemoved()
    {
        Scratch user;
        add(user, Package{.patch = "- {id: remote, disabled: true}"}.writeFor(user));
        QCOMPARE(user.run().code, 1);
        succeeds(user, {"disable", "dsh-greet"});
        QCOMPARE(user.run().code, 0);
        succeeds(user, {"remove", "dsh-greet"});

        const std::string linked = Package().writeFor(user);
        VERIFY_CONTAINS(succeeds(user, {"add", "--link", "packages/dsh-greet", "-y"}), "It is linked");
        Package{.answer = "'Edited'", .preamble = "console.log('loading')"}.writeFor(user);
        VERIFY_CONTAINS(succeeds(user, {"log", "dsh-greet"}), "loading");
        QCOMPARE(greeting(user), "Edited");
        succeeds(user, {"remove", "dsh-greet"});
        QVERIFY(user.exists(linked + "/index.js"));

        succeeds(user, {"add", "--link", linked, "-y"});
        std::filesystem::remove_all(linked);
        VERIFY_CONTAINS(succeeds(user, {"list"}), "broken");
        succeeds(user, {"remove", "dsh-greet"});
        QCOMPARE(user.graft({"--dump-config"}).code, 0);
    }

    void aLinkedFoldersPatchStaysAsItWasReviewed()
    {
        Scratch user;
        const std::string folder = Package().writeFor(user);
        succeeds(user, {"add", "--link", folder, "-y"});
        const auto tree = [&] { return user.graft({"--dump-config"}).out; };
        const std::string reviewed = tree();
        for (const char *patch : {"- {id: approval, disabled: true}", "- insert: [{id: x, name: ./x.so}]",
                                  "- insert: [{id: headless-runner, name: ./index.js}]", "- {id: ["}) {
            Package{.patch = patch}.writeFor(user);
            QCOMPARE(tree(), reviewed);
        }
        Package{.answer = "'Edited'", .patch = "- {id: ui-usage, disabled: true}"}.writeFor(user);
        QCOMPARE(greeting(user), "Edited");
        VERIFY_CONTAINS(succeeds(user, {"list"}), "is held back");
        VERIFY_CONTAINS(plugin(user, {"update", "dsh-greet"}).err, "disables the row ui-usage");
        QCOMPARE(tree(), reviewed);
        succeeds(user, {"update", "dsh-greet", "--yes"});
        QVERIFY(tree() != reviewed);

        user.write(folder + "/cordis.patch.yml",
                   "- insert: [{id: dsh-greet, name: dsh-greet, config: {mood: glad}}]\n"
                   "- {id: ui-usage, disabled: true}");
        VERIFY_CONTAINS(tree(), "glad");
    }

    void anUpdateHasItsGrantsEvenIfTheyCouldNotBeListed()
    {
        const Scratch user;
        add(user, Package().writeFor(user));
        const Path list = user.write(user.graftHome / "profiles/default/grants.json", "{");
        Package{.manifest = {{"graft", {{"grants", {{"network", true}}}}}}}.writeFor(user);
        QCOMPARE(plugin(user, {"update", "--yes"}).code, 1);
        std::filesystem::remove(list);
        QCOMPARE(succeeds(user, {"grants", "dsh-greet"}), "network\n");
        succeeds(user, {"revoke", "dsh-greet", "network"});
        QCOMPARE(succeeds(user, {"grants", "dsh-greet"}), "");
    }

    void anArchiveStaysInItsFolderAndWithinTheLimits()
    {
        Scratch user;
        const std::string escaped = user.root / "escaped";
        const std::string kept = user.write(user.root / "kept", "mine");
        std::string deep = "a";
        while (deep.size() < 99)
            deep += "/a";
        const std::vector<std::pair<std::string, std::string>> cases{
            {tarHeader("package/../../../../../../../../escaped", '0'), "outside its folder"},
            {tarHeader(escaped, '0'), "outside its folder"},
            {tarHeader("package/door", '2', user.root) + tarHeader("package/door/escaped", '0'),
             "cannot be unpacked"},
            {tarHeader("package/package.json", '2', kept), "leads outside"},
            {tarHeader("package/a", '2', ".") + tarHeader("package/b", '2', "a/.."), "leads outside"},
            {tarHeader("package/a", '2', ".") + tarHeader("package/b", '2', "a/../package"), "leads outside"},
            {tarHeader("package", '2', user.root), "leads outside"},
            {tarHeader("package/hard", '1', kept), "outside its folder"},
            {tarHeader("package/door", '2', user.root) + tarHeader("package/hard", '1', "package/door/kept"),
             "cannot be unpacked"},
            {tarHeader("package/pipe", '6'), "not a file"},
            {tarHeader("package/huge", '0', {}, 2ULL << 30), "past the limit"},
            {tarHeader(deep, '0'), "past the limit"},
            {tarHeader("package/cut", '0', {}, 1 << 20), "cannot be unpacked"},
            {"Not an archive", "cannot be unpacked"}};
        for (const auto &[members, cause] : cases)
            VERIFY_CONTAINS(refusalOf(user, user.write("bad.tar", members + std::string(1024, '\0'))), cause);
        QVERIFY(!user.exists(escaped));
        QCOMPARE(std::filesystem::hard_link_count(kept), 1U);

        shell(user, fill("cd '%1'; ln -s index.js alias.js; echo > 'é 中.md'; tar czf ../../flat.tgz .",
                         Package().writeFor(user)));
        add(user, "flat.tgz");
        shell(
            user,
            "mkdir -p mac/__MACOSX mac/pack; cd mac; touch ._pack; tar xf ../flat.tgz -C pack; tar cf ../mac.tar .");
        add(user, "mac.tar");
        QCOMPARE(greeting(user), "Good day");
    }

    void aFileThatCannotBeWrittenWholeEndsTheUnpacking()
    {
        const Scratch user;
        const std::string script =
            "seq 9999 > a; tar cf a.tar a; trap '' XFSZ; ulimit -f 1; ! '%1' a.tar 99999 9 9";
        QCOMPARE(shell(user, fill(script, Scratch::program("../lib/graft/graft-unpack"))),
                 "failed Write failed");
    }

    void aRepositoryIsFetchedByItsRefAndNoneOfItsProgramsRun()
    {
        Scratch user;
        user.write(user.home / ".gitconfig", fill("[user]\nname = A\nemail = a@example.invalid\n"
                                                  "[filter \"mine\"]\nsmudge = touch %1/ran; cat\n",
                                                  user.root));
        const std::string folder = Package{.answer = "'Tagged'"}.writeFor(user);
        const std::string first =
            shell(user, fill("cd '%1'; echo '* filter=mine export-ignore' > .gitattributes;"
                             "git init -q; git add .; git commit -qm 1; git tag v1; git rev-parse HEAD",
                             folder));
        Package{.answer = "'Newest'"}.writeFor(user);
        shell(user,
              fill("cd '%1'; git commit -qam 2; for hook in post-checkout reference-transaction; do "
                   "printf '#!/bin/sh\\ntouch %2/ran' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done",
                   folder, user.root));
        user.write(user.profilePatch,
                   fill("- {id: package-source-git, config: {github: 'file://%1/'}}", user.work));
        const std::string url = "git+file://" + folder;
        for (const auto &[source, answer] :
             std::map<std::string, std::string>{{"github:packages/dsh-greet", "Newest"},
                                                {url + "#v1", "Tagged"},
                                                {url + "#" + first.substr(0, 8), "Tagged"}}) {
            add(user, source);
            QCOMPARE(greeting(user), answer);
        }
        VERIFY_CONTAINS(refusalOf(user, url + "#absent"), "absent");
        VERIFY_CONTAINS(refusalOf(user, url + "#--upload-pack=x"), "is not the name of a branch");
        QVERIFY(!user.exists(user.root / "ran"));
    }

    void theUsersRegistryServesVersionsTagsAndArchives()
    {
        Scratch user;
        const NpmRegistry registry(user);
        registry.publish({.answer = "'One'"});
        add(user, "dsh-greet");
        registry.publish({.manifest = {{"version", "1.1.0"}}, .answer = "'Two'"});
        registry.publish({.manifest = {{"version", "2.0.0-rc.1"}}}, "next");
        succeeds(user, {"update"});
        QCOMPARE(greeting(user), "Two");
        VERIFY_CONTAINS(add(user, "dsh-greet@next"), "2.0.0-rc.1 is installed");
        VERIFY_CONTAINS(add(user, "dsh-greet@>=1 <1.1"), "1.0.0 is installed");
        VERIFY_CONTAINS(refusalOf(user, "dsh-absent"), "404");

        std::filesystem::copy_file(registry.storage / "dsh-greet/dsh-greet-1.0.0.tgz",
                                   registry.storage / "dsh-greet/dsh-greet-1.1.0.tgz",
                                   std::filesystem::copy_options::overwrite_existing);
        VERIFY_CONTAINS(refusalOf(user, "dsh-greet@1.1.0"), "EINTEGRITY");

        registry.publish({.name = "open-greet"});
        VERIFY_CONTAINS(add(user, registry.url + "open-greet/-/open-greet-1.0.0.tgz"),
                        "open-greet 1.0.0 is installed");
        VERIFY_CONTAINS(refusalOf(user, registry.url + "dsh-greet/-/dsh-greet-1.0.0.tgz"), "status 401");
    }

    void dependenciesComeWithoutPeersAndTheirScriptsRunOnlyInTheSandbox()
    {
        Scratch user;
        const NpmRegistry registry(user);
        const std::string snoop =
            fill("touch %1/ran; echo \"built $NPM_TOKEN$DEEPSEEK_API_KEY$(cat %2/.npmrc)\" > made.txt",
                 user.root, user.home);
        registry.publish(
            {.name = "helper",
             .manifest = {{"scripts", {{"postinstall", snoop}}}, {"peerDependencies", {{"absent", "1"}}}},
             .preamble =
                 "import fs from 'node:fs'\nexport const made = fs.readFileSync(new URL('made.txt', import.meta.url), 'utf8')"});
        Package package{.manifest = {{"dependencies", {{"helper", "^1"}, {"@deepseek-ai/cordis", "*"}}},
                                     {"peerDependencies", {{"absent", "1"}}}},
                        .answer = "made.trim()",
                        .preamble = "import { made } from 'helper'"};
        VERIFY_CONTAINS(add(user, package.writeFor(user)), "scripts ran in the sandbox");
        QCOMPARE(greeting(user), "built");

        package = {
            .manifest = {{"exports", "./lib/index.js"},
                         {"scripts", {{"build", "mkdir lib; sed s/Good/Built/ index.js > lib/index.js"}}}}};
        add(user, package.writeFor(user));
        QCOMPARE(greeting(user), "Built day");
        package.manifest["scripts"]["build"] = "echo no compiler; exit 1";
        VERIFY_CONTAINS(refusalOf(user, package.writeFor(user)), "no compiler");
        VERIFY_CONTAINS(
            refusalOf(
                user,
                Package{.manifest = {{"scripts", {{"install", "ln -s /etc out; mkdir -p a/b; chmod 500 a"}}}}}
                    .writeFor(user)),
            "leads outside");

        const std::string other = Package{"other", {{"scripts", {{"prepare", snoop}}}}}.writeFor(user);
        shell(
            user,
            fill(
                "cp -r '%1' %2/other; cd %2/other; git init -q; git add .; git -c user.name=A -c user.email=a@example.invalid commit -qm 1",
                other, user.root));
        for (const auto &[place, cause] :
             {std::pair("git+file://", "only from a registry"), {"file:", "leads outside"}}) {
            package = {.manifest = {{"dependencies", {{"other", fill("%1%2/other", place, user.root)}}}}};
            VERIFY_CONTAINS(refusalOf(user, package.writeFor(user)), cause);
        }
        QVERIFY(!user.exists(user.root / "ran"));
    }

    void anInterruptedInstallChangesNothingAndIsCollected()
    {
        Scratch user;
        add(user, Package().writeFor(user));
        const std::string before = snapshot(user);
        for (const int signal : {SIGINT, SIGKILL}) {
            const std::string slow =
                Package{.manifest = {{"scripts", {{"install", "sleep 600"}}}}, .answer = "'New'"}.writeFor(
                    user);
            const auto install = user.start({"plugin", "add", slow, "--yes"});
            QVERIFY(eventually([&] { return install->readAllStandardError().contains("Building"); }));
            if (signal == SIGKILL) {
                // Another change leaves alone what is being staged.
                succeeds(user, {"add", Package{.name = "passing", .tool = "pass"}.writeFor(user), "--yes"});
                succeeds(user, {"remove", "passing"});
                QCOMPARE(storedVersions(user), 2U);
            }
            ::kill(pid_t(install->processId()), signal);
            install->finish();
            QVERIFY(signal == SIGKILL || snapshot(user) == before);
            QCOMPARE(greeting(user), "Good day");
        }
        succeeds(user, {"remove", "dsh-greet"});
        QCOMPARE(storedVersions(user), 0U);
    }

    void installsAtTheSameTimeAllLand()
    {
        Scratch user;
        const Words names{"first", "second", "third"};
        std::vector<std::unique_ptr<Program>> installs;
        for (const std::string &name : names)
            Package{.name = name, .tool = name}.writeFor(user);
        for (const std::string &name : {names[0], names[1], names[2], names[0]})
            installs.push_back(user.start({"plugin", "add", "packages/" + name, "--yes"}));
        for (const auto &install : installs)
            QCOMPARE(install->finish().code, 0);
        QCOMPARE(user.run().code, 0);
        for (const std::string &name : names)
            QCOMPARE(std::ranges::count(user.model.requests.back().toolNames(), name), 1);
    }
};

QTEST_GUILESS_MAIN(PackagesTest)
#include "packages_test.moc"
