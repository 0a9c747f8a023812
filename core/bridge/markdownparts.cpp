#include "bridge/reader.h"

#include <QRegularExpression>

// Skills, commands and agents.
namespace graft {
namespace {

const QStringList unusedOfPrompts{"allowed-tools", "disallowed-tools", "model", "effort", "context", "agent",
                                  "hooks"};
const QStringList unusedOfAgents{"permissionmode", "maxturns", "skills",     "mcpservers", "hooks",
                                 "memory",         "effort",   "background", "isolation",  "initialprompt"};

// Such as Read and Bash(git log:*), however the list is written.
QStringList toolRulesIn(const MarkdownFile &markdown, const QString &key)
{
    static const QRegularExpression rule(R"([\w*][\w.*-]*(\([^)]*\)?)?)");
    const QString text = markdown.lists.contains(key) ? markdown.lists[key].join(',') : markdown.fields[key];
    QStringList rules;
    // Front matter that is not YAML still has its comments, whose words must allow nothing.
    for (const QRegularExpressionMatch &match :
         rule.globalMatch(key.startsWith("disallowed") ? text : text.section('#', 0, 0)))
        rules += match.captured();
    return rules;
}

std::vector<std::string> toolsNamedBy(const QString &name)
{
    if (name.startsWith("mcp__") && !name.contains('('))
        return {(name.count("__") == 1 && !name.endsWith('*') ? name + "__*" : name).toStdString()};
    return name == "*" ? std::vector<std::string>{"*"} : hooks::toolsNamed(name.toStdString());
}

} // namespace

void PackageReader::noteUnused(const MarkdownFile &markdown, const std::string &name, const QStringList &keys)
{
    for (const QString &key : keys) {
        if (!markdown.fields[key].isEmpty() && markdown.fields[key] != "inherit")
            m_unused[key].push_back(name);
    }
}

void PackageReader::addSkill(const Path &file)
{
    attempt(file, [&] {
        if (!isNew(api::PackagePart::Kind::Skill, file))
            return;
        MarkdownFile markdown = MarkdownFile::read(m_root / file);
        // The package's own folder has a name that Graft chose.
        if (file == "SKILL.md" && markdown.fields["name"].isEmpty())
            markdown.fields["name"] = qs(package.name);
        const api::SkillInfo info = skillFrom(markdown, m_root / file).info;
        const std::string name = fill("%1:%2", prefixOf(package.name), info.name);
        add({api::PackagePart::Kind::Skill, info.name, info.description}, "part-skill",
            toJson(SkillPart{{}, name, file}));
        noteUnused(markdown, info.name, unusedOfPrompts);
        if (markdown.body.contains(inlineCommand()))
            leaveOut(fill(Tr::tr("The inline commands of the skill %1"), info.name),
                     Tr::tr("the model gets them as text, and not their output"));
    });
}

void PackageReader::addCommand(const Path &file, const std::string &name, TemplateDialect dialect)
{
    attempt(file, [&] {
        if (!isNew(api::PackagePart::Kind::Command, file))
            return;
        MarkdownFile markdown = MarkdownFile::read(m_root / file);
        markdown.fields["name"] = qs(name).replace('/', ':');
        const api::SkillInfo info = skillFrom(markdown, m_root / file).info;
        std::vector<std::string> programs;
        for (const QRegularExpressionMatch &match :
             inlineCommand().globalMatch(dialect == TemplateDialect::Claude ? markdown.body : QString()))
            programs.push_back(match.captured(match.lastCapturedIndex()).toStdString());
        add({api::PackagePart::Kind::Command, info.name, info.description, programs}, "part-command",
            toJson(CommandPart{{}, fill("%1:%2", prefixOf(package.name), info.name), file, dialect}));
        noteUnused(markdown, info.name, unusedOfPrompts);
    });
}

// Where Graft cannot follow a rule exactly, the agent gets less.
ToolFilter PackageReader::toolsOf(const MarkdownFile &markdown, const std::string &name)
{
    ToolFilter filter;
    std::vector<std::string> lost;
    const QString key = markdown.fields.contains("tools") ? "tools" : "allowed-tools";
    if (markdown.fields.contains(key))
        filter.allow.emplace();
    for (const QString &rule : toolRulesIn(markdown, key)) {
        const std::vector<std::string> tools = toolsNamedBy(QString(rule).remove("(*)"));
        std::ranges::copy(tools, std::back_inserter(*filter.allow));
        if (tools.empty())
            lost.push_back(rule.toStdString());
    }
    for (const QString &rule :
         toolRulesIn(markdown, "disallowedtools") + toolRulesIn(markdown, "disallowed-tools"))
        std::ranges::move(toolsNamedBy(rule.section('(', 0, 0)), std::back_inserter(filter.deny));
    if (!lost.empty())
        leaveOut(fill(Tr::tr("Some tools of the agent %1"), name),
                 fill(Tr::tr("Graft has none that do exactly this: %1"), join(lost, ", ")));
    return filter;
}

void PackageReader::addAgent(const Path &file)
{
    attempt(file, [&] {
        if (!isNew(api::PackagePart::Kind::Agent, file))
            return;
        const MarkdownFile markdown = MarkdownFile::read(m_root / file);
        // Front matter that went unread may be what limits its tools.
        if (markdown.fields["description"].isEmpty())
            throw Error(Tr::tr("it has no description in its front matter"));
        const api::SkillInfo info = skillFrom(markdown, m_root / file).info;
        const QString model = markdown.fields["model"].toLower();
        const AgentPart part{{},
                             fill("%1:%2", prefixOf(package.name), info.name),
                             file,
                             toolsOf(markdown, info.name),
                             model == "inherit" ? "" : model.toStdString()};
        add({api::PackagePart::Kind::Agent, info.name, info.description}, "part-agent", toJson(part));
        noteUnused(markdown, info.name, unusedOfAgents);
    });
}

} // namespace graft
