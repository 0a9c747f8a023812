#include "bridge/reader.h"
#include "host/paths.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"

#include <QRegularExpression>

// The packages of Pi. Their skills and prompts carry over.
namespace graft {
namespace {

constexpr int folderDepth = 8;

bool isGlob(const std::string &pattern)
{
    return pattern.find_first_of("*?") != std::string::npos;
}

std::string plain(const std::string &pattern)
{
    const std::string path = Path(pattern).lexically_normal();
    return path.ends_with('/') ? path.substr(0, path.size() - 1) : path;
}

// It also matches all that is in a folder that it matches.
QRegularExpression expressionOf(const std::string &pattern, bool isAtAnyDepth = false)
{
    const QString expression = QRegularExpression::escape(qs(plain(pattern)))
                                   .replace(R"(\*\*\/)", "(?:[^/]+/)*")
                                   .replace(R"(\*\*)", ".*")
                                   .replace(R"(\*)", "[^/]*")
                                   .replace(R"(\?)", "[^/]");
    return QRegularExpression((isAtAnyDepth ? "(^|/)" : "^") + expression + "(/|$)");
}

using Finder = std::function<std::vector<Path>(const Path &place)>;

std::vector<Path> filesFor(const std::vector<std::string> &patterns, const Finder &find)
{
    std::vector<Path> files;
    for (const std::string &pattern : patterns) {
        if (pattern.starts_with('!') || pattern.starts_with('-'))
            continue;
        Path place = plain(pattern.starts_with('+') ? pattern.substr(1) : pattern);
        while (isGlob(place))
            place = place.parent_path();
        const QRegularExpression wanted = expressionOf(pattern);
        std::ranges::copy_if(
            find(place.empty() ? "." : place), std::back_inserter(files),
            [&](const Path &file) { return !isGlob(pattern) || wanted.match(qs(file.native())).hasMatch(); });
    }
    for (const std::string &pattern : patterns) {
        if (!pattern.starts_with('!') && !pattern.starts_with('-'))
            continue;
        const QRegularExpression unwanted = expressionOf(pattern.substr(1), pattern.starts_with('!'));
        std::erase_if(files, [&](const Path &file) {
            return unwanted.match(qs(file.native())).hasMatch()
                   && std::ranges::count(patterns, "+" + file.string()) == 0;
        });
    }
    return files;
}

// Beside folders of skills, a Markdown file with a description is one too.
std::vector<Path> skillsAt(PackageReader &reader, const Path &place)
{
    std::vector<Path> files = reader.skillsIn(place, folderDepth);
    if (reader.has(place / "SKILL.md") || !is_directory(reader.root() / place))
        return files;
    for (const Path &file : reader.markdownIn(place, 0)) {
        reader.attempt(file, [&] {
            if (MarkdownFile::read(pathInPackage(reader.root(), file)).fields.contains("description"))
                files.push_back(file);
        });
    }
    return files;
}

std::optional<ForeignPackage> readPackage(const PackageFolder &folder)
{
    PackageReader reader(folder.root);
    const Json manifest = reader.readJson("package.json");
    const Json &declared = valueAt(manifest, {"pi"});
    const auto patternsOf = [&](const std::string &key) {
        return !declared.is_object() && reader.has(key) ? std::vector{key}
                                                        : textsIn(valueAt(declared, {key}));
    };
    reader.describe(manifest, folder.name);
    for (const Path &file : filesFor(patternsOf("skills"), std::bind_front(skillsAt, std::ref(reader))))
        reader.addSkill(file);
    const auto promptsAt = [&](const Path &place) { return reader.markdownIn(place, folderDepth); };
    for (const Path &file : filesFor(patternsOf("prompts"), promptsAt))
        reader.addCommand(file, file.stem(), TemplateDialect::Pi);

    reader.package.isGuess =
        !declared.is_object() && std::ranges::count(valueAt(manifest, {"keywords"}), "pi-package") == 0;
    if (reader.package.isGuess && (reader.package.parts.empty() || reader.has(".claude-plugin")))
        return std::nullopt;
    if (const auto extensions = patternsOf("extensions"); !extensions.empty())
        reader.leaveOut(fill(Tr::tr("Extensions (%1)"), join(extensions, ", ")),
                        Tr::tr("they are code for Pi's own interface"));
    if (!patternsOf("themes").empty())
        reader.leaveOut(Tr::tr("Themes"), Tr::tr("they colour Pi's terminal"));
    return reader.finish();
}

void apply(Context ctx, Bridge &bridge)
{
    bridge.formats.add(ctx, "pi", {"Pi", 30, readPackage});
}

GRAFT_PLUGIN("bridge-pi", apply)

} // namespace
} // namespace graft
