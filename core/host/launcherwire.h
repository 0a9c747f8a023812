#pragma once

#include <array>
#include <cstring>
#include <sys/socket.h>

// What the host and graft-launcher say to each other. The launcher includes this, so it is free of Qt.
namespace graft::launcher {

/// The launcher sends one byte here once it is confined, and then takes requests until the socket closes.
inline constexpr int requestSocket = 3;

/// A request is one byte with these descriptors. Words is a file of strings that each end in NUL: the folder,
/// the number of arguments, the arguments, and the environment.
enum Slot { Control, Words, Input, Output, Errors, SlotCount };
using Request = std::array<int, SlotCount>;

/// Does not block. On failure, errno has the cause.
inline bool sendRequest(int socket, const Request &request)
{
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) char space[CMSG_SPACE(sizeof request)]{};
    msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = space, .msg_controllen = sizeof space};
    cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = {.cmsg_len = CMSG_LEN(sizeof request), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), request.data(), sizeof request);
    return ::sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
}

/// Sent once on Control. That socket closes when no process of the tree is left, and shutting it down from
/// the host's side ends them all.
struct Report
{
    /// An errno, if the program could not be started.
    int startError = 0;
    /// As from waitpid.
    int status = 0;
    int hasSurvivors = 0;
};

} // namespace graft::launcher
