#pragma once

#include "bridge/mcpentry.h"
#include "host/bridge.h"
#include "host/toolfilter.h"

#include <QRegularExpression>

// The configs of the rows that the shipped formats make, and what those rows share.
namespace graft {

/// Of `part-skill`.
struct SkillPart
{
    PackagePlace package;
    std::string name;
    Path file;
};

/// How a command's text takes its arguments. That of Claude Code can also hold commands to run.
enum class TemplateDialect { Claude, Pi };

/// Matches a command to run in a text of Claude Code. Its last capture is the command.
const QRegularExpression &inlineCommand();

/// Of `part-command`.
struct CommandPart
{
    PackagePlace package;
    std::string name;
    Path file;
    TemplateDialect dialect = TemplateDialect::Claude;
};

/// Of `part-agent`.
struct AgentPart
{
    PackagePlace package;
    std::string name;
    Path file;
    ToolFilter tools;
    /// An id, or a family such as "sonnet"; empty for its parent's.
    std::string model;
};

/// Of `part-mcp`.
struct ServerPart
{
    PackagePlace package;
    std::string name;
    /// As in an mcp.json. A relative `cwd`, and a `command` that begins with "./", start at the package.
    Json entry;
    /// By the rules of Agent Plugins, which know only ${PLUGIN_ROOT} and ${PLUGIN_DATA}.
    bool isPortable = false;
};

/// Of `part-options`.
struct OptionsPart
{
    PackagePlace package;
    std::vector<api::PackageOption> options;
};

/// The user's values for one package's options. Its rows share a realm of their own for this.
struct PackageOptions
{
    static constexpr std::string_view serviceName = "packageOptions";

    /// By key. An option that has no value is in neither.
    std::map<std::string, std::string> plain;
    std::map<std::string, std::string> secrets;
};

/// What the names of a package's parts begin with.
std::string prefixOf(const std::string &package);

/// A path of a package, with links resolved. Throws if it leads outside. Blocks.
Path pathInPackage(const Path &root, const Path &path);

/// A package as its rows see it.
struct PackageAtHand
{
    /// `options` may be null. Makes the data folder. Blocks.
    PackageAtHand(const Path &profile, const PackagePlace &place, const PackageOptions *options);

    /// Adds the secrets, for programs. Throws if `text` names an option that has no value.
    Placeholders withSecrets(const std::string &text) const;

    std::string name;
    Path root;
    Path data;
    PackageOptions options;
    /// Its folders, by each format's names for them, and its options that are not secret.
    Placeholders placeholders;
};

/// Replaces each ${NAME} that has a value, in one pass.
std::string filledIn(const std::string &text, const Placeholders &values);

} // namespace graft
