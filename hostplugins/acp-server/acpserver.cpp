#include "host/acpserver.h"

#include "host/sandboxpolicy.h"
#include "host/sessionstore.h"
#include "kernel/plugin.h"
#include "link.h"
#include "remote/remote.h"

// Projects the host's sessions into ACP, for whichever transports connect.
namespace graft {
namespace {

class EditorServer final : public AcpServer
{
public:
    explicit EditorServer(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Task<> serve(Descriptor input, Descriptor output, std::optional<api::ModelSelection> model,
                 Stop stop) override
    {
        const Work work(m_ctx, "an ACP client", stop);
        acp::Link link(m_ctx, std::move(input), std::move(output), std::move(model));
        co_await link.run(work.stop());
    }

private:
    Context m_ctx;
};

void apply(const Context &ctx, Agents &, Sessions &, SessionStore &, Providers &, SandboxPolicy &, Remote &)
{
    ctx.provide<AcpServer>(ctx.make<EditorServer>(ctx));
}

GRAFT_PLUGIN("acp-server", apply)

} // namespace
} // namespace graft
