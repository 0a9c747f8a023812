#include "bridge/parts.h"

#include "host/paths.h"
#include "kernel/replace.h"

namespace graft {

const QRegularExpression &inlineCommand()
{
    static const QRegularExpression form(R"((?<!\S)!`([^`\n]+)`|^```!\n([\s\S]*?)\n```)",
                                         QRegularExpression::MultilineOption);
    return form;
}

std::string prefixOf(const std::string &package)
{
    return qs(package).remove('@').replace('/', '-').toLower().toStdString();
}

Path pathInPackage(const Path &root, const Path &path)
{
    Path resolved = resolvePath(root / path);
    if (!isWithin(resolved, root))
        throw Error(Tr::tr("%1 leads outside the package"), path);
    return resolved;
}

PackageAtHand::PackageAtHand(const Path &profile, const PackagePlace &place, const PackageOptions *values)
    : name(place.name)
    , root(place.root(profile))
    , data(resolvePath(place.data(profile)))
    , options(values ? *values : PackageOptions())
    , placeholders{{"PLUGIN_ROOT", root},
                   {"PLUGIN_DATA", data},
                   {"CLAUDE_PLUGIN_ROOT", root},
                   {"CLAUDE_PLUGIN_DATA", data}}
{
    makeResolvedFolder(data);
    for (const auto &[key, value] : options.plain)
        placeholders["user_config." + key] = value;
}

Placeholders PackageAtHand::withSecrets(const std::string &text) const
{
    static const QRegularExpression option(R"(\$\{(user_config\.([\w-]+))\})");
    Placeholders all = placeholders;
    for (const auto &[key, value] : options.secrets)
        all["user_config." + key] = value;
    for (const QRegularExpressionMatch &use : option.globalMatch(qs(text))) {
        if (!all.contains(use.captured(1).toStdString()))
            throw Error(
                Tr::tr("the option %1 has no value. Set it on the Plugins page, or with: graft plugin "
                       "set %2 %1"),
                use.captured(2), name);
    }
    return all;
}

std::string filledIn(const std::string &text, const Placeholders &values)
{
    static const QRegularExpression placeholder(R"(\$\{([\w.-]+)\})");
    const auto valueOf = [&](const QRegularExpressionMatch &use) {
        const auto found = values.find(use.captured(1).toStdString());
        return found == values.end() ? use.captured() : qs(found->second);
    };
    return replaceMatches(qs(text), placeholder, valueOf).toStdString();
}

} // namespace graft
