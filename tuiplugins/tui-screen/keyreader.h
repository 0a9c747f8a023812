#pragma once

#include "tuikit/key.h"

#include <optional>
#include <vector>

namespace graft::tui {

/// Turns the bytes of a terminal, however they are cut, into keys. Text that comes together is one key.
class KeyReader
{
public:
    std::vector<Key> read(std::string_view bytes);
    /// Whether the last bytes may be the start of a longer key. If nothing follows soon, call flush.
    bool isUnsure() const { return !m_pending.empty() || m_isPasting; }
    bool isPasting() const { return m_isPasting; }
    std::vector<Key> flush();

private:
    std::string m_pending;
    /// How much of a paste is known not to hold its end.
    size_t m_searched = 0;
    bool m_isPasting = false;
};

} // namespace graft::tui
