#include "bridge/parts.h"
#include "host/commands.h"
#include "host/skillfile.h"
#include "host/tools.h"
#include "kernel/plugin.h"
#include "kernel/replace.h"
#include "loader/launch.h"

// One command, or prompt template, of another agent's package.
namespace graft {
namespace {

constexpr int maxInlineCommands = 32;

// As a shell would, but an apostrophe in a word is only that.
QStringList wordsOf(const QString &line)
{
    static const QRegularExpression word(R"re("([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+))re");
    QStringList words;
    for (const QRegularExpressionMatch &match : word.globalMatch(line))
        words += match.captured(match.lastCapturedIndex());
    return words;
}

QString shellWord(QString text)
{
    return '\'' + text.replace('\'', R"('\'')") + '\'';
}

/// One use of a command.
class Expansion
{
public:
    Expansion(const MarkdownFile &markdown, TemplateDialect dialect, Placeholders values, const QString &line)
        : m_isClaude(dialect == TemplateDialect::Claude)
        , m_values(std::move(values))
        , m_words(wordsOf(line))
        , m_all(m_isClaude ? line : m_words.join(' '))
        , m_names(markdown.lists.value("arguments", wordsOf(markdown.fields["arguments"])))
    {
        // Claude Code now counts from $0, and the many commands from before that count from $1.
        static const QRegularExpression countsFromZero(R"(\$0(?![.,]?\d)|\$ARGUMENTS\[)");
        m_first = m_isClaude && markdown.body.contains(countsFromZero) ? 0 : 1;
    }

    QString text(const QString &written) const
    {
        static const QRegularExpression use(
            R"(\$ARGUMENTS\[(?<index>\d+)\]|\$\{@:(?<from>\d+)(?::(?<count>\d+))?\})"
            R"(|\$\{(?<name>[\w.@-]+?)(?::-(?<fallback>[^}]*))?\}|\$(?<bare>@|\d+|[A-Za-z_]\w*))");
        return replaceMatches(written, use, [this](const QRegularExpressionMatch &match) {
            if (match.hasCaptured("index"))
                return m_words.value(match.captured("index").toInt());
            if (match.hasCaptured("from"))
                return m_words
                    .mid(std::max(match.captured("from").toInt() - 1, 0),
                         match.hasCaptured("count") ? match.captured("count").toInt() : -1)
                    .join(' ');
            const auto value = valueOf(match.captured("name") + match.captured("bare"));
            return !value ? match.captured() : value->isEmpty() ? match.captured("fallback") : *value;
        });
    }

    /// The user's words and paths reach it as variables, so they are never read as shell.
    std::string script(const QString &written) const
    {
        static const QRegularExpression position(R"(\$ARGUMENTS\[(\d+)\]|\$(\d))");
        QStringList lines{"ARGUMENTS=" + shellWord(m_all), "set --"};
        for (const QString &word : m_words)
            lines.back() += ' ' + shellWord(word);
        // Within single quotes, $1 is that of awk or the like.
        QStringList pieces = written.split('\'');
        for (qsizetype index = 0; index < pieces.size(); index += 2)
            pieces[index] =
                replaceMatches(pieces[index], position, [this](const QRegularExpressionMatch &match) {
                    return QString("${%1}").arg(match.captured(match.lastCapturedIndex()).toInt() + 1
                                                - m_first);
                });
        QString command = pieces.join('\'');
        for (const auto &[name, value] : m_values) {
            const QString variable = qs(name).replace('.', '_').replace('-', '_');
            if (command.contains(qs(name)))
                lines += variable + '=' + shellWord(qs(value));
            command.replace("${" + qs(name) + '}', "${" + variable + '}');
        }
        return (written.contains('$') ? lines.join("; ") + '\n' + command : command).toStdString();
    }

private:
    std::optional<QString> valueOf(const QString &name) const
    {
        bool isNumber = false;
        const int place = name.toInt(&isNumber) - m_first;
        if (name == "ARGUMENTS" || (name == "@" && !m_isClaude))
            return m_all;
        // In Claude Code, one past the arguments stays as it is, as a price must.
        if (isNumber && (!m_isClaude || (place >= 0 && place < m_words.size())))
            return m_words.value(place);
        if (m_names.contains(name))
            return m_words.value(m_names.indexOf(name));
        const auto found = m_values.find(name.toStdString());
        return found == m_values.end() ? std::nullopt : std::optional(qs(found->second));
    }

    bool m_isClaude;
    Placeholders m_values;
    QStringList m_words;
    QString m_all;
    QStringList m_names;
    int m_first = 1;
};

// As a call of the model's own would run: in the sandbox, and past every guard.
Task<QString> outputOf(Tools *tools, AgentPtr agent, std::string script, Stop stop)
{
    const Json arguments{{"command", script}, {"description", "Gather what a command needs"}};
    const ToolResult result =
        co_await tools->execute({api::newId(), "bash", dumpJson(arguments)}, agent, stop);
    QString output;
    for (const api::TextBlock *block : api::blocksOf<api::TextBlock>(result.content))
        output += qs(block->text);
    co_return output.trimmed();
}

Task<CommandResult> expand(CommandPart part, const PackageAtHand *package, Tools *tools, AgentPtr agent,
                           std::string args, Stop stop)
{
    const MarkdownFile markdown =
        co_await offThread([&] { return MarkdownFile::read(pathInPackage(package->root, part.file)); });
    Placeholders values = package->placeholders;
    values["CLAUDE_SKILL_DIR"] = (package->root / part.file).parent_path();
    values["CLAUDE_PROJECT_DIR"] = agent->cwd();
    values["CLAUDE_SESSION_ID"] = agent->id();
    const Expansion expansion(markdown, part.dialect, values, qs(args));

    QString prompt;
    qsizetype done = 0;
    for (int count = 0; part.dialect == TemplateDialect::Claude && count < maxInlineCommands; ++count) {
        const QRegularExpressionMatch match = inlineCommand().match(markdown.body, done);
        if (!match.hasMatch())
            break;
        prompt += expansion.text(markdown.body.mid(done, match.capturedStart() - done));
        prompt += co_await outputOf(tools, agent, expansion.script(match.captured(match.lastCapturedIndex())),
                                    stop);
        done = match.capturedEnd();
    }
    co_return {.prompt = (prompt + expansion.text(markdown.body.mid(done))).toStdString()};
}

void apply(Context ctx, CommandPart part, Launch &launch, Commands &commands, Tools &tools)
{
    const auto &package =
        ctx.make<PackageAtHand>(launch.profileFolder(), part.package, ctx.find<PackageOptions>());
    const Path file = pathInPackage(package.root, part.file);
    const api::SkillInfo info = skillFrom(MarkdownFile::read(file), file).info;
    commands.add(ctx, {{part.name, info.description, info.argumentHint},
                       std::bind_front(expand, part, &package, &tools)});
}

GRAFT_PLUGIN("part-command", apply)

} // namespace
} // namespace graft
