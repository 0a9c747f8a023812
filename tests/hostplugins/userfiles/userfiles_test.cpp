#include "support/memorycap.h"
#include "support/scratch.h"

#include <QStringEncoder>

using namespace graft;
using namespace graft::test;

namespace {

using Words = std::vector<std::string>;

// Each file has "café" in it, which its commands then print or send to the model.
struct UserFile
{
    Path path;
    std::string text;
    size_t limit = 0;
    std::vector<Words> commands;
    std::map<Path, std::string> others;
};

Words runWith(Words words)
{
    words.insert(words.begin(), {"run", "--model", "deepseek/scripted"});
    return words;
}

std::map<std::string, UserFile> userFiles()
{
    constexpr size_t mebibyte = 1 << 20;
    const Path home = "../home/.graft";
    const Words run = runWith({"Go"});
    const Words trust = runWith({"--trust", "Go"});
    const Words add{"plugin", "add", "./shop", "--yes"};
    const Words list{"plugin", "list", "--json"};
    const std::string servers = R"({"mcpServers": {"a": {"command": "café"}})"
                                "\n}";
    const std::string skill = "---\nname: menu\ndescription: café\n---\nBody\n";
    const std::string hooks = R"({"hooks": {"UserPromptSubmit": [{"hooks": [{"command": "echo café"}]}]})"
                              "\n}";
    const std::string workflow = "// description: Menu\n// args: {\"a\": \"café\"}\nreturn args.a\n";
    return {
        {"patch",
         {home / "profiles/default/cordis.patch.yml",
          "- id: persona\n  config:\n    text: café\n",
          mebibyte,
          {run}}},
        {"settings",
         {home / "settings.json",
          R"({"models": {"defaultModel": {"provider": "deepseek", "model": "café"}})"
          "\n}",
          4 * mebibyte,
          {{"run", "Go"}}}},
        {"servers", {home / "mcp.json", servers, mebibyte, {{"mcp", "list"}}}},
        {"a folder's servers", {".mcp.json", servers, mebibyte, {trust, {"mcp", "list"}}}},
        {"skill", {".agents/skills/menu/SKILL.md", skill, 256 << 10, {run}}},
        {"skill in other letters",
         {".agents/skills/Menu/skill.md", "---\nDescription: café\n---\nBody\n", 256 << 10, {run}}},
        {"instructions", {"agents.md", "Use the\ncafé\n", 16 * mebibyte, {run}}},
        {"hooks", {".claude/settings.json", hooks, mebibyte, {trust}}},
        {"preset",
         {home / "presets/menu/agent.cordis.yml",
          "- name: persona\n  config:\n    text: café\n",
          256 << 10,
          {runWith({"--preset", "menu", "Go"})}}},
        {"workflow", {home / "workflows/menu.js", workflow, mebibyte, {runWith({"/menu"})}}},
        {"a folder's workflow",
         {".graft/menu.workflow.js", workflow, mebibyte, {runWith({"--trust", "/menu"})}}},
        {"package",
         {"shop/package.json",
          R"({"name": "shop", "description": "café", "dsh": {"bundle": {"patch": "a.yml"}})"
          "\n}",
          mebibyte,
          {add, list},
          {{"shop/a.yml", "[]"}}}},
        {"foreign package",
         {"shop/.claude-plugin/plugin.json",
          R"({"name": "shop", "description": "café")"
          "\n}",
          16 * mebibyte,
          {add, list},
          {{"shop/skills/a/SKILL.md", "Body"}}}},
        {"marketplace",
         {"shop/.claude-plugin/marketplace.json",
          R"({"name": "shop", "plugins": [{"name": "a", "description": "café", "source": "./a"}])"
          "\n}",
          16 * mebibyte,
          {{"plugin", "marketplace", "add", "./shop"}, {"plugin", "search"}},
          {{"shop/a/skills/a/SKILL.md", "Body"}}}},
    };
}

Outcome outcomeWith(const UserFile &file, const std::string &bytes, bool isCapped = false)
{
    const Scratch user;
    for (const auto &[path, text] : file.others)
        user.write(path, text);
    user.write(file.path.lexically_normal(), bytes);
    Outcome all;
    for (const Words &words : file.commands) {
        const auto program = user.start(words);
        if (isCapped)
            capMemory(program->processId());
        const Outcome outcome = program->finish();
        all = {std::min(all.code, outcome.code), all.out + outcome.out, all.err + outcome.err};
    }
    for (const Request &request : user.model.requests)
        all.out += request.text();
    return all;
}

std::string repeated(const std::string &text, int times)
{
    return QByteArray::fromStdString(text).repeated(times).toStdString();
}

} // namespace

class UserFilesTest : public QObject
{
    Q_OBJECT

    using Rows = std::vector<std::tuple<const char *, std::string, std::string>>;

    static void addRows(const std::function<Rows(const UserFile &)> &rowsOf)
    {
        QTest::addColumn<UserFile>("file");
        QTest::addColumn<std::string>("bytes");
        QTest::addColumn<std::string>("cause");
        for (const auto &[kind, file] : userFiles()) {
            for (const auto &[name, bytes, cause] : rowsOf(file))
                QTest::addRow("%s, %s", kind.c_str(), name) << file << bytes << cause;
        }
    }

private Q_SLOTS:
    void aFileMeansTheSameHoweverItWasSaved_data()
    {
        addRows([](const UserFile &file) {
            const QString windows = qs("\n" + file.text + "\n \n").replace('\n', "\r\n");
            const QByteArray wide =
                QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(windows);
            Rows rows{{"Notepad's UTF-8", "\xef\xbb\xbf" + windows.toStdString(), ""},
                      {"UTF-16", wide.toStdString(), ""},
                      {"Latin-1", qs(file.text).toLatin1().toStdString(), "read as Latin-1"}};
            if (file.path.native().ends_with("mcp.json"))
                rows.emplace_back("comma", qs(file.text).replace("\n}", ", // Mine\n}").toStdString(), "");
            return rows;
        });
    }
    void aFileMeansTheSameHoweverItWasSaved()
    {
        QFETCH(UserFile, file);
        QFETCH(std::string, bytes);
        QFETCH(std::string, cause);
        const Outcome outcome = outcomeWith(file, bytes);
        QVERIFY2(outcome.out.contains("café"), outcome.err.c_str());
        VERIFY_CONTAINS(outcome.err, cause);
    }

    void aFileThatCannotBeUsedIsNamedWithTheCauseUnderAMemoryCap_data()
    {
        std::string aliases = "- &a0 [{}, {}, {}, {}]\n";
        for (int level = 1; level < 30; ++level)
            aliases += fill("- &a%1 [*a%2, *a%2, *a%2, *a%2]\n", level, level - 1);
        addRows([&](const UserFile &file) {
            Rows rows{
                {"huge", file.text + std::string(file.limit, '\n'), fill("limit of %1 bytes", file.limit)}};
            const std::string deep = repeated("[", 250'000);
            if (file.path.extension() == ".yml") {
                rows.emplace_back("deep", deep, "nested too deeply");
                rows.emplace_back("deep, and not read to the end", deep + "@", "nested too deeply");
                rows.emplace_back("long in brackets", "[" + repeated("a,", file.limit / 2 - 1),
                                  "marks of punctuation");
                rows.emplace_back("aliases", aliases, "too large");
                rows.emplace_back("stray comma", ",", "cannot begin here");
            } else if (file.path.extension() == ".json") {
                rows.emplace_back("deep", deep, "nested more than");
                if (!file.path.native().ends_with("mcp.json"))
                    rows.emplace_back("comma", qs(file.text).replace("\n}", ",\n}").toStdString(),
                                      "no comma");
            }
            return rows;
        });
    }
    void aFileThatCannotBeUsedIsNamedWithTheCauseUnderAMemoryCap()
    {
        QFETCH(UserFile, file);
        QFETCH(std::string, bytes);
        QFETCH(std::string, cause);
        const Outcome outcome = outcomeWith(file, bytes, true);
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.err, cause);
        VERIFY_CONTAINS(outcome.err, file.path.filename().native());
    }

    void frontMatterThatIsNoYamlIsReadAsLinesUnderAMemoryCap()
    {
        for (const std::string &odd : {std::string(","), repeated("[", 250'000)}) {
            const std::string text = fill("---\n%1\ndescription: café\n---\nBody\n", odd);
            VERIFY_CONTAINS(outcomeWith(userFiles().at("skill"), text, true).out, "café");
        }
    }

    void aMarketplaceIsCountedBeforeItsEntriesAreRead()
    {
        const std::string text = fill(R"({"name": "shop", "plugins": [%1 0]})", repeated("0,", 2'000'000));
        VERIFY_CONTAINS(outcomeWith(userFiles().at("marketplace"), text, true).err,
                        "more than 20000 plugins");
    }

    void aHookWhoseEventIsInOtherLettersIsReported()
    {
        const UserFile file = userFiles().at("hooks");
        VERIFY_CONTAINS(outcomeWith(file, qs(file.text).toLower().toStdString()).err,
                        "spelt UserPromptSubmit");
    }
};

QTEST_GUILESS_MAIN(UserFilesTest)
#include "userfiles_test.moc"
