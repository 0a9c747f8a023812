#include "kernel/jsonfile.h"
#include "link/announcement.h"
#include "loader/boot.h"
#include "remote/socket.h"

#include <fcntl.h>
#include <iostream>
#include <unistd.h>

// ssh's SSH_ASKPASS: puts its question to the client that started it, and prints the answer.
using namespace graft;

int main(int argc, char **argv)
{
    return reportingErrors([&] {
        const Descriptor client = connectToSocket(qgetenv(askpassVariable).toStdString());
        if (!client || argc != 2)
            return 1;
        ::fcntl(client.number(), F_SETFL, 0);
        const AskpassParams asked{argv[1], qgetenv("SSH_ASKPASS_PROMPT").toStdString()};
        const std::string request =
            dumpJson({{"jsonrpc", "2.0"}, {"id", 1}, {"method", Askpass::method}, {"params", toJson(asked)}})
            + '\n';
        if (::write(client.number(), request.data(), request.size()) != std::ssize(request))
            return 1;
        std::string reply;
        for (char byte = 0; ::read(client.number(), &byte, 1) == 1 && byte != '\n';)
            reply += byte;
        const Json answer = reply.empty() ? Json() : valueAt(parseJson(reply), {"result"});
        if (!answer.is_string())
            return 1;
        std::cout << answer.get<std::string>() << '\n';
        return 0;
    });
}
