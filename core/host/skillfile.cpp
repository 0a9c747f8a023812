#include "host/skillfile.h"

#include "kernel/yaml.h"

#include <QRegularExpression>

namespace graft {
namespace {

constexpr size_t maxSkillNameBytes = 64;
constexpr size_t maxSkillFieldBytes = 1024;

QHash<QString, QString> plainFields(const QStringList &lines)
{
    static const QRegularExpression entry(R"(^([\w-]+)[ \t]*:\s*(?:[>|][-+\d]*\s*$)?(.*)$)");
    QHash<QString, QString> fields;
    QString key;
    for (const QString &line : lines) {
        if (const auto match = entry.match(line); match.hasMatch())
            fields[key = match.captured(1).toLower()] = match.captured(2);
        else if (!key.isEmpty() && !line.startsWith('#'))
            fields[key] += ' ' + line;
    }
    for (QString &value : fields) {
        value = value.simplified();
        if (value.size() > 1 && value.front() == value.back() && QStringView(u"\"'").contains(value.front()))
            value = value.sliced(1, value.size() - 2);
    }
    return fields;
}

MarkdownFile withFrontMatter(const QStringList &lines, const QString &body)
{
    MarkdownFile file{plainFields(lines), {}, body};
    try {
        const Json yaml = parseYaml(lines.join('\n').toStdString(), {}).value;
        for (const auto &[key, value] : fromJson<std::map<std::string, Json>>(yaml)) {
            if (value.is_string() || value.is_boolean()) {
                file.fields[qs(key).toLower()] =
                    qs(value.is_string() ? value.get<std::string>() : value.dump()).simplified();
            } else if (value.is_array() && std::ranges::all_of(value, &Json::is_string)) {
                QStringList &list = file.lists[qs(key).toLower()];
                for (const Json &item : value)
                    list += qs(item.get<std::string>());
            }
        }
    } catch (const Error &) {
        // The plain reading stands.
    }
    return file;
}

bool isFlagSet(const QString &flag, bool otherwise)
{
    return flag.isEmpty() ? otherwise : QStringList{"true", "yes", "on", "1"}.contains(flag.toLower());
}

std::string skillFieldFrom(const QString &written)
{
    return std::string(firstBytes(written.simplified().toStdString(), maxSkillFieldBytes));
}

} // namespace

MarkdownFile MarkdownFile::read(const Path &file)
{
    return parse(readTextFile(file, maxSkillBytes).value_or(""));
}

MarkdownFile MarkdownFile::parse(const std::string &text)
{
    if (text.contains('\0'))
        throw Error(Tr::tr("it is not text"));
    const QStringList lines = qs(text).replace("\r\n", "\n").replace('\r', '\n').trimmed().split('\n');
    const auto isFence = [](const QString &line) {
        return line.startsWith("---") && line.trimmed() == "---";
    };
    if (!isFence(lines.front()))
        return {{}, {}, lines.join('\n')};
    const auto end = std::find_if(lines.begin() + 1, lines.end(), isFence);
    if (end == lines.end())
        throw Error(Tr::tr("its front matter has no closing --- line"));
    return withFrontMatter({lines.begin() + 1, end}, QStringList(end + 1, lines.end()).join('\n').trimmed());
}

bool isSkillFile(const Path &file)
{
    return qs(file.filename().native()).toLower() == "skill.md";
}

std::string skillNameFrom(QString written)
{
    static const QRegularExpression other(R"([^\w.:-]+)", QRegularExpression::UseUnicodePropertiesOption);
    return std::string(
        firstBytes(written.replace(other, " ").simplified().replace(' ', '-').toLower().toStdString(),
                   maxSkillNameBytes));
}

Skill skillFrom(const MarkdownFile &markdown, const Path &file)
{
    const auto &[fields, lists, body] = markdown;
    QString description = fields["description"];
    if (description.isEmpty())
        description = body.section('\n', 0, 0).remove(QRegularExpression("^#+"));
    if (description.isEmpty() && body.isEmpty())
        throw Error(Tr::tr("it is empty"));

    std::string name = skillNameFrom(fields["name"]);
    if (name.empty())
        name = skillNameFrom(qs((isSkillFile(file) ? file.parent_path().filename() : file.stem()).native()));
    if (name.empty())
        throw Error(Tr::tr("it needs a name with a letter or digit"));
    return {{name, skillFieldFrom(description), skillFieldFrom(fields["argument-hint"]), file,
             !isFlagSet(fields["disable-model-invocation"], false),
             isFlagSet(fields["user-invocable"], true)},
            body.toStdString(),
            canonical(file).parent_path()};
}

} // namespace graft
