#pragma once

#include "api/terminal.h"

#include <deque>
#include <vterm.h>

namespace graft {

/// A terminal's screen, and the lines that have scrolled off it.
class Screen
{
public:
    /// `reply` takes the bytes for the program.
    Screen(int rows, int columns, std::function<void(std::string_view)> reply);
    ~Screen();
    Q_DISABLE_COPY_MOVE(Screen)

    void print(std::string_view bytes);
    void take(const api::TerminalInput &input);

    /// With every row among its changes.
    api::TerminalFrame frame(std::optional<int64_t> top) const;
    std::string text(api::TerminalPlace from, api::TerminalPlace to) const;

private:
    using Cells = std::vector<VTermScreenCell>;

    std::string safeForVterm(std::string_view bytes);
    void noteForRepeat(char byte);
    std::pair<int, int> size() const;
    int64_t screenTop() const { return m_oldest + int64_t(m_scrolled.size()); }
    api::TerminalLine lineAt(int64_t number) const;
    api::TerminalLine lineOf(std::span<const VTermScreenCell> cells) const;
    int colorOf(VTermColor color) const;
    int keep(int count, const VTermScreenCell *cells);
    int note(VTermProp property, const VTermValue &value);

    VTerm *m_term;
    VTermScreen *m_screen;
    std::function<void(std::string_view)> m_reply;
    std::deque<api::TerminalLine> m_scrolled;
    int64_t m_oldest = 0;
    bool m_showsCursor = true;
    bool m_wantsMouse = false;
    bool m_isAlternate = false;
    char m_lastByte = 0;
    std::string m_lastCharacter;
    /// The parameter of the control sequence so far.
    int m_number = 0;
    /// Within a control sequence, how many separators it has had.
    std::optional<int> m_separators;
};

} // namespace graft
