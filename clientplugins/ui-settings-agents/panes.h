#pragma once

#include "api/acpsettings.h"
#include "client/lifetime.h"

#include <QWidget>

// What the page shows in place of its list. Each pane ends its work on the host when it is deleted.
namespace graft {

struct PaneExits
{
    std::function<void()> close;
    /// Has the host check an instance, such as one that was just saved. It outlasts the pane.
    std::function<void(api::AcpAgentRef)> check;
};

/// An empty id adds one.
QWidget *makeAgentForm(const Context &ctx, const std::string &id, const api::AcpAgentForm &form,
                       const PaneExits &exits);
/// With an instance, it offers the Registry's present version of that.
QWidget *makeRegistryPane(const Context &ctx, std::optional<api::AcpAgentConfig> updated, PaneExits exits);
QWidget *makeInstallPane(const Context &ctx, api::AcpListing listing, std::string updatedId,
                         std::function<void()> back, PaneExits exits);
/// `done` takes a sentence about how it ended well, or nothing if it was cancelled.
QWidget *makeSignInPane(const Context &ctx, const QString &name, api::AcpSignInParams params,
                        std::function<void(const QString &)> done);

/// As it would be typed in a shell.
QString commandText(const std::string &command, const std::vector<std::string> &args);

/// Hands a stream's items to `take` while `view` lives.
template<class S>
void streamFor(const Context &ctx, QObject *view, typename S::Params params,
               std::function<void(typename S::Item)> take, OnFailure failed)
{
    spawnFor(
        ctx, view, std::string(S::stream),
        [ctx, params = std::move(params), take = std::move(take)](Stop stop) -> Task<> {
            const auto whileAlive = [&](typename S::Item item) {
                if (!stop.stop_requested())
                    take(std::move(item));
            };
            co_await ctx.get<Connection>().stream<S>(params, whileAlive, stop);
        },
        std::move(failed));
}

} // namespace graft
