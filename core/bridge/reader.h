#pragma once

#include "bridge/parts.h"
#include "hooks/toolnames.h"
#include "host/skillfile.h"
#include "kernel/jsontext.h"

namespace graft {

/// Gathers a ForeignPackage. Paths are relative to the package, and one that leads outside it is refused.
/// What cannot be added is left out with the reason, so only `readJson` and `addHooks` throw. Blocks.
class PackageReader
{
public:
    explicit PackageReader(Path root);

    const Path &root() const { return m_root; }
    bool has(const Path &path) const;
    /// An object, or null if there is no such file.
    Json readJson(const Path &file) const;
    /// Takes the name, version and description. Parts are named after the package, so this comes first.
    void describe(const Json &manifest, const std::string &otherName);

    void leaveOut(const Text &what, const Text &reason);
    void attempt(const Text &what, const std::function<void()> &step);

    /// The path itself if it is a file. Otherwise the Markdown files in it, to a depth of folders.
    std::vector<Path> markdownIn(const Path &path, int depth);
    /// The SKILL.md of the folder, or else those below it, to a depth.
    std::vector<Path> skillsIn(const Path &path, int depth);

    void addSkill(const Path &file);
    void addCommand(const Path &file, const std::string &name, TemplateDialect dialect);
    /// An agent of Claude Code.
    void addAgent(const Path &file);
    void addServer(const std::string &name, const Json &entry, bool isPortable = false);
    void addHooks(const std::string &name, const Json &document, hooks::Dialect dialect);

    /// For a key of a manifest that holds a path, an object or a list of those: calls `take` with each object
    /// or file's content, and with `usual` too if that exists.
    void forEachDocument(const Json &given, const Path &usual,
                         const std::function<void(const std::string &name, const Json &)> &take);

    ForeignPackage finish();

    ForeignPackage package;

private:
    /// False for a file that has been read as this kind already.
    bool isNew(api::PackagePart::Kind kind, const Path &file);
    void add(api::PackagePart info, std::string plugin, Json config);
    void noteUnused(const MarkdownFile &markdown, const std::string &name, const QStringList &keys);
    ToolFilter toolsOf(const MarkdownFile &markdown, const std::string &name);
    std::vector<Path> childrenOf(const Path &folder);

    Path m_root;
    std::set<std::pair<api::PackagePart::Kind, Path>> m_read;
    /// By a key of front matter, the parts that have it.
    std::map<QString, std::vector<std::string>> m_unused;
    size_t m_visits = 0;
};

/// The value if it is a string, or the strings in it.
std::vector<std::string> textsIn(const Json &value);
/// One line of limited length.
std::string lineFrom(std::string_view text, size_t maxBytes = 300);

} // namespace graft
