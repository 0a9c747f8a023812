#include "remote/socket.h"

#include "kernel/digest.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace graft {
namespace {

// Opens a socket and binds or connects it; empty on failure. An address holds only about 100 bytes, so the
// folder is named through a descriptor.
Descriptor openSocket(const Path &path, decltype(::connect) *join)
{
    const Descriptor folder(::open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    sockaddr_un address{.sun_family = AF_UNIX};
    fill("/proc/self/fd/%1/%2", folder.number(), path.filename())
        .copy(address.sun_path, sizeof address.sun_path - 1);
    Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!folder || join(socket.number(), reinterpret_cast<const sockaddr *>(&address), sizeof address) != 0)
        return Descriptor();
    return socket;
}

bool isOwnUser(const Descriptor &socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0
           && peer.uid == ::geteuid();
}

} // namespace

Path hostSocketPath(const Path &home, const std::vector<std::string> &layerArguments)
{
    return home / "run" / fill("host-%1.sock", digestName(join(layerArguments, "\n")));
}

std::unique_ptr<SocketListener> SocketListener::listen(const Path &path)
{
    ::mkdir(path.parent_path().c_str(), 0700);
    Descriptor lock = tryLockFile(Path(path).replace_extension("lock"));
    if (!lock)
        return nullptr;
    ::unlink(path.c_str());
    Descriptor socket = openSocket(path, ::bind);
    if (!socket || ::listen(socket.number(), SOMAXCONN) != 0)
        throw systemError(fill(Tr::tr("cannot listen at %1"), path));
    return std::make_unique<SocketListener>(path, std::move(lock), std::move(socket));
}

SocketListener::SocketListener(Path path, Descriptor lock, Descriptor socket)
    : m_path(std::move(path))
    , m_lock(std::move(lock))
    , m_socket(std::move(socket))
{}

SocketListener::~SocketListener()
{
    ::unlink(m_path.c_str());
}

Task<Descriptor> SocketListener::accept(Stop stop)
{
    while (true) {
        co_await untilReadable(m_socket.number(), stop);
        Descriptor client(::accept4(m_socket.number(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
        if (client && isOwnUser(client))
            co_return std::move(client);
        // Out of descriptors, the socket stays readable.
        co_await sleep(Milliseconds(10), stop);
    }
}

Descriptor connectToSocket(const Path &path)
{
    Descriptor socket = openSocket(path, ::connect);
    return socket && isOwnUser(socket) ? std::move(socket) : Descriptor();
}

} // namespace graft
