#pragma once

#include "kernel/events.h"

namespace graft {

struct Fetched
{
    enum class Kind { Text, Image, File };

    Kind kind = Kind::File;
    QByteArray bytes;
};
/// It may outlive the plugin that made it, and so holds only values and the Connection.
using Fetch = std::function<Task<Fetched>(Stop)>;

/// Asks for something to be fetched and attached to the draft under this name. The draft waits for it.
using AttachFetched = Emit<"composer/attach-fetched", QString, Fetch>;

} // namespace graft
