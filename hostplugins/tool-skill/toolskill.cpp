#include "host/skills.h"
#include "host/systemprompt.h"
#include "host/tools.h"
#include "kernel/cut.h"
#include "kernel/plugin.h"

// Lists skills in the prompt, and gives an agent the tool that loads one for as long as it has any.
namespace graft {
namespace {

struct Config
{
    /// For the list. Descriptions are shortened to fit it, and then skills are left out.
    size_t maxBytes = size_t(12) << 10;
};

struct Arguments
{
    std::string name;
};

const api::ToolSchema skillSchema{
    "skill", "Load the instructions of a skill from the list.",
    R"({"type":"object","properties":{"name":{"type":"string"}},"required":["name"]})"};

std::string lineFor(const api::SkillInfo &skill, size_t descriptionBytes)
{
    return fill("\n- %1: %2", skill.name, withEllipsis(skill.description, descriptionBytes));
}

std::string listOf(const std::vector<Skill> &skills, size_t maxBytes)
{
    constexpr size_t leastDescriptionBytes = 60;
    for (size_t bytes = 1024;; bytes = bytes * 3 / 4) {
        std::string list;
        size_t count = 0;
        for (; count < skills.size(); ++count) {
            const std::string line = lineFor(skills[count].info, bytes);
            if (list.size() + line.size() > maxBytes)
                break;
            list += line;
        }
        if (count == skills.size())
            return list;
        if (bytes < leastDescriptionBytes)
            return fill("%1\nThere are %2 more. To search them, give `skill` a keyword as the name.", list,
                        skills.size() - count);
    }
}

class SkillOffer
{
public:
    SkillOffer(Context ctx, Config config)
        : m_ctx(std::move(ctx))
        , m_config(config)
    {}

    Task<std::string> section(AgentPtr agent, Stop stop)
    {
        const std::vector<Skill> skills = co_await skillsOf(agent, stop);
        if (skills.empty()) {
            withdraw(agent);
            co_return {};
        }
        if (!m_tools.contains(agent->id()))
            m_tools[agent->id()] = m_ctx.get<Tools>().add(
                m_ctx.within(agent->scope()), {skillSchema, true, std::bind_front(&SkillOffer::load, this)});
        co_return "# Skills\nA skill is a set of instructions for one kind of task. When the task fits one, or the "
                  "user names one, load it with `skill` before you begin, and follow it."
            + listOf(skills, m_config.maxBytes);
    }

    void withdraw(const AgentPtr &agent)
    {
        if (const auto tool = m_tools.extract(agent->id()))
            tool.mapped().dispose();
    }

private:
    Task<std::vector<Skill>> skillsOf(AgentPtr agent, Stop stop) const
    {
        SkillCatalog catalog = co_await m_ctx.get<Skills>().list(agent->cwd(), agent->scope(), stop);
        std::erase_if(catalog.skills, [](const Skill &skill) { return !skill.info.modelInvocable; });
        co_return std::move(catalog.skills);
    }

    Task<ToolResult> load(ToolCallPtr call, Stop stop) const
    {
        const std::string name = call->as<Arguments>().name;
        std::vector<Skill> alike;
        for (Skill &skill : co_await skillsOf(call->agent, stop)) {
            if (skill.info.name == name)
                co_return ToolResult::text(instructionsOf(skill));
            if (qs(skill.info.name + ' ' + skill.info.description).contains(qs(name), Qt::CaseInsensitive))
                alike.push_back(std::move(skill));
        }
        throw Error("There is no skill named \"%1\".%2%3", firstBytes(name, 100),
                    alike.empty() ? "" : " These mention it:", listOf(alike, m_config.maxBytes));
    }

    Context m_ctx;
    Config m_config;
    std::map<std::string, Effect> m_tools;
};

void apply(Context ctx, Config config, SystemPrompt &systemPrompt, Skills &, Tools &)
{
    auto &offer = ctx.make<SkillOffer>(ctx, config);
    systemPrompt.section(ctx, {"skills", 800, std::bind_front(&SkillOffer::section, &offer)});
    ctx.on<AgentDisposed>(std::bind_front(&SkillOffer::withdraw, &offer));
}

GRAFT_PLUGIN("tool-skill", apply)

} // namespace
} // namespace graft
