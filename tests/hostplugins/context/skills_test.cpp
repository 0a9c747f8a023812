#include "api/skills.h"
#include "host/commands.h"
#include "talker.h"

using namespace graft;
using namespace graft::test;

class SkillsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aCommandWaitsForTheTurnAndAMessageWaitsForTheCommand()
    {
        Host host({{.text = {words("REPLY", 1000)}, .hold = true}, {.text = {"NOTES"}, .hold = true}});
        host.send("Begin");
        QVERIFY(eventually([&] { return host.model.isHolding(); }));
        host.send("/compact");
        host.model.release();
        QVERIFY(eventually([&] { return host.summaries() == 1 && host.model.isHolding(); }));
        host.send("Next");
        host.model.release();
        wait(host.agent->whenIdle({}));
        QCOMPARE(host.logged({"turn/", "command/"}),
                 "turn/start turn/end command/run command/done turn/start turn/end");
        QVERIFY(host.last().contains("NOTES") && host.last().contains("Next"));
    }

    void aCommandThatIsSentTwiceRunsOnce()
    {
        Host host;
        const api::PromptParams params{.sessionId = host.agent->id(),
                                       .message = api::userMessage("/context")};
        host.call<api::Prompt>(params);
        wait(host.agent->whenIdle({}));
        host.call<api::Prompt>(params);
        QCOMPARE(host.logged({"turn/", "command/"}), "command/run command/done");
    }

    void textThatNamesNoCommandIsAMessage()
    {
        User user;
        for (const char *text :
             {"/etc/hosts is wrong", "/tmp is full", "/compact/x", "/", "// note", "a /compact"}) {
            QCOMPARE(user.begin(text).out, "DONE\n");
            QCOMPARE(user.model.requests.back().history().back()["content"].get<std::string>(), text);
        }
    }

    void commandsAreListedAndRunOverRemoteWithinTheirScope()
    {
        Host host;
        host.write(".agents/skills/review/SKILL.md", skillFile("Reviews"));
        host.tree.service<Commands>().add(
            host.agent->context(), {{"own"}, [](AgentPtr, std::string args, Stop) -> Task<CommandResult> {
                                        throw Error("No %1", args);
                                    }});
        const auto names = [&](std::optional<std::string> id) {
            std::string all;
            for (const api::CommandInfo &info : host.call<api::ListCommands>({host.work, std::move(id)}))
                all += "/" + info.name + " ";
            return all;
        };
        VERIFY_CONTAINS(names({}), "/compact /context ");
        QVERIFY(names({}).contains("/review") && !names({}).contains("/own")
                && names(host.agent->id()).contains("/own"));

        const auto run = [&](const std::string &line) {
            return host.call<api::RunCommand>({host.agent->id(), {}, line});
        };
        VERIFY_CONTAINS(run("/context").text, "System prompt (skills)");
        QCOMPARE(run("/own way").kind, api::CommandOutcome::Error);
        QCOMPARE(run("/own way").text, "No way");
        VERIFY_CONTAINS(errorOf([&] { run("/absent"); }), "no command /absent");
        QVERIFY(host.model.requests.empty());
    }

    void withNoSkillsNothingMentionsThem()
    {
        Host host;
        host.ask("Go");
        QVERIFY(!qs(host.last()).remove(qs(host.root.native())).contains("skill", Qt::CaseInsensitive));
        const Path file = host.write(".agents/skills/new/SKILL.md", skillFile("Fresh"));
        host.ask("Go");
        QVERIFY(host.last().contains("new: Fresh")
                && std::ranges::count(host.model.requests.back().toolNames(), "skill"));
        remove_all(file.parent_path());
        host.ask("Go");
        QVERIFY(!qs(host.last()).remove(qs(host.root.native())).contains("skill", Qt::CaseInsensitive));
    }

    void aSkillFromAnyPlaceLoadsOnDemandAndItsFilesCanBeRead()
    {
        Host host;
        int count = 0;
        for (const Path &place : {host.work / ".agents", host.profilePatch.parent_path(), host.graftHome,
                                  host.home / ".agents"}) {
            const std::string name = fill("s%1", ++count);
            const Path folder =
                host.write(place / "skills" / name / "SKILL.md", skillFile("About", "BODY")).parent_path();
            host.write(folder / "more.txt", "SIBLING");
            host.write(place / "skills/shared.md", skillFile("From " + name));
            host.ask("Go");
            QVERIFY(host.last().contains(name + ": About") && host.last().contains("From s1")
                    && !host.last().contains("BODY"));
            const std::string loaded = host.use("skill", {{"name", name}});
            QVERIFY(loaded.contains("BODY") && loaded.contains(folder.native()));
            VERIFY_CONTAINS(host.use("read", {{"file_path", folder / "more.txt"}}), "SIBLING");
        }
        QCOMPARE(host.call<api::ListSkills>({host.work}).skipped.size(), 3);
    }

    void frontMatterIsReadAsPeopleWriteIt()
    {
        const std::vector<std::string> forms{
            "---\nname: tidy\ndescription: 'Use when: x'\n---\nBody",
            "---\ndescription: Use when: x\nargument-hint: [a] [b]\n---\nBody",
            "\xef\xbb\xbf---\r\nname: Tidy\r\ndescription: >-\r\n  Use when:\r\n  x\r\n---\r\nBody\r\n",
            "\n\n--- \ndescription: |\n  Use when:\n  x\nargument-hint: [a] [b]\nmetadata:\n  name: no\n---\n\nBody",
            "---\rDescription: \"Use when: x\"\rname: a\rname: tidy\r---\rBody",
            "---\n# Note\ndescription:\n\tUse when: x\nname:\n---\nBody",
            "# Use when: x\n\nBody"};
        Host host;
        for (const std::string &form : forms) {
            host.write(".agents/skills/tidy/SKILL.md", form);
            const api::SkillList list = host.call<api::ListSkills>({host.work});
            QVERIFY2(list.skills.size() == 1, form.c_str());
            QCOMPARE(list.skills[0].name + "|" + list.skills[0].description, "tidy|Use when: x");
            QCOMPARE(list.skills[0].argumentHint, form.contains("hint") ? "[a] [b]" : "");
        }
    }

    void whatIsSkippedIsListedAndNoLinkLeaksAFile()
    {
        Host host;
        const Path skills = host.work / ".agents/skills";
        host.write(skills / "open/SKILL.md", "---\ndescription: Open\nBody");
        host.write(skills / "bare/notes.txt", "");
        host.write(skills / "huge/SKILL.md", skillFile("Huge", std::string(300'000, 'x')));
        host.write(skills / "README.md", "About these");
        create_directories(skills / "key");
        create_symlink(host.write(host.home / "diary.md", skillFile("SECRET")), skills / "key/SKILL.md");
        create_symlink(host.home / "diary.md", skills / "flat.md");
        create_symlink(host.write(host.home / "draft/SKILL.md", "SECRET").parent_path(), skills / "draft");
        create_directories(skills / "env");
        create_symlink(host.write(".env", "SECRET=1"), skills / "env/SKILL.md");
        host.write(skills / "nul/SKILL.md", skillFile(std::string("a\0", 2)));
        create_symlink("nowhere", skills / "broken");
        create_symlink(host.write(host.home / "mine/SKILL.md", skillFile("Linked")).parent_path(),
                       skills / "mine");

        const Warnings warnings;
        const api::SkillList list = host.call<api::ListSkills>({host.work});
        std::string reasons;
        for (const api::SkippedSkill &skipped : list.skipped)
            reasons += Path(skipped.source).filename().string() + ": " + skipped.reason + "\n";
        for (const char *expected :
             {"bare: it has no SKILL.md", "broken: No such file", "draft: a link", "flat.md: a link",
              "key: a link", "larger than", "open: its front matter", "env: it has no description",
              "nul: it is not text"})
            QVERIFY2(reasons.contains(expected), reasons.c_str());
        host.ask("/key");
        QCOMPARE(warnings.count("was skipped"), 9);
        QVERIFY(host.last().contains("mine: Linked") && !host.last().contains("SECRET"));
    }

    void manySkillsStayWithinTheBoundAndCanBeSearched()
    {
        User user({callTool("skill", {{"name", "topic399"}})});
        for (int number = 100; number < 400; ++number)
            user.write(fill(".agents/skills/s%1.md", number), skillFile(words(fill("topic%1", number), 300)));
        user.begin("Go");
        QVERIFY(user.model.requests[0].text().size() < 25'000
                && !user.model.requests[0].text().contains("s399"));
        VERIFY_CONTAINS(user.results().at(0), "- s399: ");
    }

    void aSkillIsACommandAndMayBeForOnlyTheUserOrTheModel()
    {
        User user;
        user.write(".agents/skills/ship.md",
                   "---\ndescription: Ships\ndisable-model-invocation: true\n---\nTag $ARGUMENTS.");
        user.write(".agents/skills/lore.md", "---\ndescription: Lore\nuser-invocable: false\n---\nHIDDEN");
        user.begin("/lore");
        QVERIFY(user.last().contains("lore: Lore") && !user.last().contains("Ships")
                && !user.last().contains("HIDDEN"));
        QCOMPARE(user.begin("/ship v2").out, "DONE\n");
        QVERIFY(user.last().contains("/ship v2") && user.last().contains("Tag v2."));
    }
};

QTEST_GUILESS_MAIN(SkillsTest)
#include "skills_test.moc"
