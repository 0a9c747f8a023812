#include "pluginlist.h"

#include "client/lifetime.h"
#include "reviewview.h"

namespace graft {

PluginList::PluginList(Context ctx)
    : m_ctx(std::move(ctx))
{
    m_ctx.spawn("packages", std::bind_front(&PluginList::followPackages, this));
    m_ctx.get<Connection>().watch<api::WatchScripts>(m_ctx, [this](std::vector<api::ScriptStatus> scripts) {
        m_scripts = std::move(scripts);
        Q_EMIT changed();
    });
}

Task<> PluginList::followPackages(Stop stop)
{
    const auto take = [this](api::PackageList list) {
        m_packages = std::move(list);
        Q_EMIT changed();
    };
    try {
        co_await m_ctx.get<Connection>().follow<api::WatchPackages>([] { return Nothing(); }, take, stop);
    } catch (const Error &error) {
        take({.problem = error.what()});
    }
}

std::vector<PluginState> PluginList::plugins() const
{
    std::map<std::string, PluginState> byName;
    for (const api::PackageInfo &package : m_packages.value_or(api::PackageList()).packages)
        byName[package.review.name].package = package;
    for (const api::ScriptStatus &script : m_scripts)
        byName[script.package].script = script;
    std::vector<PluginState> plugins;
    for (const auto &[name, state] : byName)
        plugins.push_back({name, state.package, state.script});
    return plugins;
}

void PluginList::install(const api::InstallRequest &request)
{
    if (!isInstalling())
        m_ctx.spawn("install", std::bind_front(&PluginList::runInstall, this, request));
}

void PluginList::cancelInstall()
{
    if (m_install)
        m_install->cancel();
}

Task<> PluginList::runInstall(api::InstallRequest request, Stop stop)
{
    m_install.emplace(stop);
    m_failure.clear();
    advance({});
    try {
        co_await m_ctx.get<Connection>().stream<api::InstallPackage>(
            request, std::bind_front(&PluginList::advance, this), m_install->stop());
    } catch (const Error &error) {
        m_failure = error.what();
        m_progress.reset();
    } catch (const Cancelled &) {
        m_progress.reset();
    }
    m_install.reset();
    m_question.reset();
    Q_EMIT installChanged();
}

void PluginList::advance(const api::InstallProgress &progress)
{
    m_progress = progress;
    Q_EMIT installChanged();
    if (progress.step != api::InstallStep::Asking || !progress.review)
        return;
    m_question = std::make_unique<QObject>();
    Dialog *dialog = askAboutPackage(m_ctx, progress, [this, ticket = progress.ticket] {
        m_question.reset();
        // If this fails, so does the install's own stream.
        callFor<api::AcceptInstall>(m_ctx, this, {ticket}, {}, logWarning);
    });
    connect(dialog, &QObject::destroyed, m_question.get(), [this] { cancelInstall(); });
    connect(m_question.get(), &QObject::destroyed, dialog, &QObject::deleteLater);
}

} // namespace graft
