#include "tex.h"

#include "kernel/text.h"
#include "texsymbols.h"

#include <QRegularExpression>
#include <QScopedValueRollback>

namespace graft::markdown {
namespace {

/// In brackets, unless it is one number, letter or bracketed group.
QString asUnit(const QString &text)
{
    static const QRegularExpression unit(
        R"(^[√∂]?(?:[\d.]+|d?[\p{Ll}\p{Lu}∞]\p{M}*|\([^()]*\))[\p{No}\p{Lm}′!]*$)");
    return unit.match(text).hasMatch() ? text : '(' + text + ')';
}

class TexReader
{
public:
    explicit TexReader(std::string_view tex)
        : m_tex(qs(tex))
    {}

    std::optional<std::string> read()
    {
        QStringList lines = readUntil({}).split('\n');
        for (QString &line : lines)
            line = line.trimmed();
        lines.removeAll(QString());
        return m_isUnknown || lines.isEmpty() ? std::nullopt : std::optional(lines.join('\n').toStdString());
    }

private:
    QChar peek() const { return m_at < m_tex.size() ? m_tex[m_at] : QChar(); }

    QString readUntil(QChar closer)
    {
        QString text;
        bool followsFunction = false;
        while (!m_isUnknown && skipSpaces() != closer) {
            const bool isScript = peek() == '^' || peek() == '_';
            const TexSymbol next = readSymbol();
            if (next.text.isEmpty())
                continue;
            const bool endsOperand = !text.isEmpty() && !QStringView(u" \n([{⟨").contains(text.back());
            const bool isBinary = next.role == TexSymbol::Operator && endsOperand;
            const bool isSpaced = (followsFunction && !isScript && next.text.front() != '(')
                                  || next.role == TexSymbol::Function;
            if (isBinary || (isSpaced && endsOperand))
                text += ' ';
            text += next.text;
            // A sign, unlike a relation, clings to what follows it.
            if (isBinary || (next.role == TexSymbol::Operator && !QStringView(u"+−±").contains(next.text)))
                text += ' ';
            followsFunction = next.role == TexSymbol::Function || (followsFunction && isScript);
        }
        ++m_at;
        return text;
    }

    QChar skipSpaces()
    {
        while (peek().isSpace())
            ++m_at;
        return peek();
    }

    TexSymbol readSymbol()
    {
        constexpr int deepest = 32;
        m_isUnknown |= skipSpaces().isNull() || peek() == '}' || m_depth > deepest;
        if (m_isUnknown)
            return {};
        const QScopedValueRollback depth(m_depth, m_depth + 1);
        switch (const QChar character = m_tex[m_at++]; character.unicode()) {
        case '{':
            return {readUntil('}')};
        case '\\':
            return readCommand();
        case '^':
        case '_': {
            const QString script = readArgument();
            return {asScript(script, character == '^').value_or(character + asUnit(script))};
        }
        case '-':
            return {"−", TexSymbol::Operator};
        case '+':
        case '=':
        case '<':
        case '>':
            return {character, TexSymbol::Operator};
        case ',':
            return {peek().isDigit() ? "," : ", "};
        case '\'':
            return {"′"};
        case '~':
            return {" "};
        case '&':
            return {m_isInGrid ? "\u2003" : ""};
        default:
            return {character};
        }
    }

    QString readArgument() { return readSymbol().text.trimmed(); }

    /// A group as it is written.
    QString readWords()
    {
        m_isUnknown |= skipSpaces() != '{';
        const qsizetype end = m_tex.indexOf('}', m_at);
        QString words = m_tex.mid(m_at + 1, end - m_at - 1).replace("\\_", "_");
        m_isUnknown |= end < 0 || words.contains('\\') || words.contains('{');
        m_at = end + 1;
        return words;
    }

    TexSymbol readCommand()
    {
        const qsizetype start = m_at;
        while (peek().unicode() < 0x80 && peek().isLetter())
            ++m_at;
        m_at += m_at == start;
        const QString name = m_tex.mid(start, m_at - start);
        const auto isOneOf = [&](const QStringList &names) { return names.contains(name); };
        if ((name == "left" || name == "right") && peek() == '.')
            ++m_at;
        if (const std::optional<TexSymbol> symbol = texSymbol(name))
            return symbol->role == TexSymbol::Accent ? TexSymbol{asUnit(readArgument()) + symbol->text}
                                                     : *symbol;
        if (name == "\\")
            return {m_isInGrid ? "; " : "\n"};
        if (isOneOf({"text", "textbf", "textit", "textrm", "texttt"}))
            return {readWords()};
        if (name == "operatorname")
            return {readWords(), TexSymbol::Function};
        if (isOneOf({"mathrm", "mathbf", "mathit", "mathsf", "mathcal", "boldsymbol", "boxed"}))
            return {readArgument()};
        if (name == "mathbb")
            return {doubleStruck(readArgument())};
        if (name == "pmod")
            return {" (mod " + readArgument() + ')'};
        if (name == "sqrt")
            return readRoot();
        if (name == "begin" || name == "end")
            return readEnvironment(name == "begin");
        m_isUnknown |= !isOneOf({"frac", "dfrac", "tfrac", "binom"});
        const QString upper = readArgument();
        const QString lower = readArgument();
        if (name == "binom")
            return {"C(" + upper + ", " + lower + ')'};
        const QString fraction = asUnit(upper) + '/' + asUnit(lower);
        // "1/2x" would be read as 1/(2x).
        const bool isFollowed = skipSpaces().isLetterOrNumber() || peek() == '(' || startsOperand();
        return {isFollowed ? '(' + fraction + ')' : fraction};
    }

    /// Whether a command follows that is neither an operator nor a closing or a space.
    bool startsOperand() const
    {
        static const QRegularExpression command(R"(\G\\(?!right|end|q?quad|text)([a-zA-Z]+))");
        const QString name = command.match(m_tex, m_at).captured(1);
        return !name.isEmpty() && texSymbol(name).value_or(TexSymbol()).role != TexSymbol::Operator;
    }

    TexSymbol readRoot()
    {
        QString degree;
        if (peek() == '[') {
            ++m_at;
            degree = asScript(readUntil(']'), true).value_or(QString());
            m_isUnknown |= degree.isEmpty();
        }
        return {degree + "√" + asUnit(readArgument())};
    }

    TexSymbol readEnvironment(bool isOpening)
    {
        static const QHash<QString, QString> brackets{
            {"aligned", ""},  {"align", ""},     {"equation", ""},  {"gathered", ""}, {"cases", "{}"},
            {"matrix", "[]"}, {"pmatrix", "()"}, {"bmatrix", "[]"}, {"vmatrix", "||"}};
        const QString name = readWords().remove('*');
        m_isUnknown |= !brackets.contains(name);
        const QString pair = brackets.value(name);
        m_isInGrid = isOpening && !pair.isEmpty();
        return {pair.mid(isOpening ? 0 : 1, 1)};
    }

    QString m_tex;
    qsizetype m_at = 0;
    int m_depth = 0;
    bool m_isInGrid = false;
    bool m_isUnknown = false;
};

} // namespace

std::optional<std::string> texAsText(std::string_view tex)
{
    return TexReader(tex).read();
}

} // namespace graft::markdown
