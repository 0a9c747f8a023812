#pragma once

#include "kernel/report.h"
#include "loader/layertexts.h"
#include "loader/mount.h"

namespace graft {

/// Loader::problems may have changed.
using LoaderChange = Emit<"loader/change">;

/// Awaited before the tree takes up another profile. A listener that throws keeps the present one.
using ProfileStarting = Parallel<"loader/profile-starting", Launch>;
/// Launch::profile has changed, and the rows have followed. The switch is done once the listeners are.
using ProfileChange = Parallel<"loader/profile-change">;

/// Keeps one side of a profile mounted: rows become fibers, and follow the files when those change.
class Loader
{
public:
    static constexpr std::string_view serviceName = "loader";

    /// Provides `launch` and `loader` on `ctx`, which then owns the loader and is the parent of every row.
    static Loader &install(const Context &ctx, Launch launch, Side side);
    Loader(Context ctx, Launch launch, Side side);

    /// Mounts the rows, leaving out any layer that cannot be read. Throws if an essential row is not active.
    Task<> start();
    /// Waits until the rows of start, or of the latest change, have had their chance to load.
    Task<> ready(Stop stop) const;

    /// Reads the layers again and reconciles by id. If a layer is bad, or a row that the edit touches fails,
    /// the last good tree stays and problems() says why. Both of these only ask; ready() waits.
    void reload();
    /// Unloads every row and mounts it afresh.
    void restart();
    /// Reconciles with another profile's rows, so that those which both have keep running. Throws, and keeps
    /// the present profile, if the other cannot be read or cannot start.
    Task<> switchProfile(std::string name, Stop stop);

    /// What is wrong now, a sentence each: bad layers, skipped patches, rows that failed or wait for a
    /// service.
    std::vector<std::string> problems() const;
    const std::vector<Row> &rows() const { return m_rows; }
    const std::vector<Path> &files() const { return m_files; }
    /// Null if no enabled row has this id.
    FiberPtr fiberOf(std::string_view id) const;
    /// Every row, the disabled ones too.
    std::vector<FiberReport> report() const;

private:
    /// What is refused besides the loss of an essential row. Each includes the one before.
    enum class Refusing { Nothing, Clashes, Failures };

    void request(bool &wish);
    Task<> serveRequests(Stop stop);
    Task<> applyEdit(Stop stop);
    Task<> applySwitch(std::string name, Stop stop);
    /// Throws if it refuses them, and leaves the undoing to its caller.
    Task<> mountRows(Profile profile, Refusing refusing, Stop stop);
    /// Returns why the last good tree stays, if it does.
    Task<std::optional<std::string>> tryLayers(Refusing refusing, std::function<void()> beforeUndoing,
                                               Stop stop);
    Task<> reconcile(std::vector<Row> rows, Stop stop);
    Task<> settle(Stop stop);
    void announce();

    Context m_ctx;
    Launch m_launch;
    Side m_side;
    std::vector<Row> m_rows;
    Mounts m_mounts;
    LayerTexts m_applied;
    std::vector<Path> m_files;
    std::vector<std::string> m_layerProblems;
    std::vector<std::string> m_logged;
    bool m_busy = true;
    bool m_wantsReload = false;
    bool m_wantsRestart = false;
    bool m_wantsSwitch = false;
    std::string m_wantedProfile;
    std::string m_switchRefusal;
    Condition m_idle;
};

/// Reloads whenever the file of a layer changes, for as long as `ctx` lives.
void reloadOnEdits(const Context &ctx, Loader &loader);

} // namespace graft
