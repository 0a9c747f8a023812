#pragma once

#include "api/commands.h"

namespace graft::api {

struct SkillInfo
{
    std::string name;
    /// One line.
    std::string description;
    std::string argumentHint;
    /// Where it comes from, such as its file.
    std::string source;
    bool modelInvocable = true;
    bool userInvocable = true;
};

struct SkippedSkill
{
    std::string source;
    std::string reason;
};

struct SkillList
{
    /// Sorted by name.
    std::vector<SkillInfo> skills;
    std::vector<SkippedSkill> skipped;
    /// Switched off by the user, and so not among `skills`.
    std::vector<SkillInfo> disabled;
};
using ListSkills = Method<"skill/list", Whereabouts, SkillList>;

struct SkillSwitch
{
    std::string name;
    bool isOn = true;
};
/// For every skill of that name, in any folder.
using SwitchSkill = Method<"skill/switch", SkillSwitch>;

} // namespace graft::api
