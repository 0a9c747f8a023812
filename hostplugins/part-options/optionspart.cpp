#include "bridge/options.h"
#include "bridge/parts.h"
#include "kernel/plugin.h"

// Gives a package's other rows the user's values for its options, and starts them anew when one changes.
namespace graft {
namespace {

Task<> apply(Context ctx, OptionsPart part, Settings &settings)
{
    const std::string section = api::optionsSectionOf(part.package.name);
    settings.declare(ctx, sectionOfOptions(part.package.name, part.options));
    ctx.on<SettingsChange>([ctx, section](const std::string &changed) {
        if (changed == section)
            ctx.fiber().restart();
    });
    const Json values = co_await settings.reveal(section, ctx.stop());
    auto &options = ctx.make<PackageOptions>();
    for (const api::PackageOption &option : part.options) {
        const Json &value = valueAt(values, {option.key});
        const bool isGiven = value.is_string() && !value.get_ref<const std::string &>().empty();
        if (isGiven || option.fallback)
            (option.isSecret ? options.secrets : options.plain)[option.key] =
                isGiven ? value.get<std::string>() : *option.fallback;
    }
    ctx.provide<PackageOptions>(options);
}

GRAFT_PLUGIN("part-options", apply)

} // namespace
} // namespace graft
