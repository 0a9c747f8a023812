#include "syntax.h"

#include "kernel/savefile.h"

#include <QRegularExpression>
#include <QTemporaryDir>

namespace graft {

Task<> checkSyntax(Subprocess *subprocess, std::string node, std::string name, std::string code, Stop stop)
{
    constexpr size_t maxReport = 2000;
    const QTemporaryDir folder;
    const Path file = folder.filePath("module.mjs").toStdString();
    co_await offThread([&] { saveFile(file, code); });
    const ProcessPtr process = co_await subprocess->spawn(
        {.arguments = {node, "--check", file}, .environment = {{"NODE_OPTIONS", ""}}}, stop);
    std::string report;
    const auto keep = [&](std::string_view piece) {
        report += piece;
        return true;
    };
    co_await readPipe(process->output.number(), keep, stop);
    if ((co_await process->exited(stop)).code == 0)
        co_return;
    static const QRegularExpression nodesOwn(R"(\n    at [\s\S]*)");
    const std::string words = qs(report).replace(qs(file.native()), qs(name)).remove(nodesOwn).toStdString();
    // The message is last, after a line of the code that may be very long.
    throw Error("%1", words.size() <= maxReport
                          ? words
                          : fill("%1\n…\n%2", words.substr(0, words.find('\n')), lastBytes(words, 200)));
}

} // namespace graft
