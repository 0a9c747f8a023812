#pragma once

#include "kernel/registry.h"

#include <QCommandLineParser>

namespace graft {

struct Subcommand
{
    /// What follows its name in the usage, such as "NAME [--native]".
    QString synopsis;
    QList<QCommandLineOption> options;
    /// How many words may follow its name.
    size_t leastWords = 0;
    size_t mostWords = 0;
    /// Returns the exit code. What it throws is printed, and the code is 1. The parser outlives the call.
    std::function<Task<int>(std::vector<std::string> words, const QCommandLineParser *parser, Stop)> run;
};

/// The subcommands of `graft plugin`, by name. A row of the bundle graft-plugin adds one while it loads.
class PluginCommands : public Registry<Subcommand>
{
public:
    static constexpr std::string_view serviceName = "pluginCommands";

    PluginCommands()
        : Registry("subcommand")
    {}
};

} // namespace graft
