#include "host/credentials.h"
#include "host/fs.h"
#include "host/paths.h"
#include "workbench.h"

#include <random>

using namespace graft;
using namespace graft::test;
using namespace std::string_literals;

namespace {

std::string repeated(std::string_view text, int count)
{
    return QByteArray(text.data(), qsizetype(text.size())).repeated(count).toStdString();
}

std::string patched(const std::string &text, const api::FileDiff &diff)
{
    const QStringList old = qs(text).split('\n', Qt::SkipEmptyParts);
    std::string result;
    int next = 0;
    const auto copyUpTo = [&](qsizetype end) {
        while (next < end)
            result += old[next++].toStdString() + "\n";
    };
    for (const api::DiffHunk &hunk : diff.hunks) {
        copyUpTo(hunk.oldStart - 1);
        for (const std::string &line : hunk.lines) {
            if (line[0] != '+' && old.value(next++) != qs(line.substr(1)))
                return "the diff does not fit";
            if (line[0] != '-')
                result += line.substr(1) + "\n";
        }
    }
    copyUpTo(old.size());
    return result;
}

} // namespace

class FileToolsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void readNumbersLinesAndSaysHowToGoOn()
    {
        Workbench w;
        w.write("a.txt", "\xef\xbb\xbfone\r\n\r\nthree\nfour");
        QCOMPARE(w.readFile("a.txt"), "1\tone\n2\t\n3\tthree\n4\tfour\n");
        QCOMPARE(fromJson<api::LookupReport>(w.last.meta).count, 4);
        QCOMPARE(w.call("read", {{"file_path", "a.txt"}, {"offset", 2}, {"limit", 2}}),
                 "2\t\n3\tthree\n[More follows. Continue with offset 4.]");
        VERIFY_CONTAINS(w.call("read", {{"file_path", "a.txt"}, {"offset", 9}}), "ends at line 4");
        VERIFY_CONTAINS(w.readFile(w.write("empty", "")), "is empty");
    }

    void readIsBoundedForHugeFilesAndCutsBetweenCharacters()
    {
        Workbench w;
        w.write("huge", "x" + repeated("🙂", 5'000'000) + "\nsecond\n");
        const std::string text = w.readFile("huge");
        QVERIFY(text.size() < 3000 && QByteArrayView(text).isValidUtf8());
        QVERIFY(text.ends_with(
            "20000001 bytes. Continue with bash: sed -n 1p FILE | cut -b 1998-21997]\n2\tsecond\n"));
        QCOMPARE(w.sh("sed -n 1p huge | cut -b 1998-21997"), repeated("🙂", 5000) + "\n");
        VERIFY_CONTAINS(w.editFile("huge", "second", "2"), "over the limit");
        w.write("wide", repeated(repeated("x", 1000) + "\n", 1000));
        QVERIFY(w.readFile("wide").size() < 60'000);
    }

    void whatIsNotTextIsDescribedOrRefused()
    {
        Workbench w({}, "mkfifo pipe; mkdir folder; ln -s loop loop");
        VERIFY_CONTAINS(w.readFile(w.write("blob", "a\0b"s)), "binary file of 3 bytes");
        VERIFY_CONTAINS(w.readFile("pipe"), "pipe, socket or device");
        VERIFY_CONTAINS(w.writeFile("pipe", "x"), "pipe, socket or device");
        VERIFY_CONTAINS(w.readFile("folder"), "is a folder");
        VERIFY_CONTAINS(w.readFile("loop"), "loop of symbolic links");
        VERIFY_CONTAINS(w.readFile("missing"), "No such file");
        VERIFY_CONTAINS(w.readFile("a\0b"s), "NUL");
        QVERIFY(w.last.isError);
    }

    void editChangesOnlyTheBytesThatItMust()
    {
        const std::array<std::string, 4> cases[]{
            {"one\r\ntwo\r\nthree\nfour\r\n", "one\ntwo", "one\n1.5\ntwo",
             "one\r\n1.5\r\ntwo\r\nthree\nfour\r\n"},
            {"a\r\nb\nc\r\n", "a\nb\nc", "A\nB\nC", "A\r\nB\nC\r\n"},
            {"a\r\nb", "b", "b\nc", "a\r\nb\r\nc"},
            {"a\r\nb\r\nc\r\n", "\nb", "", "a\r\nc\r\n"},
            {"a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"},
            {"\xef\xbb\xbfx = 1\n", "x = 1", "y = 2", "\xef\xbb\xbfy = 2\n"},
            {"caf\xe9\nx = 1\n", "1", "2", "caf\xe9\nx = 2\n"},
            {"\xff\xfex\0\r\0\n\0"s, "x", "é\ny", "\xff\xfe\xe9\0\r\0\n\0y\0\r\0\n\0"s},
            {"cost $1 & \\1", "cost", "$& %1", "$& %1 $1 & \\1"}};
        Workbench w;
        for (const auto &[before, from, to, after] : cases) {
            w.readFile(w.write("a", before));
            VERIFY_CONTAINS(w.editFile("a", from, to), "Changed a");
            QCOMPARE(w.read("a"), after);
        }
    }

    void anEditThatIsUnclearOrLossyChangesNothing()
    {
        Workbench w;
        w.readFile(w.write("a", "caf\xe9 x x\n"));
        VERIFY_CONTAINS(w.editFile("a", "x", "y"), "occurs 2 times");
        VERIFY_CONTAINS(w.editFile("a", "z", "y"), "not in the file");
        VERIFY_CONTAINS(w.editFile("a", "", "y"), "empty");
        VERIFY_CONTAINS(w.editFile("a", "x x", "é"), "not UTF-8");
        VERIFY_CONTAINS(w.writeFile("a", "caf\uFFFD y\n"), "not UTF-8");
        VERIFY_CONTAINS(w.editFile("new", "x", "y"), "does not exist");
        QCOMPARE(w.read("a"), "caf\xe9 x x\n");
        w.editFile("a", "x", "xx", true);
        QCOMPARE(w.read("a"), "caf\xe9 xx xx\n");
    }

    void writeMakesFoldersAndKeepsAFilesConventions()
    {
        Workbench w;
        QCOMPARE(w.writeFile("new/deep/a", "1\n2\n"), "Created new/deep/a (+2 -0 lines).");
        QVERIFY(fromJson<api::FileDiff>(w.last.meta).created);
        w.readFile(w.write("b", "\xef\xbb\xbfold\r\n"));
        w.writeFile("b", "x\ny\n");
        QCOMPARE(w.read("b"), "\xef\xbb\xbfx\r\ny\r\n");
        QCOMPARE(w.asUser("ls -A . new/deep | xargs"), ".: b new new/deep: a\n");
    }

    void savingKeepsModesAndLinksAndRespectsReadOnly()
    {
        Workbench w(
            {},
            "echo 1 | tee real first frozen; chmod 751 real; ln -s real link; ln first second; chmod 444 frozen");
        for (const char *name : {"link", "first", "frozen"}) {
            w.readFile(name);
            w.editFile(name, "1", "2");
        }
        VERIFY_CONTAINS(api::textOf(w.last.content), "read-only");
        QCOMPARE(w.asUser("readlink link; stat -c %a real; cat real second frozen"), "real\n751\n2\n2\n1\n");
    }

    void aFileMustBeReadAndUnchangedThoughItMayBeTouched()
    {
        Workbench w;
        w.write("a", "old\n");
        VERIFY_CONTAINS(w.writeFile("a", "mine"), "Read the file");
        w.readFile("a");
        w.asUser("touch -d 2001-01-01 a");
        VERIFY_CONTAINS(w.editFile("a", "old", "one"), "Changed");
        VERIFY_CONTAINS(w.editFile("a", "one", "two"), "Changed");
        w.asUser("cp -p a b; echo won > a; touch -r b a");
        VERIFY_CONTAINS(w.writeFile("a", "mine"), "changed since");
        w.readFile("a");
        w.openSession(w.work);
        VERIFY_CONTAINS(w.writeFile("a", "mine"), "Read the file");
        QCOMPARE(w.read("a"), "won\n");
    }

    void aDiffTurnsTheOldTextIntoTheNew()
    {
        Workbench w;
        std::mt19937 random(1);
        for (const int size : {0, 1, 5, 30, 30, 30, 200, 3000}) {
            std::string before;
            std::string after;
            for (int line = 0; line < size; ++line) {
                const std::string text = fill("%1\n", random() % 40);
                before += text;
                after += random() % 12 == 0   ? ""
                         : random() % 12 == 0 ? fill("%1\n%2", random() % 50, text)
                                              : text;
            }
            w.readFile(w.write("a", before));
            w.writeFile("a", after);
            const auto diff = fromJson<api::FileDiff>(w.last.meta);
            QCOMPARE(patched(before, diff), after);
            QVERIFY(diff.added + diff.removed <= 3 + size / 4);
        }
    }

    void theDiffOfALargeRewriteIsBounded()
    {
        Workbench w;
        std::string rising;
        std::string falling;
        for (int line = 0; line < 100'000; ++line) {
            rising += fill("%1\n", line);
            falling += fill("%1\n", 100'000 - line);
        }
        w.readFile(w.write("a", rising));
        w.writeFile("a", falling);
        QVERIFY(fromJson<api::FileDiff>(w.last.meta).truncated && dumpJson(w.last.meta).size() < 200'000);
        QCOMPARE(w.read("a"), falling);
    }

    void aChangeIsShownWholeForApprovalOrNotAskedAbout()
    {
        Workbench w;
        const std::string line = std::string(200'000, 'x') + "end";
        w.allow();
        VERIFY_CONTAINS(w.writeFile("../a", line + "\nlast\n"), "Created");
        QCOMPARE(join(w.asked.at(0).diff->hunks.at(0).lines, ""), "+" + line + "+last");

        const std::string huge(3 << 20, 'x');
        VERIFY_CONTAINS(w.writeFile("../b", huge), "too large for them to read");
        QVERIFY(w.asked.size() == 1 && !w.exists(w.root / "b"));
        w.tree->service<Approval>().allow(w.tree->root, fill("write '%1/b'", w.root));
        VERIFY_CONTAINS(w.writeFile("../b", huge), "Created");
    }

    void aWriteOutsideAsksWithItsDiffAndLooksAgainAfterTheWait()
    {
        Workbench w({}, "echo old > ../a; ln -s ../a link; ln -s ../absent dangling; mkdir ../in ../other");
        w.readFile("link");
        w.answer.message = "Use the workspace";
        VERIFY_CONTAINS(w.writeFile("link", "new\n"), "Use the workspace");
        VERIFY_CONTAINS(w.writeFile("dangling", "new\n"), "refused");
        QCOMPARE(w.asked[0].subject, (w.root / "a").string());
        QCOMPARE(join(w.asked[0].diff->hunks.at(0).lines, " "), "-old +new");

        w.allow();
        w.whileAsking = [&] { w.write("../a", "the user's\n"); };
        VERIFY_CONTAINS(w.writeFile("link", "new\n"), "in the meantime");
        w.whileAsking = [&] {
            remove(w.root / "in");
            create_directory_symlink("other", w.root / "in");
        };
        VERIFY_CONTAINS(w.writeFile("../in/b", "new\n"), "in the meantime");
        QVERIFY(w.read("../a") == "the user's\n" && !w.exists("../other/b") && !w.exists("../absent"));
        w.whileAsking = [] {};
        w.writeFile("../c", "new");
        QCOMPARE(w.read("../c"), "new");
    }

    void aLinkThatACommandKeepsSwappingLetsNothingThrough()
    {
        Workbench w({}, "mkdir ~/.ssh; echo hush > ~/.ssh/key");
        w.sh("while :; do mkdir d; echo plain > d/key; rm -rf d; ln -s ~/.ssh d; rm -rf d; done 2>/dev/null",
             {{"run_in_background", true}});
        for (int attempt = 0; attempt < 200; ++attempt) {
            QVERIFY(!w.readFile("d/key").contains("hush"));
            w.writeFile(fill("d/%1", attempt), "x");
        }
        QCOMPARE(entriesIn(w.home / ".ssh").size(), size_t(1));
    }

    void searchFindsFilesAndLines()
    {
        Workbench w(
            {}, "git init -q; mkdir -p src/deep build; echo build > .gitignore; printf 'needle\\0' > blob;"
                "printf 'a\\r\\n-needle\\r\\n' | tee src/a.c src/deep/b.h build/c.c .hidden");
        QCOMPARE(w.call("glob", {{"pattern", "*.{c,h}"}}), "src/a.c\nsrc/deep/b.h\n");
        QCOMPARE(w.call("glob", {{"pattern", "./src/*.c"}}), "src/a.c\n");
        QCOMPARE(w.call("glob", {{"pattern", "deep/*"}, {"path", "src"}}), "src/deep/b.h\n");
        QCOMPARE(w.call("glob", {{"pattern", "HEAD"}}), "No matches.\n");
        QCOMPARE(w.call("grep", {{"pattern", "-needle$"}}),
                 ".hidden\n2:-needle\nsrc/a.c\n2:-needle\nsrc/deep/b.h\n2:-needle\n");
        QCOMPARE(fromJson<api::LookupReport>(w.last.meta).count, 3);
        QCOMPARE(w.call("grep", {{"pattern", "need"}, {"include", "*.h"}}), "src/deep/b.h\n2:-needle\n");
        QCOMPARE(w.call("grep", {{"pattern", "^a"}, {"path", "build/c.c"}}), "build/c.c\n1:a\n");
        QCOMPARE(w.call("grep", {{"pattern", "a"}, {"include", "*.none"}}), "No matches.\n");
        VERIFY_CONTAINS(w.call("grep", {{"pattern", "("}}), "unclosed group");
        VERIFY_CONTAINS(w.call("grep", {{"pattern", "a"}, {"path", "missing"}}), "No such file");
        w.write("many", repeated("match" + repeated("x", 5000) + "\n", 2000));
        const std::string text = w.call("grep", {{"pattern", "match"}});
        QVERIFY(text.size() < 50'000 && text.contains("There are more"));
    }

    void noGlobBringsBackWhatGitIgnores()
    {
        Workbench w(
            {},
            "mkdir -p src/a-b lib/p env ../far; printf 'lib\\n*.log\\n' > .gitignore; echo '*' > env/.gitignore;"
            "echo hit | tee top.js src/a.js src/a-b/é.ts src/x.log lib/p/i.js env/e.js ../far/f.js");
        const auto glob = [&](const std::string &pattern, const std::string &path = {}) {
            return w.call("glob", {{"pattern", pattern}, {"path", path}});
        };
        for (const char *all : {"*", "**", "**/*"}) {
            QCOMPARE(glob(all), ".gitignore\nsrc/a-b/é.ts\nsrc/a.js\ntop.js\n");
            QCOMPARE(w.call("grep", {{"pattern", "hit"}, {"include", all}}),
                     "src/a-b/é.ts\n1:hit\nsrc/a.js\n1:hit\ntop.js\n1:hit\n");
        }
        QCOMPARE(glob("lib/**"), "No matches.\n");
        QCOMPARE(glob("*", "lib"), "lib/p/i.js\n");
        QCOMPARE(glob("*.js", "env"), "env/e.js\n");
        QCOMPARE(glob("src/a-b/?.[!j]s"), "src/a-b/é.ts\n");
        QCOMPARE(glob("{src/*.js,top.*}"), "src/a.js\ntop.js\n");
        QCOMPARE(glob("!*.js", "src"), "src/a-b/é.ts\n");
        QCOMPARE(glob(w.work / "src/*.js"), "src/a.js\n");
        QCOMPARE(glob(w.work / "*.js", "."), "top.js\n");
        QCOMPARE(glob(w.root / "far/*.js"), fill("%1/far/f.js\n", w.root));
        VERIFY_CONTAINS(glob(w.root / "far/*.js", "src"), "not inside path");
        VERIFY_CONTAINS(glob("*.{js"), "malformed");
        w.openSession(w.work / "env");
        QCOMPARE(glob("*.js"), "e.js\n");
    }

    void knownKeysAreMaskedAndCannotBeOverwrittenByTheirMask()
    {
        const std::string settings = "A=sk-scripted-secret\nB=sk-kept-in-the-store\nC=1\n";
        Workbench w;
        wait(w.tree->service<Credentials>().write("mine", "https://example.org", "sk-kept-in-the-store", {}));
        w.write(w.home / ".bashrc", settings);
        const std::string masked = "A=[masked secret: DEEPSEEK_API_KEY]\nB=[masked secret: stored key]\n";
        w.tree->root.on<SessionAppended>([&](Session *, const api::SessionEvent &event) {
            if (const auto draft = event.as<api::ToolOutput>(); draft && draft->text.starts_with(masked))
                w.write("seen", "");
        });
        QCOMPARE(w.sh("cat ~/.bashrc; until [ -e seen ]; do sleep 0.05; done", {{"timeoutMs", 20'000}}),
                 masked + "C=1\n");
        QVERIFY(!dumpJson(w.last.meta).contains("sk-"));
        VERIFY_CONTAINS(w.call("grep", {{"pattern", "sk-"}, {"path", "~/.bashrc"}}), "1:A=[masked");
        VERIFY_CONTAINS(w.readFile("~/.bashrc"), "2\tB=[masked");

        w.allow();
        VERIFY_CONTAINS(w.writeFile("~/.bashrc", masked), "would destroy");
        VERIFY_CONTAINS(w.sh(fill("echo '%1' > copy", masked)), "would destroy");
        QCOMPARE(w.read(w.home / ".bashrc"), settings);
        w.editFile("~/.bashrc", "C=1", "C=2");
        for (const Json &diff : {w.last.meta, toJson(w.asked.at(0))})
            QVERIFY(dumpJson(diff).contains("B=[masked") && !dumpJson(diff).contains("sk-"));
        QCOMPARE(w.read(w.home / ".bashrc"), "A=sk-scripted-secret\nB=sk-kept-in-the-store\nC=2\n");
    }

    void thePasswordInAVariablesAddressIsMasked()
    {
        const Scratch user({bash("echo $SHOP_URL")});
        qputenv("SHOP_URL", "postgres://me:a-long-password@db:5432/shop");
        user.run();
        QCOMPARE(user.results().at(0), "postgres://me:[masked secret: SHOP_URL]@db:5432/shop\n");
    }

    void eachWorkspaceHasALastingCacheOfItsOwn_data() { addSandboxes(); }
    void eachWorkspaceHasALastingCacheOfItsOwn()
    {
        QFETCH(QString, patch);
        Workbench w(patch.toStdString(), "mkdir -p ../other ~/.cache/ms-playwright");
        QCOMPARE(
            w.sh(
                "mkdir $npm_config_cache && echo kept > $XDG_CACHE_HOME/npm/a; echo $PLAYWRIGHT_BROWSERS_PATH"),
            fill("%1/.cache/ms-playwright\n", w.home));
        VERIFY_CONTAINS(w.sh("touch ~/.cache/a 2>&1 | tr A-Z a-z; false"), "sandbox may be");
        w.openSession(w.work);
        QCOMPARE(w.sh("cat $npm_config_cache/a"), "kept\n");
        w.openSession(w.root / "other");
        VERIFY_CONTAINS(w.sh("cat $npm_config_cache/a"), "No such file");
    }

    void npmKeepsItsRegistriesWithoutTheirCredentials()
    {
        Workbench w;
        w.write(w.home / ".npmrc",
                "\xef\xbb\xbfregistry = https://me:hush@example.org/all/ ; hush\r\n"
                "//example.org/:_authToken=hush\n_auth=hush\n@corp:registry=https://example.org/@corp/\n");
        QCOMPARE(w.sh("cat ~/.npmrc $npm_config_userconfig"),
                 "registry = https://example.org/all/\n@corp:registry=https://example.org/@corp/\n");
    }

    void pipKeepsItsIndexesWithoutTheirCredentials()
    {
        Workbench w({}, "mkdir -p ~/.pip ~/.config/pip");
        w.write(w.home / ".pip/pip.conf",
                "[global]\nindex_url = https://old.example.org/\nproxy=me:hush@gate:80\n");
        w.write(w.home / ".config/pip/pip.conf",
                "# hush\r\n[global]\r\nindex-url: https://me:hush@example.org/simple\r\n\r\n"
                "extra-index-url =\r\n    https://hush@example.org/more\r\n");
        QCOMPARE(w.sh("cat ~/.pip/* ~/.config/pip/* 2>/dev/null; cat $PIP_CONFIG_FILE"),
                 "[global]\nextra-index-url = \n  https://example.org/more\n"
                 "index-url = https://example.org/simple\nproxy = gate:80\n");
    }

    void yarnsSettingsArePrivateOnlyIfTheyHoldALogin()
    {
        const std::string show = "cat ~/.yarnrc.yml; echo $YARN_ENABLE_NETWORK";
        const std::string plain = "echo 'npmRegistryServer: https://example.org' > ~/.yarnrc.yml";
        QCOMPARE(Workbench({}, plain).sh(show), "npmRegistryServer: https://example.org\n\n");
        QCOMPARE(Workbench({}, plain + "; echo 'npmAuthToken: hush' >> ~/.yarnrc.yml").sh(show), "false\n");
    }

    void nothingRememberedChangesAFileInAReadOnlySession()
    {
        Workbench w({}, "mkdir ~/notes");
        const std::string note = w.home / "notes/a";
        const Json unsandboxed{{"unsandboxed", true}};
        w.allow(api::ApprovalOutcome::AllowedAlways);
        w.writeFile(note, "one");
        w.sh("touch b", unsandboxed);
        std::filesystem::remove(w.work / "b");

        w.agent->session().append(api::PermissionChoice{api::PermissionPreset::ReadOnly});
        w.refuse();
        VERIFY_CONTAINS(w.writeFile(note, "two"), "refused");
        VERIFY_CONTAINS(w.sh("touch b", unsandboxed), "refused");
        QVERIFY(!w.exists("b") && !w.asked.back().rule);

        w.tree->service<Approval>().allow(w.tree->root, "unconfined touch b");
        w.sh("touch b", unsandboxed);
        QVERIFY(w.exists("b"));
    }

    void aHomeThatTheUserMadeIsClosedToOthers()
    {
        const Workbench w({}, "chmod 755 ~/.graft");
        QCOMPARE(status(w.graftHome).permissions(), std::filesystem::perms::owner_all);
    }

    void sharedMemoryAndTerminalsWorkOnlyWhereTheyAreTheSandboxsOwn()
    {
        const std::string use = "exec 3<>/dev/ptmx && f=$(mktemp -p /dev/shm) && rm $f && echo works";
        QCOMPARE(Workbench().sh(use), "works\n");
        VERIFY_CONTAINS(Workbench(onlyLandlock).sh("mktemp -p /dev/shm"), "sandbox may be");
    }

    void nothingShowsAPrivateFileUnasked_data()
    {
        addSandboxes();
        QTest::newRow("no sandbox") << qs(noSandbox);
    }
    void nothingShowsAPrivateFileUnasked()
    {
        QFETCH(QString, patch);
        Workbench w(patch.toStdString() + "\n- { id: sandbox-policy, config: { hidden: [.env] } }",
                    "mkdir ~/keys; ln -s keys ~/.ssh; ln -s ~/.ssh link; echo hush open > ~/notes;"
                    "echo hush hush | tee ~/keys/id_key ~/.netrc ~/.graft/id_key .env");
        for (const char *path : {"~/.ssh/id_key", "~/keys/id_key", "link/id_key", "~/.graft/id_key", ".env",
                                 "/proc/self/environ"}) {
            VERIFY_CONTAINS(w.readFile(path), "refused");
            VERIFY_CONTAINS(w.editFile(path, "absent", "x"), "refused");
            VERIFY_CONTAINS(w.call("grep", {{"pattern", "."}, {"path", path}}), "refused");
            QVERIFY(w.asked.back().need == api::Need::Read && !w.asked.back().rule);
        }
        QCOMPARE(w.call("grep", {{"pattern", "hush"}, {"path", ".."}}),
                 fill("%1/notes\n1:hush open\n", w.home));
        QCOMPARE(w.call("glob", {{"pattern", "id_*"}, {"path", "~"}}), "No matches.\n");
        w.allow();
        VERIFY_CONTAINS(w.readFile("~/.netrc"), "hush hush");
        VERIFY_CONTAINS(w.call("grep", {{"pattern", "hush"}, {"path", "~/.ssh"}}), "hush hush");
    }

    void theSixToolsAreDescribedBriefly()
    {
        const Workbench w;
        size_t bytes = 0;
        int count = 0;
        for (const api::ToolSchema &schema : w.tree->service<Tools>().schemas({})) {
            if (QStringList{"bash", "read", "write", "edit", "glob", "grep"}.contains(qs(schema.name))) {
                bytes += schema.description.size() + schema.parameters.size();
                ++count;
            }
        }
        QVERIFY(count == 6 && bytes < 3500);
    }
};

QTEST_GUILESS_MAIN(FileToolsTest)
#include "filetools_test.moc"
