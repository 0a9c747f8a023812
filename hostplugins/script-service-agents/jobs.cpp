#include "host/jobs.h"

#include "authority.h"
#include "host/secrets.h"

// A script keeps its own jobs. Those that have an owner are also the host's, for the model and the window.
namespace graft::scriptagents {
namespace {

constexpr size_t maxOutputBytes = 32 << 10;
constexpr size_t maxIdBytes = 64;

struct JobSpec
{
    std::string id;
    std::string label;
    std::string owner;
};

/// By the script and the job's id.
using Endings = std::map<std::pair<const Script *, std::string>, Promise<Jobs::Ending>>;

std::string outputFrom(const ScriptObject &object, const std::string &text)
{
    const std::string end(lastBytes(text, maxOutputBytes));
    return object.ctx.isLive() ? withoutSecrets(object.ctx, end) : std::string();
}

Task<Jobs::Ending> awaitEnd(ScriptObject object, Promise<Jobs::Ending> ending, Stop stop)
{
    try {
        Jobs::Ending end = co_await ending.wait(stop);
        end.output = outputFrom(object, end.output);
        co_return end;
    } catch (const Cancelled &) {
        if (object.ctx.isLive())
            object.tell("cancel", {});
    }
    co_return {};
}

Task<std::string> takeOutput(ScriptObject object, Stop stop)
{
    co_return outputFrom(object, fromJson<std::string>(co_await object.call("take", {}, std::move(stop))));
}

ScriptRegistration adopt(const Context &ctx, const std::shared_ptr<Endings> &endings,
                         const ScriptObject &object, const Json &params)
{
    const auto spec = fromJson<JobSpec>(params);
    const Endings::key_type key{object.script.get(), spec.id};
    if (spec.id.size() > maxIdBytes || endings->contains(key))
        throw Error(Tr::tr("\"%1\" cannot be the id of a job."), firstBytes(spec.id, maxIdBytes));
    for (const AgentPtr &agent : ctx.get<Agents>().list()) {
        if (agent->id() != spec.owner)
            continue;
        const Promise<Jobs::Ending> ending;
        Borrowed<Jobs>(ctx, {})->adopt(
            agent, {spec.id, std::string(firstBytes(spec.label, 1000))},
            {std::bind_front(awaitEnd, object, ending), std::bind_front(takeOutput, object)});
        endings->emplace(key, ending);
        return {{object.ctx.defer("job", [endings, key, ending] {
            ending.resolve({});
            endings->erase(key);
        })}};
    }
    throw Error(Tr::tr("A job can be started only for an agent that is at work."));
}

} // namespace

void offerJobs(const Context &ctx, const Authority &authority)
{
    const auto endings = std::make_shared<Endings>();
    ScriptOffer offer(ctx, "jobs", {.sessions = true});
    offer.hasModule();
    offer.accept("job", std::bind_front(adopt, ctx, endings));
    offer.async("settle", [endings](const ScriptPtr &script, const std::string &id, const Jobs::Ending &end) {
        if (const auto found = endings->find({script.get(), id}); found != endings->end())
            found->second.resolve(end);
    });
    offer.blocking("list", [ctx](const std::string &id, const Stop &stop) {
        return withoutSecrets(ctx, Borrowed<Jobs>(ctx, stop)->listOf(id));
    });
    offer.blocking("kill",
                   [&, ctx](std::string owner, std::string id, Stop stop) -> Task<> {
                       const AgentPtr agent = co_await authority.open(owner, stop);
                       Borrowed<Jobs>(ctx, stop)->kill(*agent, id);
                   },
                   {.needs = steering});
    offer.unsupported({"attachController"});
    offer.publish();
}

} // namespace graft::scriptagents
