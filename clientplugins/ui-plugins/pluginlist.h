#pragma once

#include "api/packages.h"
#include "kernel/context.h"

#include <QObject>

namespace graft {

/// An installed package, or a script that a patch names by path; and its process, if it has one.
struct PluginState
{
    std::string name;
    std::optional<api::PackageInfo> package;
    std::optional<api::ScriptStatus> script;
};

/// The host's plugins, and this window's install, which goes on while the page is closed.
class PluginList : public QObject
{
    Q_OBJECT

public:
    explicit PluginList(Context ctx);

    /// Nothing until the host has answered.
    const std::optional<api::PackageList> &packages() const { return m_packages; }
    std::vector<PluginState> plugins() const;

    /// Does nothing while another is under way.
    void install(const api::InstallRequest &request);
    void cancelInstall();
    bool isInstalling() const { return m_install.has_value(); }
    /// Of the present or the last install. Neither is set after one that was cancelled.
    const std::optional<api::InstallProgress> &progress() const { return m_progress; }
    const std::string &failure() const { return m_failure; }

Q_SIGNALS:
    void changed();
    void installChanged();

private:
    Task<> followPackages(Stop stop);
    Task<> runInstall(api::InstallRequest request, Stop stop);
    void advance(const api::InstallProgress &progress);

    Context m_ctx;
    std::optional<api::PackageList> m_packages;
    std::vector<api::ScriptStatus> m_scripts;
    std::optional<LinkedStop> m_install;
    std::optional<api::InstallProgress> m_progress;
    std::string m_failure;
    /// Lives while the review is on show.
    std::unique_ptr<QObject> m_question;
};

} // namespace graft
