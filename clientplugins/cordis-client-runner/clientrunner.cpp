#include "api/dynamic.h"
#include "client/clientscripts.h"
#include "loader/scriptrows.h"
#include "remote/connection.h"
#include "widgets/frameslots.h"
#include "widgets/windowslots.h"

// Mounts the client halves of the host's dynamic plugins, and tells the host how that went.
namespace graft {
namespace {

std::string lineOf(const api::SlotInfo &slot)
{
    std::string line = fill("%1: %2 %3. Needs: %4%5.", slot.name, slot.kind, slot.shape,
                            slot.kind == "keyed" ? "key, " : "", join(slot.needs, ", "));
    if (!slot.allows.empty())
        line += fill(" May have: %1.", join(slot.allows, ", "));
    if (!slot.filled.empty() && slot.kind == "single")
        line += " Taken, so you cannot fill it.";
    else if (!slot.filled.empty())
        line += fill(slot.kind == "keyed" ? " Keys that are taken: %1." : " Filled by: %1.",
                     join(slot.filled, ", "));
    return line;
}

void showSideTab(Slots &slots, const ClientScriptStatus &status)
{
    const auto tab = std::ranges::find_if(
        status.entries, [](const auto &entry) { return entry.first == slot::Details::name; });
    // Choosing a tab would close Settings, or whatever other page the user is at.
    const bool isAtPage = std::ranges::any_of(slots.list<slot::Page>(), [](const Contribution &page) {
        return valueOf<slot::Page>(page).claims();
    });
    if (tab != status.entries.end() && status.problem.empty() && !isAtPage)
        slots.choose<slot::Details>(tab->second);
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
        // What ran before this window loaded is no news to the user.
        const bool isNews = std::exchange(m_hasObeyed, true);
        for (const api::DynamicHalf &half : orders.halves) {
            if (!m_halves.contains(half.ticket))
                m_halves[half.ticket] = m_ctx.mount(makePlugin(
                    half.package, [half, isNews](const Context &ctx) { mountHalf(ctx, half, isNews); }));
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
    static void mountHalf(const Context &ctx, const api::DynamicHalf &half, bool isNews)
    {
        const Module module{half.package, half.root, half.entry};
        if (module.isNative())
            throw Error(Tr::tr("a dynamic plugin cannot be native"));
        // With the ticket, so that it is never taken for the version that is on its way out.
        const std::string id = fill("%1-%2", half.rowId, firstBytes(half.ticket, 4));
        // Not through the loader, which would look for its files on this machine.
        const Row row{.id = id, .name = half.entry, .module = module, .origins = {half.package}};
        ctx.mount(makePlugin(id, [row](const Context &own, ScriptRows &scripts) { scripts.run(own, row); }));
        ctx.spawn("reporting", [ctx, id, isNews, ticket = half.ticket](Stop stop) -> Task<> {
            const ClientScriptStatus status = co_await ctx.get<ClientScripts>().settled(id, stop);
            if (isNews)
                showSideTab(ctx.get<Slots>(), status);
            co_await answer(ctx, {ticket, status.problem}, stop);
        });
    }

    static Task<> answer(Context ctx, api::DynamicAnswer words, Stop stop)
    {
        co_await ctx.get<Connection>().call<api::AnswerDynamic>(std::move(words), std::move(stop));
    }

    Context m_ctx;
    std::map<std::string, FiberPtr> m_halves;
    bool m_hasObeyed = false;
};

void apply(Context ctx, Connection &connection, ClientScripts &, Slots &)
{
    connection.watch<api::ServeDynamic>(ctx,
                                        std::bind_front(&ClientRunner::obey, &ctx.make<ClientRunner>(ctx)));
}

GRAFT_PLUGIN("cordis-client-runner", apply)

} // namespace
} // namespace graft
