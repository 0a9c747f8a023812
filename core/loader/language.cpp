#include "loader/language.h"

#include <QDir>
#include <QLocale>
#include <QRegularExpression>
#include <QTranslator>
#include <mutex>

namespace graft {
namespace {

/// What has been translated so far in this process, with the way back.
class Glossary
{
public:
    static Glossary &instance()
    {
        static Glossary glossary;
        return glossary;
    }

    void note(const QString &translation, const char *source)
    {
        const std::scoped_lock lock(m_mutex);
        m_entries.try_emplace({-translation.size(), translation}, source);
    }

    QString untranslate(const QString &text)
    {
        const std::scoped_lock lock(m_mutex);
        return m_entries.empty() ? text : english(text, 0);
    }

private:
    struct Entry
    {
        std::string source;
        std::optional<QRegularExpression> pattern;
    };

    static QRegularExpression patternOf(const QString &translation)
    {
        QString pattern = QRegularExpression::escape(translation);
        for (const QChar name : QStringView(u"12345n")) {
            const QString mark = QString("\\%") + name;
            if (const qsizetype first = pattern.indexOf(mark); first >= 0)
                pattern.replace(first, mark.size(), QString("(?<at%1>.*?)").arg(name)).replace(mark, ".*?");
        }
        return QRegularExpression(QRegularExpression::anchoredPattern(pattern),
                                  QRegularExpression::DotMatchesEverythingOption);
    }

    QString english(const QString &text, int depth)
    {
        constexpr int deepest = 8;
        constexpr int longest = 4000;
        if (depth == deepest || text.size() > longest
            || std::ranges::all_of(text, [](QChar character) { return character.unicode() < 0x80; }))
            return text;
        for (auto &[key, entry] : m_entries) {
            if (!entry.pattern)
                entry.pattern = patternOf(key.second);
            const QRegularExpressionMatch match = entry.pattern->match(text);
            if (!match.hasMatch())
                continue;
            const auto at = [&](const char *name) { return english(match.captured(name), depth + 1); };
            return qs(fill(qs(entry.source).replace("%n", at("atn")), at("at1"), at("at2"), at("at3"),
                           at("at4"), at("at5")));
        }
        const qsizetype colon = text.indexOf(": ");
        return colon < 0
                   ? text
                   : english(text.left(colon), depth + 1) + ": " + english(text.mid(colon + 2), depth + 1);
    }

    std::mutex m_mutex;
    /// The longest first, so that a general pattern does not take a particular one's sentence.
    std::map<std::pair<qsizetype, QString>, Entry> m_entries;
};

class NotingTranslator final : public QTranslator
{
public:
    using QTranslator::QTranslator;

    QString translate(const char *context, const char *source, const char *comment, int count) const override
    {
        const QString translation = QTranslator::translate(context, source, comment, count);
        if (!translation.isEmpty())
            Glossary::instance().note(translation, source);
        return translation;
    }
};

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
        translator = isEnglish ? new QTranslator(application) : new NotingTranslator(application);
        translator->setObjectName(code);
        if (!translator->load(catalogOf(code)))
            logWarning(fill("cannot load %1", catalogOf(code)));
    }
    QCoreApplication::installTranslator(translator);
    QLocale::setDefault(code == qs(systemLanguage()) ? QLocale::system() : QLocale(code));
}

std::string inEnglish(const std::string &message)
{
    const QString text = qs(message);
    const QString english = Glossary::instance().untranslate(text);
    return english == text ? message : english.toStdString();
}

} // namespace graft
