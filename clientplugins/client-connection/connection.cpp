#include "client/lifetime.h"
#include "client/savedstate.h"
#include "kernel/fiber.h"
#include "linkprocess.h"
#include "links.h"
#include "loader/launch.h"

namespace graft {
namespace {

struct Config
{
    /// By default, the `graft` beside this program.
    Path program;
    int farMemoryMiB = 1024;
};

struct SavedMachines
{
    std::vector<MachineAddress> machines;
};

using HostEvent = Connection::HostEvent;

class MachineList final : public Machines
{
public:
    MachineList(Context ctx, Config config, Launch &launch)
        : m_ctx(std::move(ctx))
        , m_file(launch.home / "machines.json")
        , m_farMemoryMiB(config.farMemoryMiB)
    {
        m_present = enlist(m_ctx, {});
        linkToLocalHost(m_ctx, std::move(config.program), m_present->connection);
        for (const MachineAddress &address : loadState<SavedMachines>(m_file).machines) {
            try {
                add(address);
            } catch (const Error &error) {
                logWarning(fill("%1: %2", m_file, error.what()));
            }
        }

        Json &handover = launch.handover["client-connection"];
        if (const auto before = fromJson<MachineAddress>(handover); !before.name.empty()) {
            if (!find(before.name))
                add(before);
            m_present = find(before.name);
        }
        m_ctx.defer("handover", [this, &handover] { handover = toJson(m_present->address); });
        m_provider = m_ctx.mount(makePlugin("connection", [this](const Context &provider) {
            provider.provide<Connection>(provider.make<MachinePtr>(m_provided = m_present)->connection);
        }));
    }

    const std::vector<MachinePtr> &list() const override { return m_list; }
    Machine &present() const override { return *m_present; }

    void add(MachineAddress address) override
    {
        checkAddress(address);
        if (const MachinePtr known = find(address.name)) {
            if (known->address == address)
                return;
            throw Error(Tr::tr("Another machine is called %1. Remove it, or choose another name."),
                        address.name);
        }
        const Context own = m_ctx.openScope(address.name).within({});
        const MachinePtr machine = enlist(own, std::move(address));
        m_links[machine.get()] = {own, &own.make<FarLink>(own, *machine, *this, m_farMemoryMiB)};
        m_ctx.emit<MachinesChange>();
    }

    void remove(const std::string &name) override
    {
        const MachinePtr machine = find(name);
        if (!machine || !machine->isFar())
            return;
        if (machine == m_present)
            open({});
        m_links.extract(machine.get()).mapped().ctx.fiber().dispose();
        std::erase(m_list, machine);
        remember(machine->address, false);
        m_ctx.emit<MachinesChange>();
    }

    void connect(const std::string &name) override
    {
        if (const auto found = m_links.find(find(name).get()); found != m_links.end())
            found->second.link->connect();
    }

    void open(Destination destination) override
    {
        const MachinePtr machine = find(destination.machine);
        if (!machine)
            return;
        m_ctx.emit<MachineVisit>(destination);
        connect(destination.machine);
        if (std::exchange(m_present, machine) == machine)
            return;
        m_provider->restart();
        m_ctx.emit<MachinesChange>();
    }

private:
    struct Link
    {
        Context ctx;
        FarLink *link = nullptr;
    };

    // Each Connection speaks in a realm of its own, and only the one that is provided is heard outside it.
    MachinePtr enlist(const Context &ctx, MachineAddress address)
    {
        const Context realm = ctx.isolate(std::string(Connection::serviceName)).speakingFor<Connection>();
        const MachinePtr &owner = ctx.make<MachinePtr>(std::make_shared<Machine>(realm, std::move(address)));
        Machine *machine = m_list.emplace_back(owner).get();
        const Context outside = m_ctx.speakingFor<Connection>();
        realm.on<HostEvent>([=, this](const std::string &name, const Json &payload) {
            if (machine == m_provided.get())
                outside.emit<HostEvent>(name, payload);
        });
        realm.on<ConnectionChange>([=, this] {
            if (machine->isFar() && machine->connection.isConnected())
                remember(machine->address, true);
            if (machine == m_provided.get())
                outside.emit<ConnectionChange>();
            m_ctx.emit<MachinesChange>();
        });

        SessionList *sessions = &machine->sessions;
        const auto watchSessions = [=](Stop stop) {
            return machine->connection.follow<api::WatchSessions>(
                [] { return Nothing(); }, std::bind_front(&SessionList::read, sessions), std::move(stop));
        };
        spawnFor(ctx, sessions, "watching sessions", watchSessions,
                 std::bind_front(&SessionList::setProblem, sessions));
        return owner;
    }

    // The file is read again, since another window may have changed it.
    void remember(const MachineAddress &address, bool isKept) const
    {
        auto saved = loadState<SavedMachines>(m_file);
        if (std::ranges::count(saved.machines, address) == int(isKept))
            return;
        std::erase_if(saved.machines, [&](const auto &one) { return one.name == address.name; });
        if (isKept)
            saved.machines.push_back(address);
        try {
            saveState(m_file, toJson(saved));
        } catch (const Error &error) {
            logWarning(error.what());
        }
    }

    Context m_ctx;
    Path m_file;
    int m_farMemoryMiB;
    std::vector<MachinePtr> m_list;
    std::map<const Machine *, Link> m_links;
    MachinePtr m_present;
    /// It follows the present one, once the plugins that used the last have unloaded.
    MachinePtr m_provided;
    FiberPtr m_provider;
};

void apply(Context ctx, Config config, Launch &launch)
{
    if (config.program.empty())
        config.program = fill("%1/graft", QCoreApplication::applicationDirPath());
    ctx.provide<Machines>(ctx.make<MachineList>(ctx, std::move(config), launch));
}

GRAFT_PLUGIN("client-connection", apply)

} // namespace
} // namespace graft
