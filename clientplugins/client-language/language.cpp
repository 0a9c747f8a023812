#include "api/language.h"

#include "client/machines.h"
#include "client/preferences.h"
#include "kernel/plugin.h"
#include "loader/language.h"

#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

// Sets the window's language, and restarts when the choice changes. Without this row it is the system's.
namespace graft {
namespace {

LanguageCode chosenIn(const Preferences &preferences)
{
    const Json chosen = valueAt(preferences.get("language"), {"language"});
    return chosen.is_string() && chosen != "system"
                   && std::ranges::count(languages(), chosen.get<std::string>()) > 0
               ? chosen.get<std::string>()
               : systemLanguage();
}

Json languageSchema()
{
    std::vector<schema::Option> options{{"system", Tr::tr("System")}};
    for (const LanguageCode &code : languages())
        options.push_back({code, code == "en" ? "English" : QLocale(qs(code)).nativeLanguageName()});
    return schema::object(Tr::tr("Language"), "",
                          {{"language", Tr::tr("Language of the interface"),
                            Tr::tr("The agent answers in the language that you write in."),
                            schema::choice("system", options)}});
}

void speak(const Context &ctx, const LanguageCode &language)
{
    useLanguage(language);
    if (language == systemLanguage())
        return;
    ctx.emit<LanguageChange>();
    ctx.defer("language", [ctx] {
        useLanguage(systemLanguage());
        ctx.emit<LanguageChange>();
    });
}

void apply(Context ctx, Preferences &preferences, Machines &machines)
{
    const LanguageCode language = chosenIn(preferences);
    speak(ctx, language);
    // For the menus of text fields, and file dialogs.
    auto &qt = ctx.make<QTranslator>();
    if (language != "en"
        && qt.load(qs("qtbase_" + language), QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
        QCoreApplication::installTranslator(&qt);

    preferences.declare(ctx, {"language", languageSchema(), "general", 0});
    ctx.on<PreferencesChange>([ctx, &preferences, language](const std::string &section) {
        if (section == "language" && chosenIn(preferences) != language)
            ctx.fiber().restart();
    });
    machines.forEach(ctx, [language](const Context &own, Machine &machine) {
        onEachLink(own, machine.connection, "telling the host", [&machine, language](Stop stop) -> Task<> {
            co_await machine.connection.call<api::SetLanguage>(language, stop);
        });
    });
}

GRAFT_PLUGIN("client-language", apply)

} // namespace
} // namespace graft
