#include "api/dynamic.h"
#include "client/clientscripts.h"
#include "loader/mount.h"
#include "remote/connection.h"

// Mounts the client halves of the host's dynamic plugins, and tells the host how that went.
namespace graft {
namespace {

std::string lineOf(const api::SlotInfo &slot)
{
    return fill("%1: %2 %3. Needs: %4. May have: %5. Filled by: %6", slot.name, slot.kind, slot.shape,
                join(slot.needs, ", "), join(slot.allows, ", "), join(slot.filled, ", "));
}

class ClientRunner
{
public:
    explicit ClientRunner(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    void obey(const api::DynamicOrders &orders)
    {
        std::erase_if(m_halves, [&](const auto &mounted) {
            const bool hasGone =
                std::ranges::count(orders.halves, mounted.first, &api::DynamicHalf::ticket) == 0;
            if (hasGone)
                mounted.second->dispose();
            return hasGone;
        });
        for (const api::DynamicHalf &half : orders.halves) {
            if (!m_halves.contains(half.ticket))
                m_halves[half.ticket] = m_ctx.mount(
                    makePlugin(half.package, [half](const Context &ctx) { mountHalf(ctx, half); }));
        }
        if (orders.slotsTicket) {
            std::vector<std::string> lines;
            std::ranges::transform(m_ctx.get<ClientScripts>().slots(), std::back_inserter(lines), lineOf);
            m_ctx.spawn(
                "listing slots",
                std::bind_front(answer, m_ctx, api::DynamicAnswer{*orders.slotsTicket, join(lines, "\n")}));
        }
    }

private:
    static void mountHalf(const Context &ctx, const api::DynamicHalf &half)
    {
        const Module module{half.package, half.root, half.entry};
        // The host may be another machine, which must not name a library of this one.
        if (module.isNative())
            throw Error(Tr::tr("a dynamic plugin cannot be native"));
        // With the ticket, so that it is never taken for the version that is on its way out.
        const std::string id = fill("%1-%2", half.rowId, firstBytes(half.ticket, 4));
        updateMounts(ctx, ctx.make<Mounts>(),
                     {{.id = id, .name = half.entry, .module = module, .origins = {half.package}}});
        ctx.spawn("reporting", [ctx, id, ticket = half.ticket](Stop stop) -> Task<> {
            const ClientScriptStatus status = co_await ctx.get<ClientScripts>().settled(id, stop);
            co_await answer(ctx, {ticket, status.problem}, stop);
        });
    }

    static Task<> answer(Context ctx, api::DynamicAnswer words, Stop stop)
    {
        co_await ctx.get<Connection>().call<api::AnswerDynamic>(std::move(words), std::move(stop));
    }

    Context m_ctx;
    std::map<std::string, FiberPtr> m_halves;
};

void apply(Context ctx, Connection &connection, ClientScripts &)
{
    connection.watch<api::ServeDynamic>(ctx,
                                        std::bind_front(&ClientRunner::obey, &ctx.make<ClientRunner>(ctx)));
}

GRAFT_PLUGIN("cordis-client-runner", apply)

} // namespace
} // namespace graft
