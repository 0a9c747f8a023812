#include "bridge/options.h"

namespace graft {

Settings::Section sectionOfOptions(const std::string &package, std::vector<api::PackageOption> options)
{
    const auto form = [options = std::move(options)] {
        std::vector<schema::Property> properties;
        for (const api::PackageOption &option : options)
            properties.push_back(
                {option.key, option.title, option.description,
                 option.isSecret ? schema::secret() : schema::text(option.fallback.value_or(""))});
        return schema::object(Tr::tr("Options"), "", properties);
    };
    return {api::optionsSectionOf(package), form, "plugins"};
}

Task<> saveOption(Context ctx, std::string package, std::vector<api::PackageOption> options, std::string key,
                  Json value, Stop stop)
{
    auto &settings = ctx.get<Settings>();
    // Only a declared section keeps its secrets with the credentials.
    const Effect declared = settings.declare(ctx, sectionOfOptions(package, std::move(options)));
    const auto withdraw = qScopeGuard([&] { declared.dispose(); });
    co_await settings.set({api::optionsSectionOf(package), std::move(key)}, std::move(value),
                          std::move(stop));
}

} // namespace graft
