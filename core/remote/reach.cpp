#include "remote/reach.h"

#include <netdb.h>

namespace graft {
namespace {

struct Subnet
{
    bool holds(uint32_t address) const { return (address ^ first) >> (32 - bits) == 0; }

    uint32_t first;
    int bits;
};

Reach reachOfVersion4(uint32_t address)
{
    // IANA's special-purpose ranges, and everything from multicast up.
    static constexpr auto reserved = std::to_array<Subnet>({{0x00000000, 8},
                                                            {0x0a000000, 8},
                                                            {0x64400000, 10},
                                                            {0xa9fe0000, 16},
                                                            {0xac100000, 12},
                                                            {0xc0000000, 24},
                                                            {0xc0000200, 24},
                                                            {0xc0a80000, 16},
                                                            {0xc6120000, 15},
                                                            {0xc6336400, 24},
                                                            {0xcb007100, 24},
                                                            {0xe0000000, 3}});
    if (address == 0 || Subnet{0x7f000000, 8}.holds(address))
        return Reach::Loopback;
    const bool isReserved = std::ranges::any_of(reserved, [&](Subnet net) { return net.holds(address); });
    return isReserved ? Reach::Private : Reach::Public;
}

Reach reachOfVersion6(const in6_addr &address)
{
    constexpr uint32_t nat64 = 0x0064ff9b;
    constexpr Subnet globalUnicast{0x20000000, 3};
    constexpr Subnet teredo{0x20010000, 32};
    constexpr Subnet sixToFour{0x20020000, 16};
    const auto word = [&](int index) { return ntohl(address.s6_addr32[index]); };
    if (IN6_IS_ADDR_LOOPBACK(&address) || IN6_IS_ADDR_UNSPECIFIED(&address))
        return Reach::Loopback;
    if (IN6_IS_ADDR_V4MAPPED(&address) || word(0) == nat64)
        return reachOfVersion4(word(3));
    const bool isTunnel = teredo.holds(word(0)) || sixToFour.holds(word(0));
    return globalUnicast.holds(word(0)) && !isTunnel ? Reach::Public : Reach::Private;
}

} // namespace

Reach reachOf(const sockaddr &address)
{
    if (address.sa_family == AF_INET)
        return reachOfVersion4(ntohl(reinterpret_cast<const sockaddr_in &>(address).sin_addr.s_addr));
    if (address.sa_family == AF_INET6)
        return reachOfVersion6(reinterpret_cast<const sockaddr_in6 &>(address).sin6_addr);
    return Reach::Private;
}

Reach reachOf(const std::string &host)
{
    if (host == "localhost" || host.ends_with(".localhost"))
        return Reach::Loopback;
    const addrinfo hints{.ai_flags = AI_NUMERICHOST};
    addrinfo *found = nullptr;
    if (::getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0)
        return Reach::Name;
    const Reach reach = reachOf(*found->ai_addr);
    ::freeaddrinfo(found);
    return reach;
}

int portOf(const sockaddr &address)
{
    // Both families keep the port in the same place.
    return ntohs(reinterpret_cast<const sockaddr_in &>(address).sin_port);
}

} // namespace graft
