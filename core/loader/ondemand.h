#pragma once

#include "kernel/fiber.h"
#include "loader/catalog.h"

namespace graft {

/// A service whose shipped plugin is mounted under `ctx` when it is first called.
template<Service S>
class OnDemand
{
public:
    OnDemand(Context ctx, std::string plugin, Json config = {})
        : m_ctx(std::move(ctx))
        , m_plugin(std::move(plugin))
        , m_config(std::move(config))
    {}

    bool isMounted() const { return m_fiber != nullptr; }

    /// Calls a method, whose last parameter is the Stop, as Work of the plugin.
    template<class Result, class... Parameters, class... Arguments>
    Task<Result> call(Task<Result> (S::*method)(Parameters...), Stop stop, Arguments... arguments)
    {
        const Work loading(m_ctx, m_plugin, stop);
        if (!m_fiber)
            m_fiber = m_ctx.mount(shippedPlugin(m_plugin), m_config);
        co_await m_fiber->settled(loading.stop());
        S *service = m_ctx.find<S>();
        if (!service)
            throw Error(Tr::tr("%1 needs these services, which are not loaded: %2"), m_plugin,
                        join(m_fiber->missingServices(), ", "));
        const Work work(m_ctx.providerOf<S>(), m_plugin, stop);
        co_return co_await (service->*method)(std::move(arguments)..., work.stop());
    }

private:
    Context m_ctx;
    std::string m_plugin;
    Json m_config;
    FiberPtr m_fiber;
};

} // namespace graft
