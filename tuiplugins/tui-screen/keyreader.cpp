#include "keyreader.h"

#include "kernel/text.h"

#include <bit>

namespace graft::tui {
namespace {

constexpr char escape = '\x1b';
constexpr std::string_view pasteEnd = "\x1b[201~";
const std::string unknownKey = "Unknown";

bool isControlByte(char byte)
{
    return uint8_t(byte) < ' ' || byte == '\x7f';
}

/// `modifiers` has the bits of xterm: Shift, Alt, Ctrl.
std::string modified(const std::string &name, int modifiers)
{
    return std::string(modifiers & 4 ? "Ctrl+" : "") + (modifiers & 2 ? "Alt+" : "")
           + (modifiers & 1 ? "Shift+" : "") + name;
}

std::string nameOfCode(int code, int modifiers)
{
    static const std::map<int, std::string> named{
        {'\r', "Enter"}, {'\t', "Tab"}, {escape, "Esc"}, {0x7f, "Backspace"}, {'\b', "Backspace"}};
    if (named.contains(code))
        return modified(named.at(code), modifiers);
    if (code < 0 || code > 0x7f)
        return unknownKey;
    return code < ' ' ? modified({char('@' + code)}, modifiers | 4)
                      : modified({char(std::toupper(code))}, modifiers);
}

std::string nameOfSequence(std::string_view parameters, char last)
{
    static const std::map<char, std::string> byLetter{{'A', "Up"},    {'B', "Down"},      {'C', "Right"},
                                                      {'D', "Left"},  {'H', "Home"},      {'F', "End"},
                                                      {'I', "Focus"}, {'Z', "Shift+Tab"}, {'O', "Blur"}};
    static const std::map<int, std::string> byNumber{{1, "Home"},   {3, "Delete"},   {4, "End"},
                                                     {5, "PageUp"}, {6, "PageDown"}, {7, "Home"},
                                                     {8, "End"},    {200, "Paste"}};
    const QStringList numbers = qs(parameters).split(';');
    if (parameters.starts_with('<'))
        return numbers[0] == "<64" ? "WheelUp" : numbers[0] == "<65" ? "WheelDown" : unknownKey;
    const int first = numbers[0].toInt();
    const int modifiers = std::max(0, numbers.value(1).toInt() - 1);
    if (last == 'u' || (last == '~' && first == 27))
        return nameOfCode(last == 'u' ? first : numbers.value(2).toInt(), modifiers);
    if (last == '~' && byNumber.contains(first))
        return modified(byNumber.at(first), modifiers);
    return byLetter.contains(last) ? modified(byLetter.at(last), modifiers) : unknownKey;
}

/// Takes a key from the front of the bytes, unless they end in the middle of it.
std::optional<Key> takeKey(std::string_view &bytes)
{
    const auto taking = [&](size_t size, Key key) {
        bytes.remove_prefix(size);
        return std::optional(std::move(key));
    };
    if (!isControlByte(bytes[0])) {
        auto size = size_t(std::ranges::find_if(bytes, isControlByte) - bytes.begin());
        for (size_t back = 1; size == bytes.size() && back <= std::min<size_t>(3, size); ++back) {
            const auto length = size_t(std::countl_one(uint8_t(bytes[size - back])));
            if (length > back)
                size -= back;
            if (length != 1)
                break;
        }
        return size == 0 ? std::nullopt : taking(size, {.text = std::string(bytes.substr(0, size))});
    }
    if (bytes[0] != escape || (bytes.size() > 1 && (bytes[1] == escape || uint8_t(bytes[1]) > 0x7f)))
        return taking(1, {nameOfCode(bytes[0], 0)});
    if (bytes.size() == 1)
        return std::nullopt;
    if (bytes[1] != '[' && bytes[1] != 'O')
        return taking(2, {nameOfCode(bytes[1], 2)});
    const size_t last = bytes.find_first_not_of("0123456789:;<=>?", 2);
    if (last == std::string_view::npos)
        return std::nullopt;
    return taking(last + 1, {nameOfSequence(bytes.substr(2, last - 2), bytes[last])});
}

} // namespace

std::vector<Key> KeyReader::read(std::string_view bytes)
{
    std::string_view rest = m_pending.append(bytes);
    std::vector<Key> keys;
    while (!rest.empty()) {
        if (m_isPasting) {
            const size_t end = rest.find(pasteEnd, std::exchange(m_searched, 0));
            if (end == std::string_view::npos) {
                m_searched = rest.size() - std::min(rest.size(), pasteEnd.size());
                break;
            }
            keys.push_back({.text = std::string(rest.substr(0, end)), .isPaste = true});
            rest.remove_prefix(end + pasteEnd.size());
            m_isPasting = false;
            continue;
        }
        std::optional<Key> key = takeKey(rest);
        if (!key)
            break;
        m_isPasting = key->name == "Paste";
        if (!m_isPasting && key->name != unknownKey)
            keys.push_back(std::move(*key));
    }
    m_pending.erase(0, m_pending.size() - rest.size());
    return keys;
}

std::vector<Key> KeyReader::flush()
{
    const KeyReader left = std::exchange(*this, {});
    if (left.m_isPasting)
        return {{.text = left.m_pending, .isPaste = true}};
    if (left.m_pending == std::string(1, escape))
        return {{"Esc"}};
    // The rest of a character may be slow to come, and the rest of a key's code must not be taken for text.
    m_pending = left.m_pending;
    return {};
}

} // namespace graft::tui
