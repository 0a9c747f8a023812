#include "api/clientrows.h"
#include "host/scripts.h"
#include "instance.h"
#include "loader/loader.h"
#include "loader/profile.h"
#include "loader/scriptrows.h"

// Runs the script rows of windows, and stands between each script and its window.
namespace graft {
namespace {

class Instances
{
public:
    Instances(Context ctx, WindowScripts &scripts)
        : m_ctx(std::move(ctx))
        , m_scripts(scripts)
    {}

    Task<> serve(api::ClientScriptRow row, Sink<api::ClientScriptNews> send, Stop stop)
    {
        const auto instance = std::make_shared<Instance>(row, m_scripts);
        if (!m_all.emplace(row.instance, instance).second)
            throw Error(Tr::tr("the instance %1 is already running"), row.instance);
        const auto end = qScopeGuard([&] { m_all.erase(row.instance); });
        co_await instance->serve(m_ctx, std::move(send), std::move(stop));
    }

    void review() const
    {
        for (const auto &[id, instance] : m_all)
            instance->review();
    }

    void show(const api::ViewProps &shown) const { named(shown.instance)->show(shown); }

    Task<Json> call(api::EntryCall call, Stop stop) const
    {
        const auto instance = named(call.instance);
        co_return co_await instance->call(std::move(call), std::move(stop));
    }

    ScriptRegistration accept(const ScriptObject &object, const Json &params) const
    {
        auto entry = fromJson<api::SlotEntry>(params);
        // There is no window to say which slots it has.
        if (object.script->isTrial())
            return {{}, {{api::Contribution::Kind::Slot, std::string(firstBytes(entry.slot, 100))}}};
        for (const auto &[id, instance] : m_all) {
            if (instance->owns(object))
                return instance->accept(object, std::move(entry));
        }
        throw Error(Tr::tr("only a client row can fill a slot"));
    }

    Task<Json> draw(ScriptPtr script, Json params, Stop stop) const
    {
        if (const auto found = m_all.find(params.value("instance", "")); found != m_all.end()) {
            const auto instance = found->second;
            co_await instance->draw(std::move(script), fromJson<api::ViewFrame>(params), std::move(stop));
        }
        co_return {};
    }

private:
    std::shared_ptr<Instance> named(const std::string &id) const
    {
        if (!m_all.contains(id))
            throw Error(Tr::tr("the plugin is not running"));
        return m_all.at(id);
    }

    Context m_ctx;
    WindowScripts &m_scripts;
    std::map<std::string, std::shared_ptr<Instance>> m_all;
};

Task<api::RowExpressions> evaluate(Context ctx, api::RowExpressions asked, Stop stop)
{
    const Context own = ctx.openScope(asked.id);
    const FiberPtr fiber = own.fiber().shared_from_this();
    const std::stop_callback onStop(stop, [fiber] { fiber->dispose(); });
    const auto end = qScopeGuard([fiber] { fiber->dispose(); });
    const Work work(own, "evaluating");
    const Row row = co_await ctx.get<ScriptRows>().evaluate(
        own, {.id = asked.id, .config = asked.config, .disabledIf = asked.disabledIf});
    co_return {.id = row.id, .config = row.config, .disabled = row.disabled};
}

void collectScriptRows(const std::vector<Row> &rows, std::vector<api::HostScriptRow> &found)
{
    for (const Row &row : rows) {
        if (row.disabled)
            continue;
        if (const auto &module = row.module; module && !module->isNative())
            found.push_back(
                {row.id, module->package, module->root, module->entry, row.config, row.disabledIf});
        collectScriptRows(row.children, found);
    }
}

void offerScriptRows(const Context &ctx, Remote &remote)
{
    const Condition changed;
    ctx.on<LoaderChange>([changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchScriptRows>(ctx, changed, [ctx] {
        std::vector<api::HostScriptRow> rows;
        collectScriptRows(readProfile(ctx.get<Launch>()).rowsOf(Side::Client), rows);
        return rows;
    });
}

void apply(Context ctx, ScriptBridges &bridges, WindowScripts &scripts, ScriptRows &, Remote &remote)
{
    auto *instances = &ctx.make<Instances>(ctx, scripts);
    ctx.on<ScriptsChange>([instances] { instances->review(); });
    ctx.on<FiberStatus>([instances](Fiber *, FiberState) { instances->review(); });
    bridges.accept(ctx, "slot", std::bind_front(&Instances::accept, instances));
    bridges.handle(ctx, "views/frame", std::bind_front(&Instances::draw, instances));
    remote.serve<api::RunClientScript>(ctx, std::bind_front(&Instances::serve, instances));
    remote.handle<api::ShowView>(ctx, [instances](const api::ViewProps &shown) { instances->show(shown); });
    remote.handle<api::CallEntry>(ctx, std::bind_front(&Instances::call, instances));
    offerScriptRows(ctx, remote);
    remote.handle<api::EvaluateRow>(ctx, std::bind_front(evaluate, ctx));
}

} // namespace

GRAFT_PLUGIN("script-views", apply)

} // namespace graft
