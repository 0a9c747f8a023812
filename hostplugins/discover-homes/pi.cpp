#include "homereader.h"

#include <QRegularExpression>

namespace graft::homes {
namespace {

// With its name, where Pi has put a package of its settings.
std::pair<std::string, Path> placeOfPiPackage(const Path &home, const std::string &source)
{
    static const QRegularExpression npm(R"(\Anpm:(@?[^@]+))");
    static const QRegularExpression git(
        R"(\A(?=git:|\w+://)(?:git:(?!//))?(?:\w+://)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[/:]([^@#]+?)(?:\.git)?/?(?:[@#].*)?\z)");
    if (const auto match = npm.match(qs(source)); match.hasMatch())
        return {match.captured(1).toStdString(), home / "npm/node_modules" / match.captured(1).toStdString()};
    const auto match = git.match(qs(source));
    const Path folder = match.hasMatch()
                            ? home / "git" / match.captured(1).toStdString() / match.captured(2).toStdString()
                            : resolvePath(expandPath(source, home));
    return {folder.filename(), folder};
}

} // namespace

HomeContents readPiHome()
{
    HomeReader reader("pi", "PI_CODING_AGENT_DIR", "~/.pi/agent");
    const Json settings = reader.document("settings.json");
    for (const Json &package : valueAt(settings, {"packages"})) {
        const std::string source = textAt(package, package.is_object() ? JsonPath{"source"} : JsonPath());
        if (source.empty())
            continue;
        const auto [name, folder] = placeOfPiPackage(reader.home, source);
        reader.addPlugin(name, folder,
                         package.size() > 1 ? Tr::tr("Only some of its parts were on, and here all would be.")
                                            : QString());
    }
    reader.addSkills("skills", 4);
    for (const Json &folder : valueAt(settings, {"skills"})) {
        if (folder.is_string())
            reader.addSkills(expandPath(textAt(folder, {}), reader.home), 4);
    }
    reader.addLoose(Kind::Commands, "prompts", "package.json",
                    {{"pi", {{"prompts", Json::array({"prompts"})}}}});
    for (const auto &[name, entry] : membersAt(reader.document("mcp.json"), {"mcpServers"}))
        reader.addServer(name, entry, "mcp.json");
    for (const char *file : {"AGENTS.override.md", "AGENTS.md", "CLAUDE.md"}) {
        if (reader.addInstructions(file))
            break;
    }
    reader.addInstructions("APPEND_SYSTEM.md");
    if (statusOf(reader.home / "SYSTEM.md"))
        reader.leaveOut(Kind::Instructions, "SYSTEM.md", "SYSTEM.md",
                        Tr::tr("It replaces Pi's own prompt. Write a preset in its place."));
    for (const Path &extension : entriesIn(reader.home / "extensions"))
        reader.leaveOut(Kind::Other, extension.filename(), extension,
                        Tr::tr("An extension is code for Pi's own interface."));
    return reader.contents;
}

} // namespace graft::homes
