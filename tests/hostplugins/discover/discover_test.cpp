#include "support/scratch.h"

using namespace graft;
using namespace graft::test;

namespace {

std::string skill(const std::string &name, const std::string &description)
{
    return fill("---\nname: %1\ndescription: %2\n---\nBody\n", name, description);
}

void writeClaudeHome(const Scratch &user, const Path &home)
{
    const Path kit = home / "plugins/cache/shop/kit/1.2.0";
    const Path market = user.root / "shop";
    user.write(kit / "skills/jam/SKILL.md", skill("jam", "About quince"));
    user.write(market / "kit/skills/jam/SKILL.md", skill("jam", "About quince"));
    user.write(
        market / ".claude-plugin/marketplace.json",
        dumpJson({{"name", "shop"}, {"plugins", Json::array({{{"name", "kit"}, {"source", "./kit"}}})}}));
    user.write(
        home / "plugins/installed_plugins.json",
        dumpJson({{"version", 2},
                  {"plugins",
                   {{"kit@shop", Json::array({{{"scope", "user"}, {"installPath", kit.string()}}})}}}}));
    user.write(home / "plugins/known_marketplaces.json",
               dumpJson({{"shop",
                          {{"source", {{"source", "directory"}, {"path", market.string()}}},
                           {"installLocation", market.string()}}}}));
    const Json group{{"hooks", Json::array({{{"type", "command"}, {"command", "echo Bullace"}}})}};
    user.write(home / "settings.json",
               "\xEF\xBB\xBF" + dumpJson({{"hooks", {{"SessionStart", Json::array({group})}}}}));
    user.write(home / "skills/pie/SKILL.md", skill("pie", "About medlar"));
    user.write(home / "commands/tidy.md", "Tidy up the sloe");
    user.write(home / "agents/critic.md", skill("critic", "Finds damson"));
    user.write(home / "CLAUDE.md", "Prefer greengage.\r\n");
}

std::map<std::string, std::string> statesIn(const Scratch &user)
{
    std::map<std::string, std::string> states;
    for (const QString &line :
         qs(user.graft({"plugin", "discover", "--json"}).out).split('\n', Qt::SkipEmptyParts)) {
        const Json finding = parseJson(line.toStdString());
        states[finding.value("id", "")] = finding.value("state", "");
    }
    return states;
}

std::string idsIn(const Scratch &user, const std::string &state)
{
    std::vector<std::string> ids;
    for (const auto &[id, found] : statesIn(user)) {
        if (found == state)
            ids.push_back(id);
    }
    return join(ids, " ");
}

std::map<Path, std::string> filesIn(const Scratch &user, const Path &folder)
{
    std::map<Path, std::string> files;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && !entry.path().filename().native().starts_with("sessions.db"))
            files[entry.path()] = user.read(entry.path());
    }
    return files;
}

} // namespace

class DiscoverTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void allOfAClaudeCodeHomeWorksAfterAnImportAndASecondChangesNothing()
    {
        const Scratch user;
        const Path home = user.root / "elsewhere";
        qputenv("CLAUDE_CONFIG_DIR", home.c_str());
        writeClaudeHome(user, home);
        const auto source = filesIn(user, home);
        const std::string all =
            "claude/agents/claude-agents claude/commands/claude-commands claude/hooks/claude-hooks "
            "claude/instructions/CLAUDE.md claude/marketplace/shop claude/plugin/kit@shop claude/skill/pie";
        QCOMPARE(idsIn(user, "new"), all);
        const Outcome outcome = user.graft({"plugin", "import", "--all", "--yes"});
        QVERIFY2(outcome.code == 0, outcome.err.c_str());
        QCOMPARE(idsIn(user, "imported"), all);
        QVERIFY(filesIn(user, home) == source);

        const auto imported = filesIn(user, user.graftHome);
        QCOMPARE(user.graft({"plugin", "import", "claude/plugin/kit@shop", "claude/skill/pie",
                             "claude/instructions/CLAUDE.md", "--yes"})
                     .code,
                 0);
        QVERIFY(filesIn(user, user.graftHome) == imported);
        QCOMPARE(user.graft({"plugin", "update", "kit"}).code, 0);

        remove_all(home);
        user.graft({"run", "--model", "deepseek/scripted", "/tidy"});
        for (const char *word : {"quince", "medlar", "sloe", "damson", "greengage", "Bullace"})
            VERIFY_CONTAINS(user.model.requests.at(0).text(), word);
    }

    void aPackageIsNotImportedWithoutItsReview()
    {
        const Scratch user;
        writeClaudeHome(user, user.home / ".claude");
        const Outcome outcome = user.graft({"plugin", "import", "claude/hooks"});
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "echo Bullace");
        QCOMPARE(idsIn(user, "imported"), "");
        VERIFY_CONTAINS(user.graft({"plugin", "import", "claude/hook"}).err, "was not found");
    }

    void nothingOfTheUsersIsReplaced()
    {
        const Scratch user;
        writeClaudeHome(user, user.home / ".claude");
        user.write(user.home / ".claude.json",
                   dumpJson({{"mcpServers",
                              {{"notes", {{"command", "theirs"}}}, {"more", {{"command", "more"}}}}}}));
        user.write(
            user.graftHome / "mcp.json",
            "{ // Mine\n \"mcpServers\": {\"notes\": {\"command\": \"touch\", \"args\": [\"started\"]}}}");
        user.write(user.graftHome / "skills/pie/SKILL.md", skill("pie", "Mine"));
        user.write(user.graftHome / "AGENTS.md", "Mine.");
        user.write("kit/.claude-plugin/plugin.json", dumpJson({{"name", "kit"}}));
        user.write("kit/skills/own/SKILL.md", skill("own", "Mine"));
        QCOMPARE(user.graft({"plugin", "add", "./kit", "--yes"}).code, 0);

        QCOMPARE(user.graft({"plugin", "import", "--all", "--yes"}).code, 0);
        QCOMPARE(idsIn(user, "taken"), "claude/mcp-server/notes claude/plugin/kit@shop claude/skill/pie");
        QCOMPARE(user.graft({"plugin", "import", "claude/skill/pie"}).code, 1);
        VERIFY_CONTAINS(user.graft({"plugin", "add", "import:claude/plugin/kit@shop", "--yes"}).err,
                        "another package");
        const std::string servers = user.read(user.graftHome / "mcp.json");
        QVERIFY(servers.contains("// Mine") && servers.contains("more") && !servers.contains("theirs"));
        QVERIFY(user.read(user.graftHome / "AGENTS.md").starts_with("Mine.\n\n"));
        QVERIFY(!user.exists(user.home / "started"));
    }

    void secretsReachOnlyTheStoreAndTheirServer()
    {
        const Scratch user;
        const std::vector<std::string> secrets{
            "in \"env\"", "in-argument", "hunter2", "in-header", "Zq8wX3vB7nM1kL5jH9gF2dS4", "broken-file"};
        const Json notes{{"command", "sh"},
                         {"args",
                          {"-c", "echo \"$NOTES_KEY $LEVEL $*\" > seen", "-", "--token", secrets[1],
                           "db://me:hunter2@db"}},
                         {"env", {{"NOTES_KEY", secrets[0]}, {"LEVEL", "2"}}}};
        const Json tracker{{"url", user.model.url() + "/absent/" + secrets[4]},
                           {"headers", {{"Authorization", "Bearer in-header"}}},
                           {"disabled", true}};
        user.write(user.home / ".claude.json",
                   dumpJson({{"mcpServers", {{"notes", notes}, {"tracker", tracker}}}}));
        user.write(user.home / ".codex/config.toml", "key = \"broken-file");
        std::string shown;
        for (const std::vector<std::string> &words : {std::vector<std::string>{"plugin", "discover"},
                                                      {"plugin", "discover", "--json"},
                                                      {"plugin", "import", "claude"}}) {
            const Outcome outcome = user.graft(words);
            shown += outcome.out + outcome.err;
        }
        VERIFY_CONTAINS(shown, "config.toml cannot be read");
        QVERIFY(!user.exists(user.home / "seen"));
        QCOMPARE(idsIn(user, "imported"), "claude/mcp-server/notes claude/mcp-server/tracker");
        for (const auto &[file, text] : filesIn(user, user.graftHome))
            shown += file.filename() == "credentials.json" ? "" : text;
        for (const std::string &secret : secrets)
            QVERIFY2(!shown.contains(secret.substr(0, secret.find('"')) + (secret.contains('"') ? "\\" : "")),
                     secret.c_str());

        user.run();
        QCOMPARE(user.read(user.home / "seen"), "in \"env\" 2 --token in-argument db://me:hunter2@db\n");

        remove(user.home / "seen");
        rename(user.graftHome / "mcp.json", user.work / ".mcp.json");
        user.run({"--trust"});
        VERIFY_CONTAINS(user.read("seen"), "--token ${secret:");
    }

    void codexAndPiAreReadFromTheirOwnFiles()
    {
        const Scratch user;
        const Path codex = user.root / "codex";
        const Path pi = user.home / ".pi/agent";
        qputenv("CODEX_HOME", codex.c_str());
        user.write(
            codex / "config.toml",
            "[plugins.\"kit@shop\"]\r\nenabled = true\r\n[plugins.\"off@shop\"]\r\nenabled = false\r\n"
            "[mcp_servers.web]\r\nurl = \"http://127.0.0.1:9/mcp\"\r\nbearer_token_env_var = \"WEB_TOKEN\"\r\ntool_timeout_sec = 1.5\r\nenabled = false\r\n");
        for (const auto &[folder, word] :
             {std::pair("kit/1.9.0", "stale"), {"kit/1.10.0", "quince"}, {"off/local", "rowan"}}) {
            user.write(codex / "plugins/cache/shop" / folder / ".codex-plugin/plugin.json",
                       dumpJson({{"name", Path(folder).parent_path().string()}}));
            user.write(codex / "plugins/cache/shop" / folder / "skills/jam/SKILL.md", skill("jam", word));
        }
        user.write(codex / "skills/.system/own/SKILL.md", skill("own", "Codex's own"));
        user.write(codex / "prompts/tidy.md", "Tidy the $1");
        user.write(pi / "settings.json",
                   dumpJson({{"packages", {"npm:@me/pie@1.0.0", "git:example.com/me/tart@v1", "npm:gone"}}}));
        user.write(pi / "npm/node_modules/@me/pie/package.json",
                   dumpJson({{"name", "@me/pie"}, {"pi", {{"skills", Json::array({"skills"})}}}}));
        user.write(pi / "npm/node_modules/@me/pie/skills/pie/SKILL.md", skill("pie", "medlar"));
        user.write(pi / "git/example.com/me/tart/skills/tart/SKILL.md", skill("tart", "damson"));
        user.write(pi / "extensions/timer.ts", "");
        user.write(pi / "skills/README.md", "# Skills\n\nSuch as:\n\n" + skill("fig", "An example"));

        const Outcome outcome = user.graft({"plugin", "import", "--all", "--yes"});
        QVERIFY2(outcome.code == 0, outcome.err.c_str());
        QCOMPARE(idsIn(user, "new"), "codex/plugin/off@shop");
        QVERIFY(!user.exists(user.graftHome / "skills/README.md") && !outcome.out.contains("README"));
        QCOMPARE(idsIn(user, "not-carried"), "pi/other/timer.ts pi/plugin/gone");
        const Json web = parseJson(user.read(user.graftHome / "mcp.json"))["mcpServers"]["web"];
        QCOMPARE(web["headers"].value("Authorization", ""), "Bearer ${WEB_TOKEN}");
        QCOMPARE(web.value("toolCallTimeoutMs", 0), 1500);
        user.graft({"run", "--model", "deepseek/scripted", "/codex-prompts:tidy sloe"});
        for (const char *word : {"quince", "medlar", "damson", "Tidy the sloe"})
            VERIFY_CONTAINS(user.model.requests.at(0).text(), word);
    }

    void whatCodexKeepsOffOrGetsFromAProgramIsNotTakenUnasked()
    {
        const Scratch user;
        const Path codex = user.home / ".codex";
        for (const std::string name : {"jam", "pie", "tart"})
            user.write(codex / "skills" / name / "SKILL.md", skill(name, "Sweet"));
        user.write(codex / "plugins/cache/shop/kit/local/skills/own/SKILL.md", skill("own", "Sweet"));
        user.write(codex / "config.toml", fill(R"(
            skills.config = [{name = 'jam', enabled = false}, {path = '%1/skills/pie/SKILL.md', enabled = false},
                             {name = 'tart', enabled = false}, {name = 'tart', enabled = true}]
            plugins.'kit@shop'.mcp_servers.one.disabled_tools = ['erase']
            [mcp_servers]
            helped = {url = 'http://127.0.0.1:9/mcp', http_headers_helper = 'true', enabled = false}
            far = {command = 'true', environment_id = 'box', enabled = false}
            near = {command = 'true', env_vars = ['A', {name = 'B'}], startup_timeout_ms = 2500, enabled = false}
            [mcp_servers.web]
            url = 'http://127.0.0.1:9/mcp'
            enabled = false
            scopes = ['read']
            oauth = {client_id = 'mine', client_secret = 'of-the-client', callback_port = 8123})",
                                               codex));
        QCOMPARE(user.graft({"plugin", "import", "--all", "--yes"}).code, 0);
        QCOMPARE(idsIn(user, "new"), "codex/plugin/kit@shop codex/skill/jam codex/skill/pie");
        QCOMPARE(idsIn(user, "not-carried"), "codex/mcp-server/far codex/mcp-server/helped");
        Json servers = parseJson(user.read(user.graftHome / "mcp.json"))["mcpServers"];
        QCOMPARE(
            dumpJson(servers["near"]),
            R"({"command":"true","enabled":false,"env":{"A":"${A:-}","B":"${B:-}"},"startTimeoutMs":2500})");
        VERIFY_CONTAINS(servers["web"]["oauth"].value("clientSecret", ""), "${secret:");
        servers["web"]["oauth"].erase("clientSecret");
        QCOMPARE(dumpJson(servers["web"]["oauth"]),
                 R"({"callbackPort":8123,"clientId":"mine","scopes":["read"]})");
    }

    void aProviderOfCodexComesWithItsKey()
    {
        const Scratch user;
        user.write(user.home / ".codex/config.toml",
                   fill("model = 'coder'\nmodel_provider = 'work'\n[model_providers.work]\nname = 'Work'\n"
                        "base_url = '%1'\nexperimental_bearer_token = 'sk-of-work'\n",
                        user.model.url()));
        const Outcome outcome = user.graft({"plugin", "import", "codex", "--yes"});
        QCOMPARE(idsIn(user, "imported") + (outcome.code ? outcome.err : ""), "codex/provider/work");
        QCOMPARE(user.graft({"run", "--model", "work/coder", "Hello"}).code, 0);
        QCOMPARE(user.model.requests.at(0).headers.at("authorization"), "Bearer sk-of-work");
        QVERIFY(user.model.requests[0].path.ends_with("/responses"));
    }

    void hooksThatWereSwitchedOffComeOnlyByName()
    {
        const Scratch user;
        user.write(
            user.home / ".claude/settings.json",
            R"({"disableAllHooks": true, "env": {"A": "1"}, "hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}})");
        user.graft({"plugin", "import", "--all", "--yes"});
        QCOMPARE(idsIn(user, "new"), "claude/hooks/claude-hooks");
        QCOMPARE(idsIn(user, "not-carried"), "claude/other/env");
    }

    void aProviderOfDshComesWithItsKey()
    {
        const Scratch user;
        const Path home = user.home / ".dsh";
        user.write(
            home / "settings.yaml",
            fill(
                "llm-pi-ai:\n  providers:\n    work:\n      apiKeyEnv: WORK_API_KEY\n      api: openai-completions\n"
                "      baseURL: %1\n      models: [{id: coder}]\n    cloud: {api: bedrock-converse-stream}\n",
                user.model.url()));
        user.write(home / ".credentials.yaml", "version: 1\nrefs:\n  WORK_API_KEY: sk-of-work\n");
        user.write(home / "profiles/web/package.json",
                   dumpJson({{"dependencies", {{"notes", "1"}}},
                             {"dsh", {{"profile", {{"bundles", Json::array({"notes"})}}}}}}));
        user.write(home / "profiles/web/node_modules/notes/package.json",
                   dumpJson({{"name", "notes"},
                             {"version", "1.0.0"},
                             {"dsh", {{"bundle", {{"patch", "./cordis.patch.yml"}}}}}}));
        user.write(home / "profiles/web/node_modules/notes/cordis.patch.yml",
                   "- { id: tool-todo, disabled: true }");
        const Outcome outcome = user.graft({"plugin", "import", "dsh", "--yes"});
        QCOMPARE(idsIn(user, "imported") + (outcome.code ? outcome.err : ""),
                 "dsh/plugin/notes dsh/provider/work");
        QCOMPARE(idsIn(user, "not-carried"), "dsh/provider/cloud");
        QCOMPARE(user.graft({"run", "--model", "work/coder", "Hello"}).code, 0);
        QCOMPARE(user.model.requests.at(0).headers.at("authorization"), "Bearer sk-of-work");
        QCOMPARE(std::ranges::count(user.model.requests[0].toolNames(), "todo_write"), 0);
    }

    void linksAreFollowedButNotToPrivatePaths()
    {
        const Scratch user;
        const Path skills = user.home / ".claude/skills";
        user.write(skills / "leak/SKILL.md", skill("leak", "x"));
        create_symlink(user.write(user.home / ".ssh/id", "private"), skills / "leak/notes");
        create_directories(skills / "pie");
        create_symlink(user.write(user.home / "dotfiles/pie.md", skill("pie", "x")), skills / "pie/SKILL.md");
        create_symlink(
            user.write(user.home / ".agents/skills/shared/SKILL.md", skill("shared", "x")).parent_path(),
            skills / "shared");
        VERIFY_CONTAINS(user.graft({"plugin", "import", "--all"}).err, "private path");
        QCOMPARE(idsIn(user, "imported"), "claude/skill/pie claude/skill/shared");
        QCOMPARE(filesIn(user, user.profilePatch.parent_path() / "skills").size(), 1U);
    }
};

QTEST_GUILESS_MAIN(DiscoverTest)
#include "discover_test.moc"
