#include "effort.h"

#include "kernel/text.h"

namespace graft::markdown {
namespace {

// A step is about one byte looked at or copied.
constexpr size_t freeSteps = 50'000'000;
constexpr size_t stepsPerByte = 64;
constexpr size_t stepsPerCell = 250;

class Effort
{
public:
    void addLine(std::string_view line)
    {
        if (trimmed(line).empty())
            m_passage = m_columns = m_definition = 0;
        const size_t start = std::min(line.find_first_not_of(" \t>-*+.)0123456789"), line.size());
        addNesting(line.substr(0, start));
        addCells(line);
        addInlines(line);
        if (line.substr(start).starts_with('[') && line.contains("]:"))
            m_definition = line.size();
        else if (m_definition > 0)
            m_definition += line.size();
        m_longestDefinition = std::max(m_longestDefinition, m_definition);
    }

    // Each reference gets a copy of its definition.
    size_t steps() const { return m_steps + m_brackets * m_longestDefinition; }

private:
    // Each line is tried against every quote and list that is open.
    void addNesting(std::string_view marks)
    {
        size_t depth = 0;
        for (size_t at = 0; at < marks.size(); ++at) {
            const bool endsMarker =
                at > 0 && std::isblank(uchar(marks[at])) && std::ispunct(uchar(marks[at - 1]));
            depth += size_t(marks[at] == '>' || endsMarker);
        }
        m_deepest = std::max(m_deepest, depth);
        m_steps += 4 * m_deepest;
    }

    // A short row is filled up with empty cells, and each cell is added at the end of a list.
    void addCells(std::string_view line)
    {
        const auto pipes = size_t(std::ranges::count(line, '|'));
        if (line.contains('-') && line.find_first_not_of(" \t>|-:") == line.npos)
            m_columns = std::max(m_columns, pipes);
        if (m_columns > 0)
            m_steps += pipes * pipes + stepsPerCell * (m_columns - std::min(m_columns, pipes));
    }

    // Each of these makes the parser search the whole paragraph, or the whole word.
    void addInlines(std::string_view line)
    {
        size_t word = 0;
        for (std::string_view rest = line; !rest.empty(); rest.remove_prefix(1), ++word, ++m_passage) {
            switch (rest.front()) {
            case ' ':
                word = 0;
                break;
            case '[':
                ++m_brackets;
                break;
            case '!':
            case '<':
                if (rest.starts_with("![") || rest.starts_with("<?")
                    || (rest.starts_with("<!") && !rest.starts_with("<!--")))
                    m_steps += m_passage;
                break;
            case 'w':
            case ')':
                m_steps += rest.starts_with("www.") || rest.starts_with("))") ? word : 0;
                break;
            default:
                break;
            }
        }
    }

    size_t m_steps = 0;
    size_t m_deepest = 0;
    size_t m_brackets = 0;
    size_t m_longestDefinition = 0;
    // Since the last blank line.
    size_t m_passage = 0;
    size_t m_columns = 0;
    size_t m_definition = 0;
};

} // namespace

bool isTooCostly(std::string_view text)
{
    Effort effort;
    for (std::string_view rest = text; !rest.empty();) {
        const auto end = std::ranges::find_if(rest, [](char next) { return next == '\n' || next == '\r'; });
        effort.addLine({rest.begin(), end});
        rest = {end, rest.end()};
        rest.remove_prefix(rest.starts_with("\r\n") ? 2 : size_t(!rest.empty()));
    }
    return effort.steps() > freeSteps + stepsPerByte * text.size();
}

} // namespace graft::markdown
