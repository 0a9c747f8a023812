#include "api/files.h"
#include "api/host.h"
#include "client/lifetime.h"
#include "dialogs.h"
#include "widgets/filterlist.h"
#include "widgets/layouts.h"

#include <QLineEdit>

namespace graft {
namespace {

struct FarFolder
{
    /// As it was typed, and as the host resolved it.
    std::string asked;
    std::string path;
    std::vector<std::string> folders;
};

Task<> listFolders(Connection *connection, FarFolder *folder, Stop stop)
{
    LinkedStop once(stop);
    const auto take = [&](const api::FileList &list) {
        for (const api::FileEntry &entry : list.entries) {
            if (entry.isFolder)
                folder->folders.push_back(entry.path);
        }
        once.cancel();
    };
    try {
        co_await connection->stream<api::WatchFolder>({folder->asked}, take, once.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
}

Task<> resolveFolder(Connection *connection, FarFolder *folder, Stop stop)
{
    folder->path = (co_await connection->call<api::DescribeWorkspace>({folder->asked}, stop)).cwd;
}

// What is typed is a path. The rows are the folders that its last part begins, or all of them after a slash.
class FolderWalk : public std::enable_shared_from_this<FolderWalk>
{
public:
    FolderWalk(Context ctx, MachinePtr machine)
        : m_ctx(std::move(ctx))
        , m_machine(std::move(machine))
    {}

    void show(const std::string &typed)
    {
        const QString prompt = Tr::tr("Open a folder on %1").arg(qs(m_machine->address.name));
        auto *list = new FilterList(m_ctx, prompt);
        auto *title = new Label({}, Label::Strong);
        title->setContentsMargins(18, 12, 18, 0);
        list->body()->insertWidget(0, title);
        list->field()->setText(qs(typed));
        list->setSource([self = shared_from_this()](std::string query, Stop stop) {
            return self->rowsFor(self, std::move(query), std::move(stop));
        });
        const auto follow = [=, machine = m_machine] {
            title->setText(machine->isConnecting ? Tr::tr("Connecting to %1…").arg(qs(machine->address.name))
                                                 : prompt);
            list->refresh();
        };
        listen<MachinesChange>(m_ctx, list, follow);
        follow();
    }

private:
    Task<std::vector<ListRow>> rowsFor(std::shared_ptr<FolderWalk> self, std::string query, Stop stop)
    {
        Connection &connection = m_machine->connection;
        if (!connection.isConnected() && !m_machine->isConnecting)
            throw Error("%1", connection.problem());
        const Path typed = query == "~" ? "~/" : query.starts_with('~') ? Path(query) : Path("~") / query;
        if (m_last.asked != typed.parent_path()) {
            FarFolder folder{typed.parent_path()};
            std::vector<Task<>> both;
            both.push_back(resolveFolder(&connection, &folder, stop));
            both.push_back(listFolders(&connection, &folder, stop));
            if (const auto failures = co_await allSettled(std::move(both)); !failures.empty())
                std::rethrow_exception(failures.front());
            m_last = std::move(folder);
        }

        const std::string start = typed.filename();
        std::vector<ListRow> rows;
        if (start.empty() || std::ranges::count(m_last.folders, start) > 0) {
            const std::string path = start.empty() ? Path(m_last.path) : Path(m_last.path) / start;
            rows.push_back({Tr::tr("Open this folder"), qs(path), {}, [self, path] {
                                self->m_ctx.get<Machines>().open({self->m_machine->address.name, {}, path});
                            }});
        }
        const auto offer = [&](const std::string &name, const Path &path) {
            rows.push_back({qs(name + '/'), {}, {}, [self, path] { self->show(path / ""); }});
        };
        if (start.empty() && m_last.path != "/")
            offer("..", Path(m_last.path).parent_path());
        for (const std::string &name : m_last.folders) {
            if (qs(name).startsWith(qs(start), Qt::CaseInsensitive)
                && (!start.empty() || !name.starts_with('.')))
                offer(name, typed.parent_path() / name);
        }
        co_return rows;
    }

    Context m_ctx;
    MachinePtr m_machine;
    FarFolder m_last;
};

} // namespace

void pickFarFolder(const Context &ctx, const MachinePtr &machine)
{
    ctx.get<Machines>().connect(machine->address.name);
    std::make_shared<FolderWalk>(ctx, machine)->show("~/");
}

} // namespace graft
