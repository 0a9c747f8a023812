#include "loader/language.h"

#include <QDir>
#include <QLocale>
#include <QTranslator>

namespace graft {
namespace {

QString catalogOf(const QString &language)
{
    return ":/translations/graft_" + language + ".qm";
}

} // namespace

std::vector<LanguageCode> languages()
{
    std::vector<LanguageCode> codes;
    for (const QString &file : QDir(":/translations").entryList({"graft_*.qm"}))
        codes.push_back(file.section('_', 1).section('.', 0, 0).toStdString());
    return codes;
}

LanguageCode systemLanguage()
{
    for (const QString &name : QLocale::system().uiLanguages()) {
        const QLocale wanted(name);
        if (wanted.language() == QLocale::English || wanted.language() == QLocale::C)
            break;
        for (const LanguageCode &code : languages()) {
            if (const QLocale ours(qs(code));
                ours.language() == wanted.language() && ours.script() == wanted.script())
                return code;
        }
    }
    return "en";
}

void useLanguage(const LanguageCode &language)
{
    const bool isEnglish = language == "en" || std::ranges::count(languages(), language) == 0;
    const QString code = isEnglish ? "en" : qs(language);
    QCoreApplication *application = QCoreApplication::instance();
    // They are kept, since another thread may be translating.
    for (QTranslator *translator : application->findChildren<QTranslator *>(Qt::FindDirectChildrenOnly))
        QCoreApplication::removeTranslator(translator);
    auto *translator = application->findChild<QTranslator *>(code, Qt::FindDirectChildrenOnly);
    if (!translator) {
        // The English catalog has only plurals.
        translator = new QTranslator(application);
        translator->setObjectName(code);
        if (!translator->load(catalogOf(code)))
            logWarning(fill("cannot load %1", catalogOf(code)));
    }
    QCoreApplication::installTranslator(translator);
    QLocale::setDefault(code == qs(systemLanguage()) ? QLocale::system() : QLocale(code));
}

} // namespace graft
