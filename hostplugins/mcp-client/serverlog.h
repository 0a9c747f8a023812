#pragma once

#include "kernel/text.h"

namespace graft::mcp {

/// The end of what a server has said beside the protocol, in bounded memory.
class ServerLog
{
public:
    void write(std::string_view bytes)
    {
        m_text += lastBytes(bytes, keptBytes);
        if (m_text.size() > 2 * keptBytes)
            m_text = text();
    }

    void writeLine(std::string_view line)
    {
        if (!m_text.empty() && !m_text.ends_with('\n'))
            write("\n");
        write(fill("%1\n", firstBytes(line, 4096)));
    }

    std::string text() const { return std::string(lastBytes(m_text, keptBytes)); }

private:
    static constexpr size_t keptBytes = 64 << 10;
    std::string m_text;
};

} // namespace graft::mcp
