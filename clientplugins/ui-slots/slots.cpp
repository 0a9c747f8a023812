#include "client/slots.h"

#include "loader/language.h"

namespace graft {
namespace {

void apply(Context ctx)
{
    ctx.provide<Slots>(ctx.make<Slots>());
    // Every row that shows anything depends on this one, and so is built again in the new language.
    ctx.on<LanguageChange>([ctx] { ctx.fiber().restart(); });
}

GRAFT_PLUGIN("ui-slots", apply)

} // namespace
} // namespace graft
