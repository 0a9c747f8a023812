#include "host/picture.h"
#include "host/scriptservice.h"
#include "kernel/plugin.h"

// Offers `attachments` to scripts. The images stay in a script's own home; the host only decodes them.
namespace graft {
namespace {

void apply(const Context &ctx, ScriptBridges &, Subprocess &subprocess)
{
    ScriptOffer attachments(ctx, "attachments");
    attachments.hasModule();
    attachments.async("decode", [&](const std::string &base64, Stop stop) {
        return pictureOf(&subprocess, QByteArray::fromBase64(QByteArray::fromStdString(base64)).toStdString(),
                         std::move(stop));
    });
    attachments.publish();
}

} // namespace

GRAFT_PLUGIN("script-service-attachments", apply)

} // namespace graft
