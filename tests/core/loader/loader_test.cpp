#include "kernel/yaml.h"
#include "support/scratch.h"

using namespace graft;
using namespace graft::test;

namespace {

std::vector<std::string> &steps()
{
    static std::vector<std::string> record;
    return record;
}

std::string story()
{
    return join(std::exchange(steps(), {}), ", ");
}

struct Clock
{
    static constexpr std::string_view serviceName = "clock";
};

struct Config
{
    std::string text;
    int count = 0;
};

void applyNote(Context ctx, Config config)
{
    if (config.text == "throw")
        throw Error("it broke");
    const std::string step = ctx.fiber().name() + (config.text.empty() ? "" : " " + config.text);
    steps().push_back("+" + step);
    ctx.defer("note", [step] { steps().push_back("-" + step); });
}

void applyClock(Context ctx)
{
    ctx.provide<Clock>(ctx.make<Clock>());
}

struct Calendar
{
    static constexpr std::string_view serviceName = "calendar";
};

void applyCalendar(Context ctx)
{
    ctx.provide<Calendar>(ctx.make<Calendar>());
}

GRAFT_PLUGIN("calendar", applyCalendar)
GRAFT_PLUGIN("note", applyNote)
GRAFT_PLUGIN("other-note", applyNote)
GRAFT_PLUGIN("clock", applyClock)
GRAFT_PLUGIN("hmr", reloadOnEdits)

// A profile of no shipped bundle, whose client tree is the rows of one installed bundle.
struct Bench : Scratch
{
    explicit Bench(const std::string &rows)
    {
        story();
        const Path profile = profilePatch.parent_path();
        write(profile / "package.json", dumpJson({{"dsh", {{"profile", {{"bundles", {"kit"}}}}}}}));
        write(profile / "node_modules/kit/package.json",
              dumpJson({{"dsh", {{"bundle", {{"patch", "./rows.yml"}}}}}}));
        write(profile / "node_modules/kit/rows.yml",
              fill("- insert: [{id: client, group: true, config: [%1]}]", rows));
    }

    std::string edit(const Tree &tree, std::string_view patch) const
    {
        story();
        write(profilePatch, patch);
        tree.reload();
        return story();
    }

    Warnings warnings;
};

Composition compose(std::initializer_list<const char *> layers)
{
    Composition composition;
    int number = 0;
    for (const char *layer : layers)
        applyLayer(composition, fill("layer%1", ++number), layer);
    return composition;
}

} // namespace

class LoaderTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void rowsAreReconciledById()
    {
        const Bench bench("{id: a, name: note}, {id: b, name: note}");
        const Tree tree(Side::Client);
        QCOMPARE(story(), "+a, +b");
        const FiberPtr a = tree.loader.fiberOf("a");
        QCOMPARE(bench.edit(tree, "- {id: a, config: {text: new}}"), "-a, +a new");
        QCOMPARE(tree.loader.fiberOf("a"), a);
        QCOMPARE(bench.edit(tree, "- {id: a, config: {text: new}}\n- {id: b, disabled: true}"), "-b");
        QCOMPARE(
            bench.edit(tree, "- {id: a, config: {text: new}}\n- {id: client, insert: [{id: c, name: note}]}"),
            "+b, +c");
        QCOMPARE(bench.edit(tree, "- {id: a, config: {text: new}}"), "-c");
        QVERIFY(tree.loader.problems().empty());
    }

    void aNewNameInjectOrGroupFlagReplacesTheFiber()
    {
        const Bench bench("{name: clock}");
        const Tree tree(Side::Client);
        FiberPtr before;
        for (const char *fields : {"name: note", "name: other-note", "name: other-note, inject: [clock]",
                                   "name: other-note, inject: [clock], group: true"}) {
            bench.edit(tree, fill("- {id: client, insert: [{id: a, %1}]}", fields));
            QVERIFY(!before || before->state() == FiberState::Disposed);
            before = tree.loader.fiberOf("a");
            QCOMPARE(before->state(), FiberState::Active);
        }
    }

    void aGroupTakesItsRowsWithIt()
    {
        const Bench bench(
            "{name: clock}, {id: g, group: true, inject: [clock], config: [{id: a, name: note}]}");
        const Tree tree(Side::Client);
        QCOMPARE(bench.edit(tree, "- {id: g, insert: [{id: b, name: note}]}"), "+b");
        QCOMPARE(bench.edit(tree, "- {id: g, disabled: true}"), "-a, -b");
        QCOMPARE(bench.edit(tree, ""), "+a");
        QCOMPARE(bench.edit(tree, "- {id: clock, disabled: true}"), "-a");
        QCOMPARE(bench.edit(tree, "- {id: a, config: {text: later}}"), "+a later");
    }

    void isolatingAGroupReloadsOnlyThoseWhoLoseTheirProvider()
    {
        const Bench bench(
            "{id: g, group: true, config: [{name: clock}, {id: in, name: note, inject: [clock]}]}, {id: out, name: note, inject: [clock]}");
        const Tree tree(Side::Client);
        QCOMPARE(bench.edit(tree, "- {id: g, isolate: {clock: true}}"), "-out");
        QCOMPARE(
            bench.edit(tree, "- {id: g, isolate: {clock: shared}}\n- {id: out, isolate: {clock: shared}}"),
            "+out");
    }

    void patchesApplyInOrderAndReplaceWholeFields()
    {
        const Composition composition = compose(
            {"- insert: [{id: a, name: note, config: {text: x, count: 1}}, {id: g, group: true}]",
             "- {id: g, insert: [{id: b, name: note}]}\n- {id: b, disabled: true}\n- {id: a, config: {count: 2}}"});
        QCOMPARE(describeRows(composition.rows, 0),
                 "- id: a  # layer1:1, layer2:3\n  name: note\n  config: {\"count\":2}\n"
                 "- id: g  # layer1:1\n  group: true\n  config:\n"
                 "    - id: b  # layer2:1, layer2:2\n      name: note\n      disabled: true\n");
    }

    void aPatchWithNoTargetIsSkippedWithAWarning()
    {
        const Composition composition = compose(
            {"- insert: [{id: a, name: note}]",
             "- {id: nobody, disabled: true}\n- {disabled: true}\n- {id: a, name: clock, disabled: true}\n- {id: a, insert: [{name: clock}]}"});
        QCOMPARE(describeRows(composition.rows, 0), "- id: a  # layer1:1\n  name: note\n");
        QCOMPARE(composition.warnings.size(), 4U);
        VERIFY_CONTAINS(composition.warnings[0],
                        "layer2:1: this patch is skipped: no row has the id \"nobody\"");
        VERIFY_CONTAINS(composition.warnings[1], "layer2:2: this patch is skipped: it has neither");
        VERIFY_CONTAINS(composition.warnings[2], "is named note");
        VERIFY_CONTAINS(composition.warnings[3], "is not a group");
    }

    void aPatchForARowOfAnotherCommandIsSkippedInSilence()
    {
        const Composition composition =
            compose({"[{id: schedule, disabled: true}, {id: tui-composer, disabled: true}]"});
        QVERIFY(composition.rows.empty());
        QCOMPARE(join(composition.warnings, "\n"), "");
    }

    void aBadEditKeepsTheLastGoodTreeAndNamesFileAndLine_data()
    {
        QTest::addColumn<QString>("patch");
        QTest::addColumn<QString>("problem");
        QTest::newRow("syntax") << "- id: a\n  config: {text: [}" << ":3: ";
        QTest::newRow("misspelt field") << "- {id: a, disable: true}" << ":2: unknown key \"disable\"";
        QTest::newRow("misspelt config")
            << "- {id: a, config: {txet: x}}" << ":2: in the config of \"a\": unknown key \"txet\"";
        QTest::newRow("wrong type") << "- {id: a, disabled: maybe}" << ":2: disabled: expected boolean";
        QTest::newRow("repeated key") << "- id: a\n  id: b" << ":3: the key \"id\" is given twice";
        QTest::newRow("repeated id") << "- id: client\n  insert:\n    - {id: a, name: note}"
                                     << ":4: the id \"a\" is already used at";
        QTest::newRow("unknown plugin")
            << "- {id: client, insert: [{name: nothing}]}" << ":2: there is no plugin named \"nothing\"";
        QTest::newRow("unknown tag") << "- {id: a, config: {text: !!py x}}"
                                     << ":2: the tag !!py is not supported";
        QTest::newRow("endless alias")
            << "- &a {id: a, config: *a}" << ":2: the document is nested too deeply";
    }

    void aBadEditKeepsTheLastGoodTreeAndNamesFileAndLine()
    {
        QFETCH(QString, patch);
        QFETCH(QString, problem);
        const Bench bench("{id: a, name: note}, {id: b, name: note}");
        const Tree tree(Side::Client);
        QCOMPARE(bench.edit(tree, "- {id: b, disabled: true}\n" + patch.toStdString()), "");
        VERIFY_CONTAINS(join(tree.loader.problems(), "\n"),
                        bench.profilePatch.string() + problem.toStdString());
        QCOMPARE(bench.warnings.count("The edit is not applied"), 1);
        QCOMPARE(bench.edit(tree, "- {id: b, disabled: true}"), "-b");
        QVERIFY(tree.loader.problems().empty());
    }

    void anEditThatMakesARowFailIsUndone()
    {
        const Bench bench("{id: a, name: note}, {id: b, name: note}, {id: c, name: note}");
        const Tree tree(Side::Client);
        QCOMPARE(bench.edit(tree, "- {id: b, disabled: true}\n- {id: a, config: {text: throw}}"),
                 "-b, -a, +a, +b");
        VERIFY_CONTAINS(join(tree.loader.problems(), "\n"), "cordis.patch.yml:2: a failed to load: it broke");
    }

    void aRowThatFailsOrWaitsSaysSoAndTakesNothingElseDown()
    {
        const Bench bench(
            "{id: broken, name: note, config: {text: throw}}, {id: waiting, name: note, inject: [clock]},"
            "{id: odd, name: note, config: {count: many}}, {id: unknown, name: nothing}, {id: fine, name: note}");
        const Tree tree(Side::Client);
        QCOMPARE(story(), "+fine");
        QCOMPARE(tree.loader.problems().size(), 4U);
        for (const char *problem :
             {"broken failed to load: it broke", "waiting is waiting for a missing service: clock",
              "rows.yml:1: in the config of \"odd\": count: expected number", "no plugin named \"nothing\""})
            QCOMPARE(bench.warnings.count(problem), 1);
        QCOMPARE(bench.edit(tree, "- {id: client, insert: [{name: clock}]}"), "+waiting");
    }

    void anEssentialRowStopsTheBootAndCannotBeStarvedByAnEdit()
    {
        const Bench bench("{name: clock}, {id: a, name: note, inject: [clock], essential: true}");
        {
            const Tree tree(Side::Client);
            QCOMPARE(bench.edit(tree, "- {id: clock, disabled: true}"), "-a, +a");
        }
        QCOMPARE(errorOf([] { Tree{Side::Client}; }),
                 "cannot start: a is waiting for a missing service: clock");
    }

    void anEssentialRowCannotBeDisabledUnlessThePatchSaysItIsNot()
    {
        const Bench bench("{id: a, name: note, essential: true}");
        for (const char *patch : {"- {id: a, disabled: true}", "- {id: client, disabled: true}"}) {
            bench.write(bench.profilePatch, "");
            const Tree tree(Side::Client);
            QCOMPARE(bench.edit(tree, patch), "");
            VERIFY_CONTAINS(tree.loader.problems().at(0), "the row a is essential");
            VERIFY_CONTAINS(errorOf([] { Tree{Side::Client}; }), "the row a is essential");
            QCOMPARE(bench.edit(tree, "- {id: a, disabled: true, essential: false}"), "-a");
        }
    }

    void theEarlierRowKeepsAServiceWhicheverLoadsFirst()
    {
        const Bench bench("{id: safe, name: clock, inject: [calendar]}, {id: calendar, name: calendar}");
        const std::string stray = "- {id: client, insert: [{id: stray, name: clock}]}";
        const auto provider = [](const Tree &tree) { return tree.root.providerOf<Clock>().fiber().name(); };
        const Tree live(Side::Client);
        for (const std::string &patch : {stray, stray + "\n- {id: calendar, inject: [loader]}"}) {
            bench.edit(live, patch);
            QCOMPARE(provider(live), "safe");
        }
        const Tree started(Side::Client);
        QCOMPARE(provider(started), "safe");
        VERIFY_CONTAINS(started.loader.problems().at(0),
                        "cordis.patch.yml:1: stray cannot provide the service \"clock\"");
    }

    void aBadLayerIsLeftOutOfABootUnlessItWasAskedFor()
    {
        const Bench bench("{id: a, name: note}");
        const Path bad = bench.write(bench.profilePatch, "id: a");
        const Tree tree(Side::Client);
        QCOMPARE(story(), "+a");
        QCOMPARE(bench.warnings.count("cordis.patch.yml:1: expected a list of patches"), 1);
        VERIFY_CONTAINS(errorOf([&] { Tree{Side::Client, {"--patch", bad}}; }), "expected a list of patches");
        VERIFY_CONTAINS(errorOf([&] { Tree{Side::Client, {"--patch=absent.yml"}}; }),
                        "absent.yml does not exist");
        VERIFY_CONTAINS(errorOf([&] { Tree{Side::Client, {"--profile", "absent"}}; }),
                        "no profile \"absent\"");
    }

    void savingAPatchFileInAnyWayReconcilesTheLiveTree()
    {
        const Bench bench("{name: hmr}, {id: a, name: note}");
        const Tree tree(Side::Client);
        const auto shows = [](const std::string &step) {
            return eventually([&] { return !steps().empty() && steps().back() == step; });
        };
        bench.write(bench.profilePatch, "- {id: a, config: {text: created}}");
        QVERIFY(shows("+a created"));
        bench.write(bench.profilePatch, "- {id: a, config: {text: rewritten}}");
        QVERIFY(shows("+a rewritten"));
        for (const std::string text : {"renamed", "again"}) {
            rename(bench.write("new.yml", fill("- {id: a, config: {text: %1}}", text)), bench.profilePatch);
            QVERIFY(shows("+a " + text));
        }
        remove(bench.profilePatch);
        QVERIFY(shows("+a"));
    }

    void restartingMountsEveryRowAfresh()
    {
        const Bench bench("{id: a, name: note}");
        const Tree tree(Side::Client);
        tree.loader.restart();
        wait(tree.loader.ready({}));
        QCOMPARE(story(), "+a, -a, +a");
    }

    void aPatchAsPeopleSaveItGivesTheSameRows()
    {
        const Bench bench("{id: a, name: note}");
        bench.write(
            bench.profilePatch,
            "\xef\xbb\xbf# Mine\r\n---\r\n\r\n- id: a\r\n  disabled: False\r\n  config:\r\n    text: café\r\n\r\n");
        const Tree tree(Side::Client);
        QCOMPARE(story(), "+a café");
        QCOMPARE(bench.edit(tree, "# Mine\r- id: a\r  disabled: true\r"), "-a café");
    }

    void plainScalarsHaveTheTypesOfYaml12()
    {
        QCOMPARE(dumpJson(parseYaml("[1, -2.5, '3', no, true, ~, 1.2.3, 007, !!str 4]", "").value),
                 "[1,-2.5,\"3\",\"no\",true,null,\"1.2.3\",\"007\",\"4\"]");
    }

    void everyEscapeOfYamlGivesUtf8()
    {
        QCOMPARE(fromJson<std::string>(parseYaml(R"("à\_你\N\xa0\L😀\_")", "").value),
                 "à\u00a0你\xc2\x85\u00a0\u2028😀\u00a0");
    }

    void aliasesCannotExpandWithoutBound()
    {
        std::string text = "a0: &a0 [x, x]\n";
        for (int level = 1; level < 40; ++level)
            text += fill("a%1: &a%1 [*a%2, *a%2]\n", level, level - 1);
        VERIFY_CONTAINS(errorOf([&] { parseYaml(text, "file"); }), "too large");
    }

    void dumpConfigPrintsBothTreesWithTheLayerThatSetEachRow()
    {
        const Scratch scratch;
        scratch.write(scratch.profilePatch, "- {id: persona, config: {text: profile}}");
        const Path home =
            scratch.write(scratch.graftHome / "cordis.patch.yml", "\n- {id: persona, config: {text: home}}");
        const Path flag = scratch.write(
            "flag.yml",
            "- {id: persona, config: {text: flag}}\n- {id: client, insert: [{id: mine, name: x}]}");
        const Outcome outcome = scratch.graft({"--dump-config", "--patch", "flag.yml"});
        QCOMPARE(outcome.err, "");
        VERIFY_CONTAINS(outcome.out, "- id: persona  # bundle base:");
        VERIFY_CONTAINS(outcome.out,
                        fill(", %1:1, %2:2, %3:1\n    name: persona\n    config: {\"text\":\"flag\"}",
                             scratch.profilePatch, home, flag));
        const Json trees = parseYaml(outcome.out, "").value;
        QCOMPARE(dumpJson(trees["client"].back()["id"]), "\"mine\"");
        QCOMPARE(dumpJson(trees["host"].front()["id"]), "\"remote\"");
    }
};

QTEST_GUILESS_MAIN(LoaderTest)
#include "loader_test.moc"
