#include "api/commands.h"
#include "api/context.h"
#include "api/steplimit.h"
#include "api/subagents.h"
#include "host/settings.h"
#include "host/steps.h"
#include "kernel/plugin.h"

// Ends a turn that has run away. What a sub-agent spends counts for each of its ancestors too.
namespace graft {
namespace {

struct Limits
{
    int maxSteps = 2000;
    /// In US dollars.
    double maxCost = 50;
};

/// What a patch sets wins over the user's settings.
struct Config
{
    std::optional<int> maxSteps;
    std::optional<double> maxCost;
};

Json limitsSchema(const Config &config)
{
    std::vector<schema::Property> properties;
    if (!config.maxSteps)
        properties.push_back({"maxSteps", Tr::tr("Most steps"), Tr::tr("A step is one request to the model."),
                              schema::integer(Limits().maxSteps, 1, 1'000'000)});
    if (!config.maxCost)
        properties.push_back({"maxCost", Tr::tr("Highest cost"),
                              Tr::tr("In US dollars, estimated from the model's prices."),
                              schema::number(Limits().maxCost, 0.01, 1'000'000)});
    return schema::object(Tr::tr("Limits of a turn"),
                          Tr::tr("A turn that reaches one ends, and goes on when you send a message."),
                          properties);
}

/// Since the turn began or the user last spoke.
struct Spent
{
    int steps = 0;
    double cost = 0;
    /// Of the turn before, until the first step. A turn that a sub-agent's report starts goes on from there.
    int earlierSteps = 0;
    double earlierCost = 0;
};

void tally(Spent &spent, const api::SessionEvent &event)
{
    if (event.type == api::TurnStart::type) {
        spent = {.earlierSteps = spent.steps, .earlierCost = spent.cost};
    } else if (event.type == api::CommandRun::type) {
        spent = {};
    } else if (event.type == api::UserMessage::type) {
        const auto source = fromJson<api::MessageSource>(event.data.value("source", Json()));
        if (source.kind == "user")
            spent = {};
        else if (source.plugin == api::fromSubagent)
            spent = {spent.steps + spent.earlierSteps, spent.cost + spent.earlierCost};
    } else if (event.type == api::StepStart::type) {
        spent = {spent.steps, spent.cost};
    } else if (event.type == api::AssistantMessage::type || event.type == api::SubagentSpent::type) {
        ++spent.steps;
        spent.cost += fromJson<api::TokenUsage>(event.data.value("usage", Json())).cost.value_or(0);
    } else if (const auto end = event.as<api::CompactionEnd>()) {
        for (const api::TokenUsage &usage : end->usage)
            spent.cost += usage.cost.value_or(0);
    }
}

void check(const Limits &limits, const Spent &spent, Session &session)
{
    if (spent.steps >= limits.maxSteps) {
        session.append(api::StepLimitReached{limits.maxSteps});
        throw Error(
            Tr::tr(
                "The turn was ended at its limit of %1 steps. Send a message to go on, or raise the limit in Settings."),
            limits.maxSteps);
    }
    if (spent.cost >= limits.maxCost)
        throw Error(
            Tr::tr(
                "The turn was ended after about %1 US dollars; its limit is %2. Send a message to go on, or raise the limit in Settings."),
            QString::number(spent.cost, 'f', 2), QString::number(limits.maxCost));
}

void apply(const Context &ctx, Config config, Settings &settings)
{
    if (config.maxSteps.value_or(1) < 1 || config.maxCost.value_or(1) <= 0)
        throw Error(Tr::tr("maxSteps and maxCost must be more than 0"));
    if (!config.maxSteps || !config.maxCost)
        settings.declare(ctx, {"turnLimit", std::bind_front(limitsSchema, config), "general", 60});
    auto &limits = ctx.make<Limits>();
    settings.follow(ctx, "turnLimit", [config, &limits](Json values) {
        values = values.is_object() ? values : Json::object();
        values.update(toJson(config));
        limits = fromJson<Limits>(values);
    });
    auto &byAgent = ctx.make<std::map<std::string, Spent>>();
    ctx.on<SessionAppended>([&byAgent](Session *session, const api::SessionEvent &event) {
        if (const auto found = byAgent.find(session->info().id); found != byAgent.end())
            tally(found->second, event);
    });
    ctx.on<AgentPreStep>([&limits, &byAgent](const Step &step, const Next<StepDecision> &next, Stop) {
        for (AgentPtr agent = step.agent; agent; agent = agent->parent())
            check(limits, byAgent[agent->id()], step.agent->session());
        return next();
    });
    ctx.on<AgentDisposed>([&byAgent](const AgentPtr &agent) { byAgent.erase(agent->id()); });
}

GRAFT_PLUGIN("turn-limit", apply)

} // namespace
} // namespace graft
