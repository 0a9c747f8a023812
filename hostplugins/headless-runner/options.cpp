#include "options.h"

#include "loader/commandline.h"

namespace graft {

std::optional<RunOptions> readRunOptions(const Context &ctx)
{
    QCommandLineParser parser;
    parser.setApplicationDescription(
        Tr::tr("Runs one turn in this folder. Piped input is added to the prompt."));
    parser.addOptions({
        {"model", Tr::tr("The model, in place of the default."), "PROVIDER/ID"},
        {"effort", Tr::tr("How hard that model reasons, where it offers a choice."), "LEVEL"},
        {"preset", Tr::tr("The agent's preset, such as minimal, in place of the default."), "NAME"},
        {"permission", Tr::tr("read-only, workspace-write or danger-full-access."), "PRESET"},
        {"allow", Tr::tr("Allow this without asking, such as \"network npm install *\". May be repeated."),
         "RULE"},
        {"trust", Tr::tr("Trust this folder's settings, MCP servers and hooks, from now on.")},
        {"plan", Tr::tr("Plan first: nothing is changed until you approve the plan.")},
        {"no-plan", Tr::tr("End plan mode in the session that goes on.")},
        {"worktree", Tr::tr("Work in a new git worktree of this folder, on a branch of its own.")},
        {"continue", Tr::tr("Go on with the latest session of this folder.")},
        {"session", Tr::tr("Go on with this session."), "ID"},
        {"json", Tr::tr("Print the session's events, one a line, in place of the answer.")},
    });
    if (!parseArguments(ctx, parser, Tr::tr("Usage: graft run [OPTIONS] PROMPT")))
        return std::nullopt;

    RunOptions options{.prompt = parser.positionalArguments().join(' ').toStdString(),
                       .continues = parser.isSet("continue"),
                       .printsJson = parser.isSet("json"),
                       .trusts = parser.isSet("trust"),
                       .isIsolated = parser.isSet("worktree")};
    if (parser.isSet("session"))
        options.sessionId = parser.value("session").toStdString();
    if (parser.isSet("preset"))
        options.preset = parser.value("preset").toStdString();
    if (options.sessionId && options.continues)
        throw Error(Tr::tr("give --continue or --session, not both"));
    if (options.isIsolated && (options.sessionId || options.continues))
        throw Error(
            Tr::tr("--worktree starts a new session, so it goes with neither --continue nor --session"));
    if (parser.isSet("plan") && parser.isSet("no-plan"))
        throw Error(Tr::tr("give --plan or --no-plan, not both"));
    if (parser.isSet("plan") || parser.isSet("no-plan"))
        options.plans = parser.isSet("plan");
    if (parser.isSet("permission")) {
        const Json choice{{"--permission", parser.value("permission").toStdString()}};
        options.permission = fromJson<std::map<std::string, api::PermissionPreset>>(choice).begin()->second;
    }
    for (const QString &rule : parser.values("allow"))
        options.rules.push_back(rule.toStdString());
    if (parser.isSet("model"))
        options.model = api::parseModel(parser.value("model").toStdString());
    if (parser.isSet("effort") && !options.model)
        throw Error(Tr::tr("--effort needs --model"));
    if (parser.isSet("effort"))
        options.model->effort = parser.value("effort").toStdString();
    return options;
}

} // namespace graft
