#include "api/clientrows.h"
#include "client/machines.h"
#include "loader/loader.h"
#include "loader/scriptrows.h"
#include "scriptrow.h"

// Runs the script rows of the client tree, whose modules the host runs.
namespace graft {
namespace {

class ClientScriptService final : public ClientScripts, public ScriptRows
{
public:
    explicit ClientScriptService(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    void run(const Context &ctx, const Row &row) override
    {
        // This computer's scripts, and their config, are nothing to another machine's host.
        if (!farMachineOf(m_ctx).empty() && m_ctx.get<Loader>().fiberOf(row.id).get() == &ctx.fiber())
            return;
        const auto link =
            std::make_shared<ScriptLink>(ctx, row.module.value_or(Module()).package, m_ctx.get<Connection>(),
                                         m_ctx.get<CurrentSession>(), m_ctx.get<Slots>());
        auto &running = ctx.make<ScriptRow>(row, link, *this, m_shapes, [this] { announce(); });
        m_rows.add(ctx, row.id, &running);
    }

    Task<Row> evaluate(Context ctx, Row row) override
    {
        const api::RowExpressions values =
            co_await m_ctx.get<Machines>().local().connection.call<api::EvaluateRow>(
                {row.id, row.config, row.disabledIf}, ctx.stop());
        row.config = values.config;
        row.disabled = values.disabled;
        co_return row;
    }

    std::vector<ClientScriptStatus> list() const override
    {
        std::vector<ClientScriptStatus> all;
        for (const auto &row : m_rows.list())
            all.push_back(row->value->status());
        return all;
    }

    Task<ClientScriptStatus> settled(std::string row, Stop stop) const override
    {
        const Work work(m_ctx, "waiting for a script", stop);
        for (;; co_await m_changed.wait(work.stop())) {
            if (const auto found = m_rows.find(row); found && found->value->status().isSettled)
                co_return found->value->status();
        }
    }

    std::vector<api::SlotInfo> slots() const override
    {
        std::set<std::string> names;
        for (const auto &[name, type] : slotCatalog())
            names.insert(name);
        for (const auto &row : m_rows.list()) {
            for (const std::string &name : row->value->declaredSlots())
                names.insert(name);
        }
        std::vector<api::SlotInfo> all;
        for (const std::string &name : names) {
            const auto found = shapeOf(name, m_shapes);
            if (!found)
                continue;
            const SlotShape &shape = found->value;
            all.push_back({name, toJson(kindOf(name)).get<std::string>(), shape.name, shape.needs,
                           shape.allows, shape.needsGesture});
            for (const Contribution &entry : m_ctx.get<Slots>().inOrder(name))
                all.back().filled.push_back(entry->name);
        }
        return all;
    }

    Effect addShape(const Context &ctx, std::type_index value, SlotShape shape) override
    {
        return m_shapes.add(ctx, value.name(), std::move(shape));
    }

private:
    void announce() const
    {
        m_changed.notifyAll();
        if (m_ctx.isLive())
            m_ctx.emit<ClientScriptsChange>();
    }

    void restartRows() const
    {
        for (const auto &row : m_rows.list()) {
            if (row->value->hasStarted())
                row->owner.fiber().restart();
        }
    }

    Context m_ctx;
    Registry<ScriptRow *> m_rows{"client script", [this] { announce(); }};
    SlotShapes m_shapes{"slot shape", [this] { restartRows(); }};
    Condition m_changed;
};

// They are never mounted as rows are, so whatever a host names, nothing here is read or loaded.
void runFarRows(const Context &ctx, Connection &connection, ScriptRows &scripts)
{
    static constexpr size_t mostRows = 200;
    auto &running = ctx.make<std::vector<std::pair<api::HostScriptRow, FiberPtr>>>();
    connection.watch<api::WatchScriptRows>(
        ctx, [ctx, &scripts, &running](std::vector<api::HostScriptRow> rows) {
            rows.resize(std::min(rows.size(), mostRows));
            std::erase_if(running, [&](const auto &one) {
                const bool hasGone = std::erase(rows, one.first) == 0;
                if (hasGone)
                    one.second->dispose();
                return hasGone;
            });
            for (const api::HostScriptRow &far : rows) {
                const Row row{.id = far.id,
                              .module = Module{far.package, far.root, far.entry},
                              .config = far.config,
                              .disabledIf = far.disabledIf};
                running.emplace_back(far, ctx.mount(makePlugin(far.id, [&scripts, row](const Context &own) {
                    scripts.run(own, row);
                })));
            }
        });
}

void apply(Context ctx, Connection &connection, CurrentSession &, Slots &, Machines &, Loader &)
{
    auto &scripts = ctx.make<ClientScriptService>(ctx);
    ctx.provide<ClientScripts>(scripts);
    ctx.provide<ScriptRows>(scripts);
    if (!farMachineOf(ctx).empty())
        runFarRows(ctx, connection, scripts);
}

GRAFT_PLUGIN("client-scripts", apply)

} // namespace
} // namespace graft
