#include "host/picture.h"
#include "host/scriptservice.h"
#include "host/turnstile.h"
#include "kernel/plugin.h"

// Offers `attachments` to scripts. The images stay in a script's own home; the host only decodes them.
namespace graft {
namespace {

void apply(const Context &ctx, ScriptBridges &, Subprocess &subprocess)
{
    ScriptOffer attachments(ctx, "attachments");
    attachments.hasModule();
    // Each image takes a process, which the script's own limits do not count.
    auto &decoding = ctx.make<Turnstile>();
    attachments.async("decode", [&](ScriptPtr script, std::string base64, Stop stop) -> Task<api::Picture> {
        const Turnstile::Pass pass = co_await decoding.enter(script->package(), stop);
        const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(base64));
        co_return co_await pictureOf(&subprocess, bytes.toStdString(), stop);
    });
    attachments.publish();
}

} // namespace

GRAFT_PLUGIN("script-service-attachments", apply)

} // namespace graft
