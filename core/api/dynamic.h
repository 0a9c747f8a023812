#pragma once

#include "api/grants.h"
#include "remote/declare.h"

#include <QRegularExpression>

// Dynamic plugins: script plugins that an agent writes while Graft runs.
namespace graft::api {

/// Each half is an ES module, or empty.
struct DynamicCode
{
    std::string host;
    std::string client;
};

/// It never changes.
struct DynamicVersion
{
    /// "v1", "v2" and so on.
    std::string packageId;
    std::string name;
    std::string purpose;
    Grants grants;
    int64_t definedAt = 0;
};

struct DynamicPlugin
{
    std::string pluginId;
    /// Of the session that first defined it.
    std::string sessionId;
    /// Oldest first, and never empty.
    std::vector<DynamicVersion> versions;
    /// The packageId that runs in this host.
    std::optional<std::string> running;
    /// Why its last start failed, or why it has since stopped working.
    std::string problem;
};

/// Also the meta of a result of cordis_define and cordis_run.
struct DynamicRef
{
    std::string pluginId;
    std::string packageId;
};

struct DynamicDefinition
{
    DynamicVersion version;
    DynamicCode code;
};

using WatchDynamic = Stream<"dynamic/watch", Nothing, std::vector<DynamicPlugin>>;
using ReadDynamic = Method<"dynamic/read", DynamicRef, DynamicDefinition>;
/// The caller has shown the user its code and grants. Fails with the cause if a half does not load.
using RunDynamic = Method<"dynamic/run", DynamicRef>;
/// These two look only at the pluginId.
using StopDynamic = Method<"dynamic/stop", DynamicRef>;
using RemoveDynamic = Method<"dynamic/remove", DynamicRef>;
/// Copies it to a new folder of the host, which is a package to install, and gives that.
using SaveDynamic = Method<"dynamic/save", DynamicRef, std::string>;

/// A client half that every window is to mount.
struct DynamicHalf
{
    /// New for each start.
    std::string ticket;
    std::string rowId;
    /// As in a Module.
    std::string package;
    std::string root;
    std::string entry;
};
struct DynamicOrders
{
    std::vector<DynamicHalf> halves;
    /// Set while the host wants to know the window's slots.
    std::optional<std::string> slotsTicket;
};
using ServeDynamic = Stream<"dynamic/serve", Nothing, DynamicOrders>;

struct DynamicAnswer
{
    std::string ticket;
    /// For a half, why it did not load, or nothing. For the slots, a line for each.
    std::string text;
};
/// The first window's counts.
using AnswerDynamic = Method<"dynamic/answer", DynamicAnswer>;

/// In a profile, it has a folder for each plugin, and that one for each version.
constexpr std::string_view dynamicFolder = "dynamic";

/// Each version has its own grants and log, under this name, which no installed package can have.
inline std::string packageOf(const DynamicRef &ref)
{
    return fill("%1 %2", ref.pluginId, ref.packageId);
}

/// The same for all versions of a dynamic plugin, and for any other package its name.
inline std::string withoutVersion(const std::string &package)
{
    static const QRegularExpression version(R"(^([^/! ]+) v\d+$)");
    return qs(package).replace(version, "dynamic \\1").toStdString();
}

/// Both halves under headings, for the user to read before it runs.
inline std::string listingOf(const DynamicCode &code)
{
    std::vector<std::string> halves;
    if (!code.host.empty())
        halves.push_back("// host.js\n" + std::string(trimmed(code.host)));
    if (!code.client.empty())
        halves.push_back("// client.js\n" + std::string(trimmed(code.client)));
    return join(halves, "\n\n");
}

} // namespace graft::api
