#include "host/commands.h"
#include "host/skills.h"
#include "kernel/plugin.h"
#include "kernel/replace.h"

#include <QProcess>

// Each skill is a command of its name.
namespace graft {
namespace {

Task<CommandResult> useSkill(Skill skill, AgentPtr, std::string args, Stop)
{
    static const QRegularExpression use(R"(\$ARGUMENTS(?:\[(\d+)\])?)");
    const QStringList words = QProcess::splitCommand(qs(args));
    const auto valueOf = [&](const QRegularExpressionMatch &match) {
        return match.hasCaptured(1) ? words.value(match.captured(1).toInt()) : qs(args);
    };
    skill.body = replaceMatches(qs(skill.body), use, valueOf).toStdString();
    co_return {.prompt =
                   "The user called on this skill. Follow it for their message.\n" + instructionsOf(skill)};
}

Task<std::vector<Command>> commandsOf(Skills *skills, Path cwd, ScopePtr scope, Stop stop)
{
    const SkillCatalog catalog = co_await skills->list(std::move(cwd), std::move(scope), std::move(stop));
    std::vector<Command> commands;
    for (const Skill &skill : catalog.skills) {
        if (skill.info.userInvocable)
            commands.push_back({{skill.info.name, skill.info.description, skill.info.argumentHint},
                                std::bind_front(useSkill, skill)});
    }
    co_return commands;
}

void apply(Context ctx, Commands &commands, Skills &skills)
{
    commands.addSource(ctx, "skills", std::bind_front(commandsOf, &skills));
}

GRAFT_PLUGIN("command-skill", apply)

} // namespace
} // namespace graft
