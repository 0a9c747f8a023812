#include "client/machines.h"

#include "kernel/digest.h"
#include "kernel/fiber.h"

namespace graft {

Machine::Machine(const Context &ctx, MachineAddress address)
    : address(std::move(address))
    , connection(ctx)
{}

std::string Machine::key() const
{
    return digestName(address.name + '\n' + address.command);
}

MachinePtr Machines::find(const std::string &name) const
{
    const auto found =
        std::ranges::find_if(list(), [&](const auto &one) { return one->address.name == name; });
    return found == list().end() ? nullptr : *found;
}

MachinePtr Machines::of(const Connection &connection) const
{
    const auto found =
        std::ranges::find_if(list(), [&](const auto &one) { return &one->connection == &connection; });
    return found == list().end() ? nullptr : *found;
}

void Machines::forEach(const Context &ctx, std::function<void(const Context &, Machine &)> serve) const
{
    auto &served = ctx.make<std::map<MachinePtr, Context>>();
    const auto review = [this, ctx, &served, serve = std::move(serve)] {
        std::erase_if(served, [this](const auto &one) {
            const bool hasGone = std::ranges::count(list(), one.first) == 0;
            if (hasGone)
                one.second.fiber().dispose();
            return hasGone;
        });
        for (const MachinePtr &machine : auto(list())) {
            if (served.contains(machine))
                continue;
            // The first machine's work needs no fiber of its own, since that machine never goes.
            const Context own = served[machine] =
                machine->isFar() ? ctx.openScope(machine->address.name) : ctx;
            serve(own, *own.make<MachinePtr>(machine));
        }
    };
    ctx.on<MachinesChange>(review);
    review();
}

void onEachLink(const Context &ctx, const Connection &connection, std::string name,
                std::function<Task<>(Stop)> job)
{
    const auto review = [ctx, &connection, &wasLinked = ctx.make<bool>(false), name = std::move(name),
                         job = std::move(job)] {
        if (!std::exchange(wasLinked, connection.isConnected()) && wasLinked)
            ctx.spawn(name, job);
    };
    ctx.on<MachinesChange>(review);
    review();
}

std::string farMachineOf(const Context &ctx)
{
    const Machines *machines = ctx.find<Machines>();
    const MachinePtr machine = machines ? machines->of(ctx.get<Connection>()) : nullptr;
    return machine ? machine->address.name : "";
}

} // namespace graft
