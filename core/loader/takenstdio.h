#pragma once

#include "kernel/files.h"

#include <QtGlobal>
#include <fcntl.h>
#include <unistd.h>

namespace graft {

/// Takes a standard stream for the protocol alone, and puts another in its place while this lives.
class TakenStream
{
public:
    TakenStream(int number, int substitute)
        : m_number(number)
        , m_flags(::fcntl(number, F_GETFL))
        , m_original(::fcntl(number, F_DUPFD_CLOEXEC, 0))
    {
        ::dup2(substitute, number);
    }
    ~TakenStream()
    {
        ::fcntl(m_original.number(), F_SETFL, m_flags);
        ::dup2(m_original.number(), m_number);
    }
    Q_DISABLE_COPY_MOVE(TakenStream)

    Descriptor copy() const { return Descriptor(::fcntl(m_original.number(), F_DUPFD_CLOEXEC, 0)); }

private:
    int m_number;
    int m_flags;
    Descriptor m_original;
};

/// While this lives, whatever else reads stdin gets nothing, and what it prints goes to stderr.
struct TakenStdio
{
    TakenStream input{STDIN_FILENO, Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)).number()};
    TakenStream output{STDOUT_FILENO, STDERR_FILENO};
};

} // namespace graft
