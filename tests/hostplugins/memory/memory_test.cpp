#include "support/asuser.h"

using namespace graft;
using namespace graft::test;

namespace {

Reply save(const std::string &name, const std::string &text, bool replaces = false)
{
    return callTool("memory_save", {{"name", name}, {"text", text}, {"replace", replaces}});
}

Reply search(const std::string &query)
{
    return callTool("memory_search", {{"query", query}});
}

Reply syncNotes(bool keepsBoth = false)
{
    return callTool("memory_sync", {{"keep_both", keepsBoth}});
}

class Keeper : public Scratch
{
public:
    Keeper()
    {
        setGitIdentity(*this);
        need(graft({"plugin", "add", "--yes", MEMORY_PACKAGE}));
    }

    /// A bare repository, and `other`, a clone of it that stands for another machine.
    void addRemote()
    {
        shell(*this, "git init -q --bare ~/remote.git; git clone -q ~/remote.git other");
        need(graft({"plugin", "allow", "graft-memory", "write:~/remote.git"}));
        write(profilePatch, "- { id: memory, config: { remote: ~/remote.git } }");
    }

    void pushFromElsewhere(const std::string &edits) const
    {
        shell(*this,
              fill("cd other; git pull -q || true; %1; git add -A; git commit -qm elsewhere; git push -q",
                   edits));
    }

    std::vector<std::string> turn(std::vector<Reply> calls, const std::vector<std::string> &flags = {})
    {
        model.add(std::move(calls));
        need(run(flags));
        return results();
    }

    std::string inNotes(const std::string &script) const
    {
        return shell(*this, "cd ~/graft-memory; " + script);
    }
    std::string prompt() const
    {
        return model.requests.back().history().at(0).at("content").get<std::string>();
    }

private:
    static void need(const Outcome &outcome)
    {
        if (outcome.code != 0)
            throw Error("graft failed: %1%2", outcome.out, outcome.err);
    }
};

} // namespace

class MemoryTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void notesAreCommittedAndTheIndexStaysFixedWithinASession()
    {
        Keeper user;
        const auto results =
            user.turn({save("-style", "# Tabs {{never}}\nUse spaces."), save("old", "Gone soon"),
                       save("-style", "Lost?"), search("SPACES use"),
                       callTool("memory_forget", {{"name", "old"}}), search("gone"), syncNotes()});
        VERIFY_CONTAINS(results.at(2), "-style.md exists");
        QCOMPARE(results.at(3), "## -style\n# Tabs {{never}}\nUse spaces.");
        VERIFY_CONTAINS(results.at(5), "No note");
        VERIFY_CONTAINS(results.at(6), "There is no remote");
        QCOMPARE(user.inNotes("git log --format=%s; git status --short"),
                 "Forget old.md\nSave old.md\nSave -style.md");

        const std::string first = user.prompt();
        VERIFY_CONTAINS(first, "There are no notes.");
        user.turn({}, {"--continue"});
        QCOMPARE(user.prompt(), first);
        user.turn({});
        VERIFY_CONTAINS(user.prompt(), "- -style: Tabs {{never}}");
    }

    void handEditedNotesWorkAndNamesStayInTheFolder()
    {
        Keeper user;
        user.write(user.home / "graft-memory/hand made.md",
                   "\xef\xbb\xbf---\r\na: b\r\n---\r\n\r\n# By hand\r\nSecond\r\n");
        user.write(user.home / "graft-memory/wide.md", std::string("\xff\xfeW\0i\0d\0e\0", 10));
        user.inNotes("ln -s /etc/passwd link.md; echo x > other.txt");
        std::vector<Reply> calls{search("second"), search("root"), save("hand made", "New", true)};
        for (const char *name : {"../out", "/tmp/out", ".git/config", ".hidden", "a\nb", ""})
            calls.push_back(save(name, "text"));
        const auto results = user.turn(calls);
        VERIFY_CONTAINS(user.prompt(), "- hand made: By hand");
        VERIFY_CONTAINS(user.prompt(), "- wide: Wide");
        QCOMPARE(results.at(0), "## hand made\n---\na: b\n---\n\n# By hand\nSecond");
        VERIFY_CONTAINS(results.at(1), "No note");
        for (size_t index = 3; index < calls.size(); ++index)
            VERIFY_CONTAINS(results.at(index), "cannot name a note");
        VERIFY_CONTAINS(user.inNotes("git show 'HEAD~:hand made.md'"), "By hand");
        QCOMPARE(user.inNotes("git status --short"), "?? other.txt");

        user.write(user.profilePatch, "- { id: memory, config: { folder: ~/elsewhere } }");
        VERIFY_CONTAINS(user.turn({save("a", "b")}).at(0), "graft plugin allow graft-memory write:");
    }

    void aConflictChangesNothingAndBothSidesCanBeKept()
    {
        Keeper user;
        user.addRemote();
        user.pushFromElsewhere("git switch -qc main || true; echo theirs > first.md");
        QCOMPARE(user.turn({save("shared", "base"), syncNotes()}).at(1), "The notes are in sync.");
        user.pushFromElsewhere("test -f shared.md; echo theirs > shared.md; echo new > second.md");

        const auto results = user.turn({save("shared", "ours", true), syncNotes(), save("next", "works")});
        VERIFY_CONTAINS(results.at(1), "both sides changed: shared.md.");
        QCOMPARE(results.at(2), "Saved next.md.");
        QCOMPARE(user.inNotes("git status --short; cat *.md"), "theirs\nworks\nours");

        const Outcome outcome = user.graft({"run", "--model", "deepseek/scripted", "/memory sync keep-both"});
        VERIFY_CONTAINS(outcome.out + outcome.err, "The versions from here are in: shared-");
        QCOMPARE(shell(user, "cd other; git pull -q; cat shared.md shared-*.md next.md"),
                 "theirs\nours\nworks");
        QCOMPARE(user.inNotes("git status --short; git rev-parse HEAD"),
                 shell(user, "git -C other rev-parse HEAD"));
    }

    void aKillWhileTheNotesAreBeingUpdatedIsRolledBack()
    {
        Keeper user;
        user.addRemote();
        user.turn({save("a", "1"), save("b", "1"), save("c", "1"), syncNotes()});
        user.pushFromElsewhere("echo 2 | tee a.md a2.md b.md c.md");
        // Git is frozen, since it would go on or tidy up if it outlived its filter by a moment.
        user.inNotes(R"(echo 'b.md filter=slow' > .gitattributes
            git config filter.slow.smudge 'mkdir .git/first && kill -STOP $PPID && mkdir .git/reached; cat')");
        user.model.add({syncNotes()});
        const auto program = user.startRun();
        QVERIFY(eventually([&] { return user.exists(user.home / "graft-memory/.git/reached"); }));
        program->kill();
        program->finish();
        QCOMPARE(user.inNotes("test -f .git/index.lock; test ! -f b.md; cat a.md; echo mine > c.md"), "2");

        QCOMPARE(user.turn({save("next", "works")}).at(0), "Saved next.md.");
        QCOMPARE(user.inNotes("grep . *.md"), "a.md:1\nb.md:1\nc.md:mine\nnext.md:works");
        VERIFY_CONTAINS(user.turn({syncNotes(true)}).at(0), "in sync");
        QCOMPARE(user.inNotes("cat a.md a2.md b.md c.md c-*.md"), "2\n2\n2\n2\nmine");
    }

    void graftsThatWriteAtOnceLoseNothing()
    {
        constexpr int writers = 3;
        constexpr size_t notesEach = 5;
        Keeper user;
        int saved = 0;
        user.model.choose = [&](const Request &request) {
            return request.results().size() < notesEach ? save(fill("note-%1", ++saved), "text")
                                                        : say("DONE");
        };
        std::vector<std::unique_ptr<Program>> programs(writers);
        for (auto &program : programs)
            program = user.startRun();
        for (const auto &program : programs)
            QCOMPARE(program->finish().code, 0);
        QCOMPARE(
            user.inNotes("git status --short; git ls-files | wc -l; git log --format=%s | grep -c ^Save"),
            "15\n15");
    }
};

QTEST_GUILESS_MAIN(MemoryTest)
#include "memory_test.moc"
