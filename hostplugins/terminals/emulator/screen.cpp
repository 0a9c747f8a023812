#include "screen.h"

#include <QRegularExpression>

namespace graft {
namespace {

using Input = api::TerminalInput;
using Run = api::TerminalRun;

constexpr size_t keptLines = 10'000;
constexpr uint32_t secondHalf = UINT32_MAX;

int styleOf(const VTermScreenCellAttrs &look)
{
    return (look.bold ? Run::Bold : 0) | (look.italic ? Run::Italic : 0)
           | (look.underline ? Run::Underlined : 0) | (look.strike ? Run::Struck : 0)
           | (look.reverse ? Run::Reversed : 0);
}

std::string textOf(const VTermScreenCell &cell)
{
    if (cell.chars[0] < 0x80 && cell.chars[1] == 0)
        return {char(cell.chars[0] == 0 ? ' ' : cell.chars[0])};
    const std::u32string characters(cell.chars, std::ranges::find(cell.chars, 0U));
    return characters.empty() ? " " : QString::fromStdU32String(characters).toStdString();
}

bool isPlainBlank(const Run &run)
{
    return run.background == Run::usualColor && (run.style & ~(Run::Bold | Run::Italic)) == 0;
}

} // namespace

Screen::Screen(int rows, int columns, std::function<void(std::string_view)> reply)
    : m_term(vterm_new(rows, columns))
    , m_screen(vterm_obtain_screen(m_term))
    , m_reply(std::move(reply))
{
    static const VTermScreenCallbacks callbacks{
        .settermprop = [](VTermProp property, VTermValue *value,
                          void *self) { return static_cast<Screen *>(self)->note(property, *value); },
        .sb_pushline = [](int count, const VTermScreenCell *cells,
                          void *self) { return static_cast<Screen *>(self)->keep(count, cells); }};
    vterm_set_utf8(m_term, 1);
    vterm_output_set_callback(
        m_term,
        [](const char *bytes, size_t count, void *self) {
            static_cast<Screen *>(self)->m_reply({bytes, count});
        },
        this);
    vterm_screen_set_callbacks(m_screen, &callbacks, this);
    vterm_screen_enable_altscreen(m_screen, 1);
    vterm_screen_reset(m_screen, 1);
}

Screen::~Screen()
{
    vterm_free(m_term);
}

void Screen::print(std::string_view bytes)
{
    const std::string safe = safeForVterm(bytes);
    vterm_input_write(m_term, safe.data(), safe.size());
}

// libvterm has room for 16 parameters, and writes past it. Its REP writes past a row after a wide character,
// and never ends after none, so that sequence is cancelled and the character is written out.
std::string Screen::safeForVterm(std::string_view bytes)
{
    constexpr int maxSeparators = 15;
    std::string kept;
    kept.reserve(bytes.size());
    for (const char byte : bytes) {
        const bool isControl = (uchar(byte) < ' ' && byte != '\033') || byte == '\x7f';
        if (m_separators && byte == 'b') {
            kept += '\x18';
            for (int left = std::max(m_number, 1); left > 0; --left)
                kept += m_lastCharacter;
            m_separators.reset();
            m_lastByte = byte;
            continue;
        }
        if (!isControl)
            noteForRepeat(byte);
        if (m_lastByte == '\033' && byte == '[')
            m_separators = 0;
        else if (m_separators && (byte == ';' || byte == ':'))
            m_separators = std::min(*m_separators, maxSeparators) + 1;
        else if (!isControl && (byte == '\033' || uchar(byte) >= '@'))
            m_separators.reset();
        // libvterm skips these after an escape, and still takes a bracket to open a sequence.
        const bool prolongsEscape = m_lastByte == '\033' && (uchar(byte) < '0' || uchar(byte) >= 0x80);
        if (!isControl && !prolongsEscape)
            m_lastByte = byte;
        if (isControl || m_separators.value_or(0) <= maxSeparators)
            kept += byte;
    }
    return kept;
}

void Screen::noteForRepeat(char byte)
{
    if (byte == '\033')
        m_number = 0;
    else if (m_separators && std::isdigit(uchar(byte)))
        m_number = std::min(10 * m_number + byte - '0', size().second);
    else if (!m_separators && m_lastByte != '\033')
        m_lastCharacter = ((byte & 0xc0) == 0x80 ? m_lastCharacter.substr(0, 3) : "") + byte;
}

void Screen::take(const Input &input)
{
    const auto modifiers = VTermModifier(input.modifiers & VTERM_ALL_MODS_MASK);
    switch (input.kind) {
    case Input::Kind::Text:
        for (const uint character : qs(input.text).toUcs4())
            vterm_keyboard_unichar(m_term, character, modifiers);
        break;
    case Input::Kind::Paste: {
        // An escape could end the paste early, and have the rest run as if typed.
        static const QRegularExpression controls(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f])");
        vterm_keyboard_start_paste(m_term);
        m_reply(qs(input.text).remove(controls).replace("\r\n", "\r").replace('\n', '\r').toStdString());
        vterm_keyboard_end_paste(m_term);
        break;
    }
    case Input::Kind::Key:
        vterm_keyboard_key(m_term,
                           VTermKey(input.key == Input::Key::Function
                                        ? VTERM_KEY_FUNCTION(std::clamp(input.number, 1, 12))
                                        : VTERM_KEY_ENTER + int(input.key)),
                           modifiers);
        break;
    case Input::Kind::Press:
    case Input::Kind::Release:
    case Input::Kind::Move:
        vterm_mouse_move(m_term, input.row, input.column, modifiers);
        if (input.kind != Input::Kind::Move)
            vterm_mouse_button(m_term, input.number, input.kind == Input::Kind::Press, modifiers);
        break;
    case Input::Kind::Resize:
        vterm_set_size(m_term, input.row, input.column);
    }
}

api::TerminalFrame Screen::frame(std::optional<int64_t> top) const
{
    api::TerminalFrame frame{.oldest = m_isAlternate ? screenTop() : m_oldest,
                             .screenTop = screenTop(),
                             .rows = size().first,
                             .wantsMouse = m_wantsMouse,
                             .isAlternate = m_isAlternate};
    frame.top = std::clamp(top.value_or(screenTop()), frame.oldest, screenTop());
    for (int row = 0; row < frame.rows; ++row)
        frame.changes.push_back({row, lineAt(frame.top + row)});
    VTermPos cursor{};
    vterm_state_get_cursorpos(vterm_obtain_state(m_term), &cursor);
    if (m_showsCursor)
        frame.cursor = {screenTop() + cursor.row, cursor.col};
    return frame;
}

std::string Screen::text(api::TerminalPlace from, api::TerminalPlace to) const
{
    const auto [rows, columns] = size();
    std::string text;
    for (int64_t number = std::max(from.line, m_oldest); number <= std::min(to.line, screenTop() + rows - 1);
         ++number) {
        const int first = number == from.line ? from.column : 0;
        const int end = number == to.line ? to.column : INT_MAX;
        const api::TerminalLine line = lineAt(number);
        for (const Run &run : line) {
            const int start = std::max(first - run.column, 0);
            const int count = std::min(end - run.column, run.width) - start;
            if (count > 0)
                text += int(run.text.size()) != run.width ? run.text
                                                          : run.text.substr(size_t(start), size_t(count));
        }
        if (number != to.line && (line.empty() || line.back().column + line.back().width != columns))
            text += '\n';
    }
    return text;
}

std::pair<int, int> Screen::size() const
{
    std::pair<int, int> size;
    vterm_get_size(m_term, &size.first, &size.second);
    return size;
}

api::TerminalLine Screen::lineAt(int64_t number) const
{
    if (number < screenTop())
        return m_scrolled[size_t(number - m_oldest)];
    Cells cells(size_t(size().second));
    for (int column = 0; VTermScreenCell & cell : cells)
        vterm_screen_get_cell(m_screen, {int(number - screenTop()), column++}, &cell);
    return lineOf(cells);
}

api::TerminalLine Screen::lineOf(std::span<const VTermScreenCell> cells) const
{
    const auto runAt = [&](size_t column) {
        const VTermScreenCell &cell = cells[column];
        return Run{int(column), cell.width, {}, colorOf(cell.fg), colorOf(cell.bg), styleOf(cell.attrs)};
    };
    size_t end = cells.size();
    while (end > 0 && (cells[end - 1].chars[0] == 0 || cells[end - 1].chars[0] == ' ')
           && isPlainBlank(runAt(end - 1)))
        --end;
    api::TerminalLine line;
    for (size_t column = 0; column < end; ++column) {
        if (cells[column].chars[0] == secondHalf)
            continue;
        Run run = runAt(column);
        run.text = textOf(cells[column]);
        Run *last = line.empty() ? nullptr : &line.back();
        if (last && run.text.size() == 1 && int(last->text.size()) == last->width && last->color == run.color
            && last->background == run.background && last->style == run.style) {
            last->text += run.text;
            ++last->width;
        } else {
            line.push_back(std::move(run));
        }
    }
    return line;
}

int Screen::colorOf(VTermColor color) const
{
    if (VTERM_COLOR_IS_DEFAULT_FG(&color) || VTERM_COLOR_IS_DEFAULT_BG(&color))
        return Run::usualColor;
    if (VTERM_COLOR_IS_INDEXED(&color) && color.indexed.idx < 16)
        return color.indexed.idx;
    vterm_screen_convert_color_to_rgb(m_screen, &color);
    return Run::rgbColor | color.rgb.red << 16 | color.rgb.green << 8 | color.rgb.blue;
}

int Screen::keep(int count, const VTermScreenCell *cells)
{
    m_scrolled.push_back(lineOf({cells, size_t(count)}));
    if (m_scrolled.size() > keptLines) {
        m_scrolled.pop_front();
        ++m_oldest;
    }
    return 1;
}

int Screen::note(VTermProp property, const VTermValue &value)
{
    if (property == VTERM_PROP_CURSORVISIBLE)
        m_showsCursor = value.boolean != 0;
    else if (property == VTERM_PROP_ALTSCREEN)
        m_isAlternate = value.boolean != 0;
    else if (property == VTERM_PROP_MOUSE)
        m_wantsMouse = value.number != VTERM_PROP_MOUSE_NONE;
    return 1;
}

} // namespace graft
