#pragma once

#include "api/skills.h"
#include "kernel/context.h"
#include "kernel/files.h"

namespace graft {

struct Skill
{
    api::SkillInfo info;
    std::string body;
    /// Where the files that it refers to are; empty if it has none.
    Path folder;
};

struct SkillCatalog
{
    std::vector<Skill> skills;
    std::vector<api::SkippedSkill> skipped;
    /// Those that the user has switched off. A provider leaves it empty.
    std::vector<api::SkillInfo> disabled;
};

struct SkillProvider
{
    std::string name;
    /// Of two skills with one name, that of the lower rank wins, and within a provider the earlier.
    int rank = 0;
    /// Asked at least once a turn. What it throws is listed as skipped.
    std::function<Task<SkillCatalog>(Path cwd, Stop stop)> list;
};

/// Instructions that the model loads on demand.
class Skills
{
public:
    static constexpr std::string_view serviceName = "skills";
    virtual ~Skills() = default;

    /// Adds a provider in `ctx`'s scope.
    virtual Effect addProvider(const Context &ctx, SkillProvider provider) = 0;

    /// As they are now, sorted by name. Whatever is skipped is also logged, once.
    virtual Task<SkillCatalog> list(Path cwd, ScopePtr scope, Stop stop) = 0;
};

/// What the model is given when it or the user calls on a skill.
inline std::string instructionsOf(const Skill &skill)
{
    std::string text = fill("<skill name=%1>\n%2\n</skill>", dumpJson(skill.info.name), skill.body);
    if (skill.folder.empty())
        return text;
    return fill(
        "%1\nIts relative paths start at %2. Read or run those files by full path, when you need them.", text,
        dumpJson(skill.folder.string()));
}

} // namespace graft
