#include "host/sandboxpolicy.h"

#include "api/startingpermission.h"
#include "host/paths.h"
#include "host/settings.h"
#include "host/systemprompt.h"
#include "host/workspace.h"
#include "kernel/plugin.h"
#include "loader/accepted.h"
#include "loader/launch.h"
#include "private.h"
#include "remote/remote.h"
#include "scratches.h"

#include <QRegularExpression>

namespace graft {
namespace {

struct Config
{
    /// The preset of a session that has chosen none. It wins over the user's setting.
    std::optional<api::PermissionPreset> mode;
    /// Paths, which may begin with ~ or be relative to the workspace.
    std::vector<std::string> hidden;
    std::vector<std::string> readable;
    /// Besides the workspace, in a session that may write that.
    std::vector<std::string> writable;
};

Json permissionSchema()
{
    const Json presets = schema::choice("workspace-write", {{"read-only", Tr::tr("Read only")},
                                                            {"workspace-write", Tr::tr("Workspace write")},
                                                            {"danger-full-access", Tr::tr("Full access")}});
    return schema::object(
        Tr::tr("Permission"), "",
        {{"preset", Tr::tr("Default permission"),
          Tr::tr("New sessions of the window start with it. Full access has no sandbox and never asks."),
          presets}});
}

std::string describeForModel(const api::Permissions &permissions)
{
    if (permissions.mode == api::SandboxMode::DangerFullAccess)
        return "# Permissions\nYou have the user's full rights, with no sandbox. Take care with anything that "
               "cannot be undone.";
    return fill(
        "# Permissions\nYou may read anything but credential stores, and write %1. %2 Never work around a "
        "refusal.",
        permissions.mode == api::SandboxMode::ReadOnly
            ? "only in $TMPDIR"
            : "in the workspace and $TMPDIR, except git's hooks and config",
        permissions.approval == api::ApprovalPolicy::Ask
            ? "For any other path a file tool asks the user by itself."
            : "Nobody can be asked for more in this session.");
}

api::Permissions narrowedTo(const api::Permissions &limit, api::Permissions wanted)
{
    if (wanted.mode > limit.mode)
        return limit;
    if (limit.approval == api::ApprovalPolicy::Never && limit.mode != api::SandboxMode::DangerFullAccess)
        wanted.approval = limit.approval;
    return wanted;
}

bool holdsLogin(const Path &settings)
{
    static const QRegularExpression login(R"(npmAuth(Token|Ident)|_auth|_password|//[^/\s]*@)");
    const auto text = readStart(resolvePath(settings), 1 << 20);
    return text && login.match(qs(*text)).hasMatch();
}

class SessionPolicies final : public SandboxPolicy
{
public:
    SessionPolicies(Config config, const Launch &launch, Scratches &scratches)
        : m_config(std::move(config))
        , m_scratches(scratches)
        , m_graftHome(launch.home)
        , m_profile(launch.profileFolder())
    {}

    api::Permissions permissionsOf(const Agent &agent) const override
    {
        std::map<int64_t, const api::SessionEvent *> settings;
        for (const auto type :
             {api::PermissionChoice::type, api::SandboxModeChoice::type, api::ApprovalPolicyChoice::type}) {
            if (const api::SessionEvent *event = agent.session().latestEvent(type))
                settings.emplace(event->seq, event);
        }
        const AgentPtr parent = agent.parent();
        const api::Permissions given = parent ? permissionsOf(*parent) : defaultPermissions();
        api::Permissions permissions = given;
        for (const auto &[seq, event] : settings)
            permissions.apply(*event);
        return parent ? narrowedTo(given, permissions) : permissions;
    }

    api::Permissions defaultPermissions() const override
    {
        return api::Permissions::of(m_config.mode.value_or(api::PermissionChoice().preset));
    }

    PolicyPtr policyOf(const AgentPtr &agent) override
    {
        api::Permissions permissions = permissionsOf(*agent);
        const PolicyPtr above = agent->parent() ? policyOf(agent->parent()) : nullptr;
        const auto readOnlyReason = above && above->readOnlyReason
                                        ? above->readOnlyReason
                                        : agent->context().bail<SandboxReadOnly>(agent);
        if (readOnlyReason)
            permissions.mode = api::SandboxMode::ReadOnly;
        PolicyPtr last = m_policies.contains(agent->id()) ? m_policies[agent->id()] : nullptr;
        const auto isInLast = [&](const Path &folder) {
            return std::ranges::count(last->rules, folder, &PathRule::path) > 0;
        };
        if (last && last->permissions == permissions && last->readOnlyReason == readOnlyReason
            && std::ranges::all_of(foreignPackages(), isInLast))
            return last;
        Policy policy{agent->id(), permissions, readOnlyReason, agent->cwd(),
                      resolvePath(expandPath("~", "/"))};
        policy.rules = rulesFor(policy);
        policy.scratch =
            m_scratches.folderOf(agent->id(), above ? std::optional(above->scratch) : std::nullopt);
        policy.rules.push_back({policy.scratch, Access::Write});
        PolicyPtr made = std::make_shared<const Policy>(std::move(policy));
        if (agent->context().isLive())
            m_policies[agent->id()] = made;
        return made;
    }

    Policy readingPolicy(const Path &workspace) const override
    {
        Policy policy{.permissions = api::Permissions::of(api::PermissionPreset::ReadOnly),
                      .workspace = workspace,
                      .userHome = resolvePath(expandPath("~", "/"))};
        policy.rules = rulesFor(policy);
        return policy;
    }

    void release(const AgentPtr &agent) { m_policies.erase(agent->id()); }

private:
    // Their skills and commands name files of their own. A linked one is wherever the user keeps it.
    std::vector<Path> foreignPackages() const
    {
        std::vector<Path> folders;
        for (const Path &version : entriesIn(m_profile / ".packages")) {
            const auto files = statusOf(version / "package");
            if (files && S_ISDIR(files->st_mode) && statusOf(version / partsPatchName)
                && statusOf(version / Accepted::fileName))
                folders.push_back(resolvePath(version / "package"));
        }
        return folders;
    }

    std::vector<PathRule> rulesFor(const Policy &policy) const
    {
        std::vector<PathRule> rules;
        const auto add = [&](const auto &paths, Access access) {
            for (const auto &path : paths)
                rules.push_back({resolvePath(expandPath(path, policy.workspace)), access});
        };
        const bool mayWrite = policy.permissions.mode != api::SandboxMode::ReadOnly;
        // A workspace in /tmp keeps its real surroundings.
        Path top = policy.workspace;
        while (isWithin(top.parent_path(), "/tmp") && top.parent_path() != "/tmp")
            top = top.parent_path();
        rules.push_back({top, Access::Read});
        rules.push_back({policy.workspace, mayWrite ? Access::Write : Access::Read});
        add(privatePaths, Access::None);
        for (const char *file : yarnSettings) {
            if (holdsLogin(expandPath(file, "/")))
                add(std::array{file}, Access::None);
        }
        if (policy.workspace == "/tmp")
            rules.push_back(rules[1]);
        add(std::array{m_graftHome.string()}, Access::None);
        const Path graftHome = rules.back().path;
        rules.push_back({graftHome / "skills", Access::Read});
        rules.push_back({graftHome / "attachments", Access::Read});
        rules.push_back({worktreesIn(graftHome), Access::Read});
        rules.push_back({resolvePath(m_profile) / "skills", Access::Read});
        for (const Path &folder : foreignPackages())
            rules.push_back({folder, Access::Read});
        // A command or a clone could have put a link in the place of a path in the workspace.
        const auto grant = [&](const std::vector<std::string> &paths, Access access) {
            for (const std::string &written : paths) {
                const Path expanded = expandPath(written, policy.workspace);
                const Path named = expanded.lexically_normal() / "";
                const Path resolved = resolvePath(expanded);
                if (!isWithin(named, policy.workspace) || resolved / "" == named)
                    rules.push_back({resolved, access});
            }
        };
        grant(m_config.readable, Access::Read);
        grant(m_config.writable, mayWrite ? Access::Write : Access::Read);
        add(m_config.hidden, Access::None);
        return rules;
    }

    Config m_config;
    Scratches &m_scratches;
    Path m_graftHome;
    Path m_profile;
    /// Only of live agents, since the rules of one take some 40 KiB.
    std::map<std::string, PolicyPtr> m_policies;
};

void offerPresets(const Context &ctx, const Config &config, Agents &agents, Settings &settings,
                  Remote &remote)
{
    const api::PermissionChoice unchosen{config.mode.value_or(api::PermissionChoice().preset)};
    auto &starting = ctx.make<api::PermissionChoice>(unchosen);
    const Condition changed;
    if (!config.mode) {
        settings.declare(ctx, {"permission", permissionSchema, "general", 10});
        settings.follow(ctx, "permission", [&starting, changed](const Json &values) {
            starting = fromJson<api::PermissionChoice>(values);
            changed.notifyAll();
        });
    }
    remote.serveValue<api::WatchDefaultPermission>(ctx, {}, [unchosen] { return unchosen; });
    remote.serveValue<api::WatchStartingPermission>(ctx, changed, [&starting] { return starting; });

    agents.addSetting(ctx, std::string(api::PermissionChoice::type), [&starting, unchosen](const Json &data) {
        if (!data.is_null())
            return toJson(fromJson<api::PermissionChoice>(data));
        return starting.preset == unchosen.preset ? Json() : toJson(starting);
    });
    agents.allowSetting<api::SandboxModeChoice>(ctx);
    agents.allowSetting<api::ApprovalPolicyChoice>(ctx);
}

void apply(Context ctx, const Config &config, Launch &launch, Agents &agents, SystemPrompt &prompt,
           Settings &settings, Remote &remote)
{
    auto &scratches = ctx.make<Scratches>(launch.home);
    auto &policies = ctx.make<SessionPolicies>(config, launch, scratches);
    ctx.defer("temporary folders", [&scratches] { return scratches.forgetAll(); });
    ctx.spawn("temporary folders", [home = launch.home](Stop) {
        return offThread(std::bind_front(TemporaryFolders::removeAbandoned, home));
    });
    ctx.on<AgentDisposed>(std::bind_front(&SessionPolicies::release, &policies), {.global = true});
    ctx.on<SessionRemoved>([ctx, &scratches](const std::string &id) {
        ctx.spawn("temporary folder", [&scratches, id](Stop) { return scratches.forget(id); });
    });

    offerPresets(ctx, config, agents, settings, remote);
    prompt.section(ctx, {"permissions", 600, [&policies](const AgentPtr &agent, Stop) {
                             return ready(describeForModel(policies.permissionsOf(*agent)));
                         }});
    ctx.provide<SandboxPolicy>(policies);
}

} // namespace

GRAFT_PLUGIN("sandbox-policy", apply)

} // namespace graft
