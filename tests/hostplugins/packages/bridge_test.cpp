#include "../mcp-client/servers.h"
#include "support/asuser.h"

using namespace graft;
using namespace graft::test;

namespace {

using Files = std::map<std::string, std::string>;

const std::string jam = "---\nname: jam\ndescription: About quince\n---\nBoil it in ${CLAUDE_PLUGIN_ROOT}.\n";
const std::string tellingServer =
    std::string(plainServer)
    + "handlers['tools/call'] = () => say(JSON.stringify({ cwd: process.cwd(), args: process.argv.slice(2), "
      "data: process.env.PLUGIN_DATA, word: process.env.WORD }))";

Path lay(const Scratch &user, const Path &folder, const Files &files)
{
    for (const auto &[name, text] : files)
        user.write(user.root / folder / name, text);
    return user.root / folder;
}

Path claudeKit(const Scratch &user, Files files, const Json &more = Json::object())
{
    Json manifest{{"name", "kit"}, {"version", "1"}};
    manifest.update(more);
    files[".claude-plugin/plugin.json"] = dumpJson(manifest);
    return lay(user, "kit", files);
}

std::string schemaOf(const char *name)
{
    return fill("https://agent-plugins.org/schemas/1.0.0/%1.schema.json", name);
}

// All that it printed. Throws if it fails.
std::string plugin(const Scratch &user, std::vector<std::string> words)
{
    words.insert(words.begin(), "plugin");
    const Outcome outcome = user.graft(words);
    if (outcome.code != 0)
        throw Error("%1", outcome.err);
    return outcome.out + outcome.err;
}

std::string add(const Scratch &user, const std::string &source)
{
    return plugin(user, {"add", source, "--yes"});
}

std::string refusal(const Scratch &user, const std::vector<std::string> &words)
{
    return errorOf([&] { plugin(user, words); });
}

std::string firstRequest(Scratch &user, const std::string &prompt = "Go",
                         const std::vector<std::string> &flags = {})
{
    const size_t before = user.model.requests.size();
    std::vector<std::string> words{"run", "--model", "deepseek/scripted", prompt};
    words.insert(words.end(), flags.begin(), flags.end());
    const Outcome outcome = user.graft(words);
    if (outcome.code != 0)
        throw Error("%1", outcome.err);
    return user.model.requests.at(before).text();
}

std::string resultOf(Scratch &user, const std::string &tool, const Json &arguments = Json::object())
{
    user.model.add({callTool(tool, arguments)});
    firstRequest(user);
    return user.results().back();
}

void commit(const Scratch &user, const Path &folder)
{
    shell(user, fill("cd '%1'; git init -q; git add -A; git -c user.name=T -c user.email=t@t commit -qm T",
                     folder));
}

} // namespace

class BridgeTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void eachPartIsARowThatIsSwitchedAloneAndABadOneSinksNoOther()
    {
        Scratch user;
        const Json guard{{"type", "command"}, {"command", "echo 'Not that one' >&2; exit 2"}};
        const Json hooks{{"PreToolUse", {{{"matcher", "Bash"}, {"hooks", {guard}}}}}};
        const std::string review =
            add(user, claudeKit(user, {{"skills/jam/SKILL.md",
                                        "\xEF\xBB\xBF" + qs(jam).replace('\n', "\r\n").toStdString()},
                                       {"skills/torn/SKILL.md", "---\nname: torn\n"},
                                       {"skills/twin/SKILL.md", jam},
                                       {"hooks/hooks.json", dumpJson({{"hooks", hooks}})},
                                       {".mcp.json", "{"},
                                       {".lsp.json", "{}"}}));
        for (const std::string &text : {review, plugin(user, {"parts", "kit"})}) {
            VERIFY_CONTAINS(text, "skills/torn/SKILL.md: its front matter has no closing");
            VERIFY_CONTAINS(text, "kit/skill/jam: an earlier part has the same name");
            VERIFY_CONTAINS(text, "Language servers: ");
            VERIFY_CONTAINS(text, ".mcp.json: ");
        }
        VERIFY_CONTAINS(review, "PreToolUse: echo 'Not that one'");
        VERIFY_CONTAINS(resultOf(user, "skill", {{"name", "kit:jam"}}),
                        "Boil it in " + user.graftHome.string());
        const Json echo{{"command", "echo ran"}, {"description", "Echo"}};
        VERIFY_CONTAINS(resultOf(user, "bash", echo), "Not that one");

        plugin(user, {"disable", "kit/hooks/hooks"});
        VERIFY_CONTAINS(resultOf(user, "bash", echo), "ran");
        VERIFY_CONTAINS(firstRequest(user), "kit:jam: About quince");
        plugin(user, {"disable", "kit/skill/jam"});
        QVERIFY(!firstRequest(user).contains("quince"));
        VERIFY_CONTAINS(refusal(user, {"disable", "kit/skill/other"}), "there is no package named");

        plugin(user, {"remove", "kit"});
        add(user, user.root / "kit");
        VERIFY_CONTAINS(firstRequest(user), "quince");
    }

    void aCommandTakesArgumentsAndRunsItsInlineCommandsInTheSandbox()
    {
        Scratch user;
        add(user, claudeKit(user, {{"commands/git/old.md", "First $1, all $ARGUMENTS, for $9"},
                                   {"commands/new.md", "---\narguments: [who]\n---\n$0|$ARGUMENTS[1]|$who"},
                                   {"note.txt", "from the package"},
                                   {"commands/look.md", "Saw !`echo \"$ARGUMENTS\"` !`touch ~/escaped` "
                                                        "!`cat \"${CLAUDE_PLUGIN_ROOT}/note.txt\"`"}}));
        VERIFY_CONTAINS(plugin(user, {"list", "--json"}), R"("touch ~/escaped")");
        VERIFY_CONTAINS(firstRequest(user, "/kit:git:old 'a b' $1"), "First a b, all 'a b' $1, for $9");
        VERIFY_CONTAINS(firstRequest(user, "/kit:new x y"), "x|y|x");
        const std::string seen = firstRequest(user, "/kit:look $(touch made) !`touch made`");
        VERIFY_CONTAINS(seen, "Saw $(touch made)");
        VERIFY_CONTAINS(seen, "from the package");
        QVERIFY(!user.exists("made") && !user.exists(user.home / "escaped"));
    }

    void aShortNameWorksWhileItMeansOneCommand()
    {
        Scratch user;
        add(user, claudeKit(user, {{"commands/tidy.md", "Sweep $1"},
                                   {"skills/jam/SKILL.md", jam + "Add $ARGUMENTS[1]."}}));
        VERIFY_CONTAINS(firstRequest(user, "/tidy up"), "Sweep up");
        VERIFY_CONTAINS(firstRequest(user, "/jam \"a b\" sugar"), "Add sugar.");
        QVERIFY(!firstRequest(user, "/idy").contains("Sweep"));
        add(user,
            lay(user, "two",
                {{"package.json", R"({"name": "two", "pi": {"prompts": ["p"]}})"}, {"p/tidy.md", "Mop"}}));
        VERIFY_CONTAINS(errorOf([&] { firstRequest(user, "/tidy"); }), "/kit:tidy, /two:tidy");
        user.write(user.graftHome / "skills/tidy/SKILL.md", "---\ndescription: Mine\n---\nDust");
        VERIFY_CONTAINS(firstRequest(user, "/tidy"), "Dust");
    }

    void hooksGetOptionsButNoSecretsAndAChangedDefaultIsReviewed()
    {
        Scratch user;
        const Json hooks{
            {{"command", "echo \"Env $CLAUDE_PLUGIN_OPTION_FRUIT_KIND|$CLAUDE_PLUGIN_OPTION_WORD|\""}},
            {{"command", "echo"}, {"args", {"Arg", "${user_config.fruit_kind}"}}},
            {{"command", "echo"}, {"args", {"${user_config.word}"}}},
            {{"command", "echo ${user_config.fruit_kind}"}}};
        const auto kitWith = [&](const char *fruit) {
            return claudeKit(
                user, {},
                {{"hooks", {{"SessionStart", {{{"hooks", hooks}}}}}},
                 {"userConfig", {{"fruit_kind", {{"default", fruit}}}, {"word", {{"sensitive", true}}}}}});
        };
        const std::string review = add(user, kitWith("quince"));
        VERIFY_CONTAINS(review, "echo Arg ${user_config.fruit_kind:-quince}");
        VERIFY_CONTAINS(review, "takes an option only as");
        plugin(user, {"set", "kit", "fruit_kind", "$(touch made)"});
        plugin(user, {"set", "kit", "word", "sesame"});
        VERIFY_CONTAINS(user.run().err, "${user_config.word} has no value, or is a secret");
        VERIFY_CONTAINS(user.model.requests.back().text(), "Env $(touch made)||");
        VERIFY_CONTAINS(user.model.requests.back().text(), "Arg $(touch made)");
        kitWith("medlar");
        VERIFY_CONTAINS(refusal(user, {"update"}), "nothing was installed");
    }

    void aMarketplaceAtAnAddressServesArchivesByTheirDigest()
    {
        Scratch user;
        claudeKit(user, {{"skills/jam/SKILL.md", jam}});
        const std::string digest =
            shell(user, fill("tar cf kit.tar -C '%1' kit; sha256sum kit.tar | cut -c-64", user.root));
        Program server;
        server.setWorkingDirectory(qs(user.work.native()));
        server.start("node",
                     {"-e", "const server = http.createServer((request, response) => response.end("
                            "fs.readFileSync(request.url.includes('json') ? 'm.json' : 'kit.tar')))"
                            ".listen(0, '127.0.0.1', () => console.log(`${server.address().port}`))"});
        QVERIFY(eventually([&] { return server.canReadLine(); }));
        const std::string url = "http://127.0.0.1:" + server.readLine().trimmed().toStdString();
        const auto entry = [&](const char *name, const std::string &sha256) {
            return Json{{"name", name},
                        {"source", {{"source", "archive"}, {"url", url + "/download"}, {"sha256", sha256}}}};
        };
        user.write("m.json",
                   dumpJson({{"name", "web"},
                             {"plugins", {entry("kit", digest), entry("bad", std::string(64, '0'))}}}));
        plugin(user, {"marketplace", "add", url + "/m.json?v=1"});
        VERIFY_CONTAINS(refusal(user, {"add", "bad@web", "--yes"}), "SHA-256");
        VERIFY_CONTAINS(add(user, "kit@web"), "Skills\n  jam\n");
    }

    void aLinkIsFollowedWithinItsMarketplaceOnly()
    {
        Scratch user;
        const Json plugins{{{"name", "kit"}, {"source", "./kit/"}}, {{"name", "leak"}, {"source", "./leak"}}};
        const Path market =
            lay(user, "market",
                {{".claude-plugin/marketplace.json", dumpJson({{"name", "stall"}, {"plugins", plugins}})},
                 {"shared/jam.md", jam}});
        shell(user,
              fill("cd '%1'; mkdir -p kit/skills shared/jam leak; ln -s ../jam.md shared/jam/SKILL.md;"
                   "ln -s ../../shared/jam kit/skills/jam; ln -s . kit/loop; ln -s ../../source leak/out",
                   market));
        plugin(user, {"marketplace", "add", market});
        add(user, "kit@stall");
        VERIFY_CONTAINS(firstRequest(user), "kit:jam: About quince");
        VERIFY_CONTAINS(refusal(user, {"add", "leak@stall", "--yes"}),
                        "leak/out leads outside the marketplace");
    }

    void anAgentIsASubagentTypeAndAPresetWithNoMoreToolsThanItNames()
    {
        Scratch user;
        QVERIFY(!firstRequest(user).contains("subagent_type"));
        const std::string critic =
            "---\nname: critic\ndescription: Finds fault: any\n"
            "tools: Grep, Glob, Bash(git log:*), Teleport\nmodel: opus\n---\nYou are a critic.";
        VERIFY_CONTAINS(add(user, claudeKit(user, {{"agents/critic.md", critic}})),
                        "Bash(git log:*), Teleport");
        const std::vector<std::string> tools{"glob", "grep"};
        const size_t first = user.model.requests.size();
        user.model.add(
            {callTool("subagent",
                      {{"description", "Judge"}, {"prompt", "It"}, {"subagent_type", "kit:critic"}}),
             bash("touch made"), say("Poor.")});
        VERIFY_CONTAINS(firstRequest(user), "kit:critic: Finds fault: any");
        const Request child = user.model.requests.at(first + 1);
        QCOMPARE(child.toolNames(), tools);
        VERIFY_CONTAINS(child.text(), "You are a critic.");
        QVERIFY(!child.text().contains("You are Graft") && !user.exists("made"));
        QCOMPARE(child.body["model"], "scripted");

        VERIFY_CONTAINS(firstRequest(user, "Go", {"--preset", "kit:critic"}), "You are a critic.");
        QCOMPARE(user.model.requests.back().toolNames(), tools);
        plugin(user, {"remove", "kit"});
        VERIFY_CONTAINS(firstRequest(user, "More", {"--continue"}), "You are a critic.");
        QCOMPARE(user.model.requests.back().toolNames(), tools);
    }

    void anAgentHasItsModelIfTheProviderListsIt()
    {
        Scratch user;
        const std::string quick =
            "---\ndescription: Quick: very\nmodel: deepseek-flash\ntools: Grep # never Bash\n---\nHurry.";
        add(user, claudeKit(user, {{"agents/quick.md", quick}}, {{"name", "My Kit"}}));
        resultOf(user, "subagent",
                 {{"description", "Go"}, {"prompt", "Go"}, {"subagent_type", "my-kit:quick"}});
        QCOMPARE(user.model.requests.at(1).body["model"], "deepseek-flash");
        QCOMPARE(user.model.requests.at(1).toolNames(), std::vector<std::string>{"grep"});
        QCOMPARE(user.model.requests.at(2).body["model"], "scripted");
    }

    void aServerWaitsForItsOptionsWhichGoWithThePackage()
    {
        Scratch user;
        const Json server{
            {"command", "node"},
            {"args", {"${CLAUDE_PLUGIN_ROOT}/server.mjs", "${user_config.size}", "${UNSET:-none}"}},
            {"env", {{"WORD", "${user_config.word}"}}}};
        const Json options{{"word", {{"required", true}, {"sensitive", true}}}, {"size", {{"default", 3}}}};
        const Path kit = claudeKit(
            user, {{"server.mjs", tellingServer}, {"skills/jam/SKILL.md", jam + "${user_config.word}"}},
            {{"mcpServers", {{"teller", server}}}, {"userConfig", options}});
        VERIFY_CONTAINS(add(user, kit),
                        "full rights, outside the sandbox\n  teller: WORD=${user_config.word} node");
        VERIFY_CONTAINS(user.run().err, "graft plugin set kit word");
        VERIFY_CONTAINS(user.model.requests.back().text(), "quince");

        QCOMPARE(user.graft({"plugin", "set", "kit", "word"}, "sesame\n").code, 0);
        const Json told = parseJson(resultOf(user, "mcp__plugin_kit_teller__pid"));
        QCOMPARE(told["word"], "sesame");
        QCOMPARE(told["args"], Json({"3", "none"}));
        QVERIFY(!resultOf(user, "skill", {{"name", "kit:jam"}}).contains("sesame"));

        plugin(user, {"remove", "kit"});
        QVERIFY(!user.exists(told["data"].get<std::string>()));
        add(user, kit);
        VERIFY_CONTAINS(user.run().err, "graft plugin set kit word");
    }

    void aPortablePackageIsHeldToItsSpecification()
    {
        Scratch user;
        const auto stdio = [](Json entry) {
            entry.emplace("type", "stdio");
            entry.emplace("command", "node");
            return entry;
        };
        const Json servers{{"good", stdio({{"args", {"${PLUGIN_ROOT}/server.mjs", "${HOME}"}},
                                           {"cwd", "${PLUGIN_DATA}/in"}})},
                           {"line", stdio({{"command", "node server.mjs"}})},
                           {"extra", stdio({{"timeout", 1}})},
                           {"reserved", stdio({{"env", {{"PLUGIN_ROOT", "/"}}}})},
                           {"away", stdio({{"cwd", "./.."}})},
                           {"climber", stdio({{"command", "./../node"}})},
                           {"plain", {{"type", "streamable-http"}, {"url", "http://example.invalid/mcp"}}},
                           {"old", {{"type", "sse"}, {"url", "https://example.invalid/sse"}}}};
        Json manifest{{"$schema", schemaOf("plugin")}, {"name", "a.kit"}, {"version", "soon"}, {"hooks", 1}};
        const Path kit = lay(user, "kit",
                             {{"plugin.json", dumpJson(manifest)},
                              {"mcp.json", dumpJson({{"$schema", schemaOf("mcp")}, {"mcpServers", servers}})},
                              {"server.mjs", tellingServer},
                              {"skills/jam/SKILL.md", jam},
                              {"skills/misnamed/SKILL.md", jam},
                              {"skills/deep/er/SKILL.md", "---\nname: er\ndescription: Deep\n---\n"}});
        const std::string review = add(user, kit);
        VERIFY_CONTAINS(review, "Skills\n  jam\n");
        VERIFY_CONTAINS(review, "MCP servers\n  good\n");
        VERIFY_CONTAINS(review, "\"hooks\" of plugin.json");
        for (const auto &[name, entry] : servers.items())
            QCOMPARE(review.contains(fill("The MCP server %1: ", name)), name != "good");
        user.model.choose = [](const Request &request) -> std::optional<Reply> {
            const auto names = request.toolNames();
            const auto tool =
                std::ranges::find_if(names, [](const auto &name) { return name.starts_with("mcp__"); });
            return tool == names.end() || !request.results().empty()
                       ? std::nullopt
                       : std::optional(callTool(*tool, Json::object()));
        };
        firstRequest(user);
        const Json told = parseJson(user.results().back());
        QCOMPARE(told["args"], Json({"${HOME}"}));
        QCOMPARE(told["cwd"], told["data"].get<std::string>() + "/in");

        for (const Json &change :
             {Json{{"name", "A--kit"}}, Json{{"author", {{"age", "3"}}}}, Json{{"keywords", "one"}}}) {
            Json bad = manifest;
            bad.update(change);
            user.write(kit / "plugin.json", dumpJson(bad));
            VERIFY_CONTAINS(refusal(user, {"update", "--yes"}), "plugin.json: ");
        }
    }

    void packagesOfCodexAndPiBringWhatCarriesOver()
    {
        Scratch user;
        const Json server{
            {"command", "node"}, {"args", {"./server.mjs"}}, {"cwd", "."}, {"tool_timeout_sec", 9}};
        VERIFY_CONTAINS(
            add(user,
                lay(user, "one",
                    {{".codex-plugin/plugin.json",
                      R"({"name": "one", "skills": "./know/", "apps": "./.app.json", "mcpServers": null})"},
                     {"know/fruit/jam/SKILL.md", jam},
                     {".mcp.json", dumpJson({{"mcpServers", {{"teller", server}}}})},
                     {"server.mjs", tellingServer}})),
            "Apps: ");
        VERIFY_CONTAINS(resultOf(user, "mcp__plugin_one_teller__pid"), "/package");

        const Json pi{
            {"extensions", {"./index.ts"}}, {"skills", {"./know"}}, {"prompts", {"p/**/*.md", "!draft.md"}}};
        const Files files{{"package.json", dumpJson({{"name", "@you/two"}, {"pi", pi}})},
                          {"know/a/b/SKILL.md", jam},
                          {"p/deep/ask.md", "$1|${3:-none}|${@:2}|$@|$4|"},
                          {"p/draft.md", "Unfinished"}};
        const std::string review = add(user, lay(user, "two", files));
        VERIFY_CONTAINS(review, "Commands\n  ask\n");
        VERIFY_CONTAINS(review, "Extensions (./index.ts): ");
        const std::string request = firstRequest(user, "/you-two:ask \"a b\" c");
        VERIFY_CONTAINS(request, "a b|none|c|a b c||");
        VERIFY_CONTAINS(request, "one:jam");
        VERIFY_CONTAINS(request, "you-two:jam");

        lay(user, "two", {{"package.json", dumpJson({{"name", "you-two"}, {"pi", pi}})}});
        VERIFY_CONTAINS(refusal(user, {"add", user.root / "two", "--yes"}), "is already used");
    }

    void nothingOfAPackageLeadsOutsideItOrBecomesAnExpression()
    {
        Scratch user;
        user.write(user.root / "secret.md", "---\ndescription: Private\n---\nPrivate");
        const Json server{{"command", "true"}, {"x", {{"__jsExpr", "1"}}}};
        const Path kit = claudeKit(user, {{"skills/jam/SKILL.md", jam}},
                                   {{"commands", {"../secret.md", (user.root / "secret.md").string()}},
                                    {"mcpServers", {{"sly", server}}}});
        const std::string review = plugin(user, {"add", kit, "--link", "--yes"});
        VERIFY_CONTAINS(review, "../secret.md leads outside the package");
        VERIFY_CONTAINS(review, "kit/mcp/sly: it may not contain");
        QVERIFY(!review.contains("Commands\n"));

        user.write(kit / "skills/jam/SKILL.md", "---\ndescription: About plums\n---\nBody");
        VERIFY_CONTAINS(firstRequest(user), "kit:jam: About plums");
        std::filesystem::remove(kit / "skills/jam/SKILL.md");
        create_symlink(user.root / "secret.md", kit / "skills/jam/SKILL.md");
        QVERIFY(!firstRequest(user).contains("Private"));
        VERIFY_CONTAINS(refusal(user, {"add", kit, "--yes"}), "leads outside the package");
    }

    void anUpdateAsksOnlyForNewPartsOrProgramsAndCanBeRolledBack()
    {
        Scratch user;
        const Path kit = claudeKit(user, {{"skills/jam/SKILL.md", jam}, {"commands/go.md", "Go"}});
        commit(user, kit);
        add(user, kit);
        plugin(user, {"disable", "kit/command/go"});
        user.write(kit / "skills/jam/SKILL.md", "---\ndescription: About plums\n---\nBody");
        plugin(user, {"update"});
        VERIFY_CONTAINS(firstRequest(user), "plums");
        VERIFY_CONTAINS(plugin(user, {"parts", "kit"}), "kit/command/go  disabled");
        user.write(kit / ".mcp.json", R"({"new": {"command": "true"}})");
        VERIFY_CONTAINS(refusal(user, {"update"}), "nothing was installed");
        plugin(user, {"rollback", "kit"});
        QCOMPARE(user.graft({"profile", "copy", "default", "work"}).code, 0);
        plugin(user, {"remove", "kit"});
        VERIFY_CONTAINS(firstRequest(user, "Go", {"--profile", "work"}), "quince");
        VERIFY_CONTAINS(add(user, "git+file://" + kit.string() + "#HEAD"), "kit 1 is installed");
        VERIFY_CONTAINS(add(user, kit), "from another source");
    }

    void aMarketplaceServesItsPluginsByNameFromEachSafeSource()
    {
        Scratch user;
        commit(user, lay(user, "hub/you/far", {{"deep/in/skills/jam/SKILL.md", jam}}));
        const auto entry = [](const char *name, const Json &source) {
            return Json{{"name", name}, {"source", source}};
        };
        Json picked = entry("picked", "./");
        picked.update({{"skills", {"./skills/jam"}}, {"description", "Some preserves"}});
        const Json plugins{
            picked, entry("far", {{"source", "git-subdir"}, {"url", "you/far"}, {"path", "deep/in"}}),
            entry("up", "../hub"),
            entry("mine", {{"source", "url"}, {"url", "file://" + (user.root / "hub/you/far").string()}}),
            entry("made", {{"source", "command"}, {"command", "touch made"}})};
        const Path market =
            lay(user, "hub/you/market",
                {{".claude-plugin/marketplace.json", dumpJson({{"name", "stall"}, {"plugins", plugins}})},
                 {"skills/jam/SKILL.md", jam},
                 {"skills/other/SKILL.md", "Other"}});
        commit(user, market);
        user.write(user.profilePatch,
                   fill("- {id: package-source-git, config: {github: 'file://%1/hub/'}}", user.root));
        VERIFY_CONTAINS(refusal(user, {"add", market, "--yes"}), "is a marketplace");
        VERIFY_CONTAINS(plugin(user, {"marketplace", "add", "you/market"}),
                        "stall  5 plugins  github:you/market");
        VERIFY_CONTAINS(refusal(user, {"marketplace", "add", market}), "already, from github:you/market");
        QCOMPARE(plugin(user, {"search", "PRESERVES"}), "picked@stall  Some preserves\n");
        VERIFY_CONTAINS(add(user, "picked@stall"), "Skills\n  jam\n");
        add(user, "far@stall");
        VERIFY_CONTAINS(firstRequest(user), "far:jam");
        for (const std::string name : {"up", "mine", "made"})
            VERIFY_CONTAINS(refusal(user, {"add", name + "@stall", "--yes"}), name + " cannot be installed");
        VERIFY_CONTAINS(refusal(user, {"add", "absent@stall", "--yes"}), "has no plugin named absent");

        user.write(market / "skills/jam/SKILL.md", "---\ndescription: About plums\n---\nBody");
        commit(user, market);
        plugin(user, {"update"});
        VERIFY_CONTAINS(firstRequest(user), "picked:jam: About plums");
        user.write(market / ".claude-plugin/marketplace.json", "{");
        commit(user, market);
        VERIFY_CONTAINS(refusal(user, {"marketplace", "update"}), "marketplace.json");
        VERIFY_CONTAINS(plugin(user, {"marketplace", "list"}), "5 plugins");

        // Its name must not become a tag of npm's.
        plugin(user, {"marketplace", "remove", "stall"});
        VERIFY_CONTAINS(refusal(user, {"update", "far"}), "there is no marketplace named stall");
        VERIFY_CONTAINS(firstRequest(user), "far:jam");
    }
};

QTEST_GUILESS_MAIN(BridgeTest)
#include "bridge_test.moc"
