#include "host/converter.h"

#include "kernel/converterlimits.h"

#include <QScopeGuard>
#include <unistd.h>

namespace graft {
namespace {

constexpr size_t maxConvertedBytes = 16 << 20;

} // namespace

Task<> feedPipe(Descriptor pipe, std::string bytes, Stop stop)
{
    // A parameter would stay open until the task is awaited.
    const auto close = qScopeGuard([&] { pipe = Descriptor(); });
    for (std::string_view rest = bytes; !rest.empty();) {
        co_await untilWritable(pipe.number(), stop);
        const ssize_t written = ::write(pipe.number(), rest.data(), rest.size());
        if (written < 0 && errno != EAGAIN)
            break;
        rest.remove_prefix(size_t(std::max<ssize_t>(written, 0)));
    }
}

Task<std::string> runConverter(Subprocess *subprocess, std::vector<std::string> words, std::string input,
                               Stop stop)
{
    if (!exists(privateFile(words.front())))
        throw Error("it needs %1, which is not installed on this machine", words.front());
    const ProcessPtr process =
        co_await subprocess->spawn({.arguments = converterCommand(words), .pipesInput = true}, stop);
    const Timeout limit(converterPatience, stop);
    std::string output;
    ProcessExit exit;
    try {
        co_await feedPipe(std::move(process->input), std::move(input), limit.stop());
        const auto take = [&](std::string_view more) {
            return output.append(more).size() <= maxConvertedBytes;
        };
        co_await readPipe(process->output.number(), take, limit.stop());
        if (output.size() > maxConvertedBytes)
            throw Error("it converts to more than %1 MiB", maxConvertedBytes >> 20);
        exit = co_await process->exited(limit.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        throw Error("it takes more than %1 seconds to decode", converterPatience.count() / 1000);
    }
    if (!exit.code)
        throw Error("it is malformed, or needs more than %1 MiB to decode", converterMemoryBytes >> 20);
    if (exit.code != 0)
        throw Error("%1", trimmed(firstBytes(output, 500)));
    co_return output;
}

} // namespace graft
