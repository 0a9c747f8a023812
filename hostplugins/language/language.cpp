#include "api/language.h"

#include "kernel/plugin.h"
#include "loader/language.h"
#include "remote/remote.h"

namespace graft {
namespace {

void apply(const Context &ctx, Remote &remote)
{
    ctx.defer("language", [] { useLanguage(systemLanguage()); });
    remote.handle<api::SetLanguage>(ctx, [ctx](const std::string &language) {
        useLanguage(language);
        ctx.emit<LanguageChange>();
    });
}

GRAFT_PLUGIN("language", apply)

} // namespace
} // namespace graft
