#include "dialect.h"

#include "kernel/text.h"
#include "tex.h"

#include <cmark-gfm-extension_api.h>

namespace graft::markdown {
namespace {

/// Stands for the backslash of \( and \[, which the parser would take for an escape.
constexpr char formulaMark = '\x02';
/// Counts as a letter. "**注意：**这里" has no closing "**" without one after the colon.
constexpr std::string_view letterMark = "\ue0f1";
constexpr size_t longestFormula = 2000;

bool isWidePunctuation(QChar character)
{
    return character.unicode() >= 0x2000 && character.isPunct();
}

/// Appends the run of asterisks from `start` to `end`.
void appendStars(std::string &result, std::string_view text, size_t start, size_t end)
{
    const QString before = qs(lastBytes(text.substr(0, start), 3));
    const QString after = qs(firstBytes(text.substr(end), 3));
    const bool hasBoth = !before.isEmpty() && !after.isEmpty();
    if (hasBoth && isWidePunctuation(before.back()) && after.front().isLetterOrNumber())
        result += letterMark;
    result += text.substr(start, end - start);
    if (hasBoth && isWidePunctuation(after.front()) && before.back().isLetterOrNumber())
        result += letterMark;
}

bool hasTexSigns(std::string_view tex)
{
    return tex.find_first_of("\\^_=+") != tex.npos;
}

/// What lies between the dollars of "$5 or $6", "$10, 5$" or "$HOME/$USER", given the character after them.
bool isPriceOrVariable(std::string_view between, char next)
{
    return trimmed(between) != between || between.contains('\n') || between.ends_with('\\')
           || std::isalnum(uchar(next)) || next == '(' || next == '{'
           || (std::isdigit(uchar(between.front())) && between.contains(' ') && !hasTexSigns(between));
}

/// The formula that starts where the parser is, with its delimiters; empty if there is none.
std::string formulaAt(cmark_inline_parser *parser)
{
    const int start = cmark_inline_parser_get_offset(parser);
    const auto at = [&](size_t index) {
        return char(cmark_inline_parser_peek_at(parser, start + int(index)));
    };
    const bool isMarked = at(0) == formulaMark;
    const std::string_view closer = !isMarked ? (at(1) == '$' ? "$$" : "$") : at(1) == '(' ? "\\)" : "\\]";
    std::string source;
    while (source.size() < 2 * closer.size() || !source.ends_with(closer)) {
        const char next = at(source.size());
        if (!next || next == '`' || (next == formulaMark && !source.empty())
            || source.size() > longestFormula)
            return {};
        source += next;
    }
    const std::string_view tex =
        std::string_view(source).substr(closer.size(), source.size() - 2 * closer.size());
    if (trimmed(tex).empty() || (closer == "$" && isPriceOrVariable(tex, at(source.size()))))
        return {};
    // "\[1\]" is a pair of escaped brackets.
    return closer == "\\]" && !hasTexSigns(tex) && !tex.contains('\n') ? "" : source;
}

cmark_node *matchFormula(cmark_syntax_extension *, cmark_parser *, cmark_node *, unsigned char character,
                         cmark_inline_parser *parser)
{
    if (character != '$' && character != formulaMark)
        return nullptr;
    const int start = cmark_inline_parser_get_offset(parser);
    const char second = char(cmark_inline_parser_peek_at(parser, start + 1));
    if (character == formulaMark && second != '(' && second != '[')
        return nullptr;
    const std::string source = formulaAt(parser);
    if (source.empty() && character == '$')
        return nullptr;
    // What opens no formula is the escape that it was.
    cmark_node *node = cmark_node_new(source.empty() ? CMARK_NODE_TEXT : CMARK_NODE_HTML_INLINE);
    cmark_node_set_literal(node, (source.empty() ? std::string(1, second) : source).c_str());
    cmark_inline_parser_set_offset(parser, start + (source.empty() ? 2 : int(source.size())));
    return node;
}

} // namespace

std::string marked(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    for (size_t start = 0, end = 0; start < text.size(); start = end) {
        if (text[start] == '\\') {
            end = start + 2;
            const std::string_view escaped = text.substr(start + 1, 1);
            result.append(1, escaped == "(" || escaped == "[" ? formulaMark : '\\').append(escaped);
        } else if (text[start] == '*') {
            end = std::min(text.find_first_not_of('*', start), text.size());
            appendStars(result, text, start, end);
        } else {
            end = text.find_first_of("\\*", start);
            result += text.substr(start, end - start);
        }
    }
    return result;
}

std::string unmarked(std::string_view text)
{
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == letterMark.front() && text.substr(at).starts_with(letterMark))
            at += letterMark.size() - 1;
        else if (text[at] == formulaMark && text.substr(at + 1, 1).find_first_of("([") == 0)
            result += '\\';
        else
            result += text[at];
    }
    return result;
}

cmark_syntax_extension *formulaExtension()
{
    static cmark_syntax_extension *const extension = [] {
        cmark_syntax_extension *made = cmark_syntax_extension_new("formula");
        cmark_llist *characters = nullptr;
        for (const intptr_t character : {uchar('$'), uchar(formulaMark)})
            characters = cmark_llist_append(cmark_get_default_mem_allocator(), characters,
                                            std::bit_cast<void *>(character));
        cmark_syntax_extension_set_special_inline_chars(made, characters);
        cmark_syntax_extension_set_match_inline_func(made, matchFormula);
        return made;
    }();
    return extension;
}

std::optional<Span> formulaSpan(std::string_view source)
{
    if (source.starts_with('<'))
        return {};
    const bool isDisplayed = source[1] == '$' || (source[0] == formulaMark && source[1] == '[');
    const size_t delimiter = source[0] == '$' && !isDisplayed ? 1 : 2;
    const auto text = texAsText(unmarked(source.substr(delimiter, source.size() - 2 * delimiter)));
    if (!text)
        return Span{unmarked(source), Span::Code};
    return Span{*text, isDisplayed ? Span::Displayed : 0};
}

} // namespace graft::markdown
