#include "support/scratch.h"
#include "support/seeds.h"

#include <random>
#include <set>

using namespace graft;
using namespace graft::test;

namespace {

struct Spring
{
    static constexpr std::string_view serviceName = "spring";
    std::string water;
};

struct Well
{
    static constexpr std::string_view serviceName = "well";
    std::string water;
};

struct Setting
{
    std::string text;
    /// How many turns of the event loop loading, unloading and answering each take.
    int delay = 0;
};

using Lines = std::multiset<std::string>;
using Roll = Waterfall<"roll", Lines>;

int activations = 0;

Task<> linger(int turns)
{
    while (turns-- > 0)
        co_await nextTurn();
}

/// Answers a Roll with all that this activation was given.
Task<> enrol(Context ctx, Setting setting, const std::string *water)
{
    ++activations;
    ctx.defer("count", [setting]() -> Task<> {
        co_await linger(setting.delay);
        --activations;
    });
    const auto &name = ctx.make<std::string>(ctx.fiber().name() + setting.text);
    ctx.on<Roll>(
        [&name, water, setting](Next<Lines> next, Stop) -> Task<Lines> {
            auto rest = co_await next();
            co_await linger(setting.delay);
            rest.insert(name + " from " + *water);
            co_return rest;
        },
        {.global = true});
    co_await linger(setting.delay);
    if (setting.text == "throw")
        throw Error("it broke");
}

Task<> applySpring(Context ctx, Setting setting)
{
    auto &spring = ctx.make<Spring>(ctx.fiber().name() + setting.text);
    ctx.provide<Spring>(spring);
    return enrol(ctx, setting, &spring.water);
}

Task<> applyWell(Context ctx, Setting setting, Spring &spring)
{
    ctx.provide<Well>(ctx.make<Well>(spring.water + " by " + ctx.fiber().name() + setting.text));
    return enrol(ctx, setting, &spring.water);
}

Task<> applyCup(Context ctx, Setting setting, Spring &spring)
{
    return enrol(ctx, setting, &spring.water);
}

Task<> applyBucket(Context ctx, Setting setting, Well &well)
{
    ctx.mount(makePlugin(ctx.fiber().name() + "'s cup", applyCup), toJson(Setting{"", setting.delay}));
    return enrol(ctx, setting, &well.water);
}

GRAFT_PLUGIN("spring", applySpring)
GRAFT_PLUGIN("well", applyWell)
GRAFT_PLUGIN("cup", applyCup)
GRAFT_PLUGIN("bucket", applyBucket)

/// A patch that changes a little at a time. No two of its rows provide one service in one realm.
class WanderingPatch
{
public:
    explicit WanderingPatch(int seed)
        : m_random(unsigned(seed))
    {}

    size_t below(size_t count) { return m_random() % count; }

    void wander()
    {
        const std::string realm = anyRealm();
        const size_t kind = below(5);
        const std::string id =
            graft::fill("%1-%2", std::array{"spring", "well", "group", "user", "user"}[kind],
                        kind < 3 ? realm : std::to_string(below(6)));
        if (below(5) == 0) {
            m_rows.erase(id);
            return;
        }
        Json row{{"id", id}, {"disabled", below(6) == 0}};
        if (kind != 2)
            row["config"] = toJson(Setting{std::to_string(below(3)), int(below(4))});
        if (kind == 0)
            row.update({{"name", "spring"}, {"isolate", realmOf("spring", realm)}});
        else if (kind == 1)
            row.update({{"name", "well"}, {"isolate", realmsWithWell(realm)}});
        else if (kind == 2)
            row.update({{"group", true}, {"config", Json::array()}, {"isolate", realmsWithWell(anyRealm())}});
        else
            row.update({{"name", below(2) ? "cup" : "bucket"}, {"isolate", realmsWithWell(anyRealm())}});
        if (kind > 2 && below(4) == 0)
            row["inject"] = {"well"};
        m_rows[id] = {row, kind > 2 && below(2) ? "group-" + realm : ""};
    }

    std::string text(const Json &extra = {}) const
    {
        Json rows = Json::array();
        for (const auto &[id, placed] : m_rows) {
            if (!m_rows.contains(placed.group))
                rows.push_back(withMembers(id));
        }
        if (!extra.is_null())
            rows.push_back(extra);
        return dumpJson(Json::array({{{"id", "client"}, {"insert", rows}}}));
    }

private:
    struct Placed
    {
        Json row;
        std::string group;
    };

    std::string anyRealm() { return std::array{"x", "y", "z"}[below(3)]; }

    /// The realm z is the one that a row has unless it says otherwise.
    static Json realmOf(const std::string &service, const std::string &realm)
    {
        return realm == "z" ? Json::object() : Json{{service, realm}};
    }

    Json realmsWithWell(const std::string &realm)
    {
        Json realms = realmOf("well", realm);
        realms.update(realmOf("spring", anyRealm()));
        return realms;
    }

    Json withMembers(const std::string &id) const
    {
        Json row = m_rows.at(id).row;
        for (const auto &[member, placed] : m_rows) {
            if (placed.group == id)
                row["config"].push_back(placed.row);
        }
        return row;
    }

    std::mt19937 m_random;
    std::map<std::string, Placed> m_rows;
};

Task<Lines> callRoll(Context ctx)
{
    try {
        co_return co_await ctx.waterfall<Roll>([](const Stop &) { return ready(Lines()); }, Stop());
    } catch (const Cancelled &) {
        co_return {};
    }
}

void describe(const Fiber &fiber, Lines &lines)
{
    lines.insert(fill("%1 is %2, lacks [%3], has [%4]", fiber.name(), reflect::nameOf(fiber.state()),
                      join(fiber.missingServices(), " "), join(fiber.effects(), ", ")));
    for (const FiberPtr &child : fiber.children())
        describe(*child, lines);
}

Lines portraitOf(const Tree &tree)
{
    wait(tree.loader.ready({}));
    wait(tree.kernel.settled());
    Lines lines = wait(callRoll(tree.root));
    describe(tree.root.fiber(), lines);
    lines.insert(fill("%1 activations", activations));
    for (const std::string &problem : tree.loader.problems())
        lines.insert(problem);
    return lines;
}

std::string onlyIn(const Lines &these, const Lines &others)
{
    std::vector<std::string> lines;
    std::ranges::set_difference(these, others, std::back_inserter(lines));
    return join(lines, "\n");
}

} // namespace

class ReconcileFaultsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void anySequenceOfEditsRestartsAndDispatchesEndsInTheStateOfAFreshBoot()
    {
        const Scratch user;
        const Warnings expected;
        const Path profile = user.profilePatch.parent_path();
        user.write(profile / "package.json", dumpJson({{"dsh", {{"profile", {{"bundles", {"kit"}}}}}}}));
        user.write(profile / "node_modules/kit/package.json",
                   dumpJson({{"dsh", {{"bundle", {{"patch", "./rows.yml"}}}}}}));
        user.write(profile / "node_modules/kit/rows.yml",
                   "- insert: [{id: client, group: true, config: []}]");

        for (const int seed : seeds(20, 1000)) {
            user.write(user.profilePatch, "");
            const Lines lived = liveThrough(user, seed);
            QCOMPARE(activations, 0);
            const Lines fresh = portraitOf(Tree(Side::Client));
            QVERIFY2(lived == fresh,
                     fill("seed %1:\n%2\n\nbut afresh:\n%3", seed, onlyIn(lived, fresh), onlyIn(fresh, lived))
                         .c_str());
        }
    }

private:
    static Lines liveThrough(const Scratch &user, int seed)
    {
        const std::array<Json, 3> faults{
            Json{{"id", "bad"}, {"name", "cup"}, {"config", {{"text", "throw"}}}},
            Json{{"id", "bad"}, {"name", "spring"}}, Json{{"id", "bad"}, {"name", "cup"}, {"colour", 1}}};
        const Tree tree(Side::Client);
        WanderingPatch patch(seed);
        std::vector<Task<Lines>> rolls;
        for (int step = 0; step < 80; ++step) {
            const size_t choice = patch.below(20);
            if (choice < 11) {
                patch.wander();
                user.write(user.profilePatch, patch.text(choice == 0 ? faults.at(patch.below(3)) : Json()));
                tree.loader.reload();
            } else if (choice == 11) {
                tree.loader.restart();
            } else if (choice < 15) {
                if (const FiberPtr fiber = tree.loader.fiberOf(choice == 12 ? "spring-z" : "well-x"))
                    fiber->restart();
            } else {
                rolls.push_back(callRoll(tree.root));
            }
            wait(linger(int(patch.below(patch.below(4) ? 3 : 40))));
        }
        user.write(user.profilePatch, patch.text());
        tree.loader.reload();
        for (auto &roll : rolls)
            wait(std::move(roll));
        return portraitOf(tree);
    }
};

QTEST_GUILESS_MAIN(ReconcileFaultsTest)
#include "reconcile_faults_test.moc"
