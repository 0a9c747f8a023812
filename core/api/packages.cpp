#include "api/packages.h"

namespace graft::api {
namespace {

Grants settingGrant(Grants grants, const std::string &word, bool isGiven)
{
    const std::string kind = word.substr(0, word.find(':'));
    const std::string value = word.substr(std::min(word.size(), kind.size() + 1));
    const auto setIn = [&](std::vector<std::string> &list) {
        std::erase(list, value);
        if (isGiven)
            list.push_back(value);
    };
    using enum Grants::Workspace;
    if (word == "network")
        grants.network = isGiven;
    else if (word == "programs")
        grants.programs = isGiven;
    else if (word == "sessions")
        grants.sessions = isGiven;
    else if (word == "models")
        grants.models = isGiven;
    else if (word == "agents")
        grants.agents = isGiven;
    else if (word == "approvals")
        grants.approvals = isGiven;
    else if (word == "workspace:read")
        grants.workspace = isGiven ? std::max(grants.workspace, Read) : None;
    else if (word == "workspace:write")
        grants.workspace = isGiven ? Write : std::min(grants.workspace, Read);
    else if (kind == "read")
        setIn(grants.readPaths);
    else if (kind == "write")
        setIn(grants.writePaths);
    else if (kind == "credential")
        setIn(grants.credentials);
    else
        throw Error(
            Tr::tr("\"%1\" is not a grant. They are network, programs, sessions, models, agents, "
                   "approvals, workspace:read, workspace:write, read:PATH, write:PATH and credential:NAME."),
            word);
    grants.check();
    return grants;
}

std::string lineOf(const PatchEffect &effect)
{
    switch (effect.kind) {
    case PatchEffect::Kind::NativeModule:
        return fill(Tr::tr("It loads a native module as the row %1: %2"), effect.row, effect.fields);
    case PatchEffect::Kind::Disables:
        return fill(Tr::tr("It disables the row %1."), effect.row);
    case PatchEffect::Kind::Changes:
        return fill(Tr::tr("It changes the row %1: %2"), effect.row, effect.fields);
    case PatchEffect::Kind::Inserts:
        return fill(Tr::tr("It adds the row %1, which is not a script of its own: %2"), effect.row,
                    effect.fields);
    case PatchEffect::Kind::Skipped:
        return fill(Tr::tr("Graft has no row %1, so what it says of that row is skipped."), effect.row);
    }
    return {};
}

void addSection(std::vector<ReviewSection> &sections, ReviewSection section)
{
    std::erase(section.lines, "");
    // A line break in a package's own words could pass for a line of the review.
    for (std::string &line : section.lines)
        std::ranges::replace(line, '\n', ' ');
    if (!section.lines.empty())
        sections.push_back(std::move(section));
}

void warnOfPrograms(std::vector<ReviewSection> &sections, const ForeignContents &contents)
{
    std::vector<std::string> servers;
    std::vector<std::string> hooks;
    std::vector<std::string> commands;
    std::vector<std::string> addresses;
    for (const PackagePart &part : contents.parts) {
        for (const std::string &program : part.programs) {
            if (part.kind == PackagePart::Kind::Hooks)
                hooks.push_back(program);
            else
                (part.kind == PackagePart::Kind::Command ? commands : servers)
                    .push_back(fill("%1: %2", part.name, program));
        }
        for (const std::string &address : part.addresses)
            addresses.push_back(fill("%1: %2", part.name, address));
    }
    addSection(sections,
               {Tr::tr("It starts programs with your full rights, outside the sandbox"), servers, true});
    addSection(sections, {Tr::tr("Its hooks see your messages and tool calls, and run these without asking, "
                                 "with the rights of the session's commands"),
                          hooks, true});
    addSection(
        sections,
        {Tr::tr("Its commands run these when you call them, with the rights of the session's commands"),
         commands});
    addSection(sections, {Tr::tr("It connects to these servers"), addresses, true});
}

void listParts(std::vector<ReviewSection> &sections, const ForeignContents &contents)
{
    using enum PackagePart::Kind;
    const std::map<PackagePart::Kind, QString> titles{{Skill, Tr::tr("Skills")},
                                                      {Command, Tr::tr("Commands")},
                                                      {Agent, Tr::tr("Agents")},
                                                      {McpServer, Tr::tr("MCP servers")}};
    for (const auto &[kind, title] : titles) {
        std::vector<std::string> names;
        for (const PackagePart &part : contents.parts) {
            if (part.kind == kind)
                names.push_back(part.name);
        }
        addSection(sections, {title, {join(names, ", ")}});
    }
    std::vector<std::string> options;
    for (const PackageOption &option : contents.options)
        options.push_back(fill(option.fallback ? Tr::tr("%1 (%2)") : Tr::tr("%1 (%2), which you must set"),
                               option.title, option.key));
    addSection(sections, {Tr::tr("Options"), options});
    std::ranges::move(describe(contents.leftOut), std::back_inserter(sections));
    addSection(sections, {Tr::tr("Format"), {contents.format}});
}

bool bringsMoreParts(const ForeignContents &update, const ForeignContents &accepted)
{
    return std::ranges::any_of(update.parts, [&](const PackagePart &part) {
        const auto known = std::ranges::find(accepted.parts, part.row, &PackagePart::row);
        return known == accepted.parts.end() || known->programs != part.programs
               || known->addresses != part.addresses;
    });
}

} // namespace

std::vector<GrantItem> itemsOf(const Grants &grants)
{
    std::vector<GrantItem> items;
    if (grants.network)
        items.push_back({"network", Tr::tr("Use the network")});
    if (grants.workspace >= Grants::Workspace::Read)
        items.push_back({"workspace:read", Tr::tr("Read the workspace")});
    if (grants.workspace == Grants::Workspace::Write)
        items.push_back({"workspace:write", Tr::tr("Change the workspace")});
    if (grants.programs)
        items.push_back({"programs", Tr::tr("Start programs in its sandbox")});
    if (grants.sessions)
        items.push_back({"sessions", Tr::tr("Read all of your sessions, and add messages to them")});
    if (grants.models)
        items.push_back({"models", Tr::tr("Call your models, see every request, and reply in their place")});
    if (grants.agents)
        items.push_back({"agents", Tr::tr("Start agents in any folder, and steer yours")});
    if (grants.approvals)
        items.push_back({"approvals", Tr::tr("Answer for you, and so allow whatever an agent asks to do")});
    for (const std::string &path : grants.readPaths)
        items.push_back({"read:" + path, Tr::tr("Read %1").arg(qs(path))});
    for (const std::string &path : grants.writePaths)
        items.push_back({"write:" + path, Tr::tr("Read and change %1").arg(qs(path))});
    for (const std::string &name : grants.credentials)
        items.push_back({"credential:" + name, Tr::tr("Use the credential %1").arg(qs(name))});
    return items;
}

Grants withGrant(Grants grants, const std::string &word)
{
    return settingGrant(std::move(grants), word, true);
}

Grants withoutGrant(Grants grants, const std::string &word)
{
    return settingGrant(std::move(grants), word, false);
}

bool bringsMore(const PackageReview &update, const PackageReview &accepted)
{
    const auto isNew = [&](const Contribution &contribution) {
        return std::ranges::none_of(accepted.trial.contributions, [&](const Contribution &known) {
            return known.kind == contribution.kind && known.name == contribution.name;
        });
    };
    const auto isNewEffect = [&](const PatchEffect &effect) {
        return std::ranges::count(accepted.effects, effect) == 0;
    };
    return std::ranges::any_of(update.trial.contributions, isNew)
           || std::ranges::any_of(update.effects, isNewEffect) || !update.trial.problem.empty()
           || (update.foreign
               && bringsMoreParts(*update.foreign, accepted.foreign.value_or(ForeignContents())));
}

std::vector<ReviewSection> warningsIn(const PackageReview &review)
{
    std::vector<std::string> native;
    std::vector<std::string> others;
    for (const PatchEffect &effect : review.effects)
        (effect.kind == PatchEffect::Kind::NativeModule ? native : others).push_back(lineOf(effect));
    std::vector<ReviewSection> sections;
    addSection(sections,
               {Tr::tr("It has your full rights: native code runs outside the sandbox"), native, true});
    addSection(sections,
               {Tr::tr("It changes Graft itself, which can lift the sandbox or give it your full rights"),
                others, true});
    if (review.foreign)
        warnOfPrograms(sections, *review.foreign);
    if (review.isLinked) {
        const QString line = Tr::tr("Whatever can write to %1 can change its scripts, with no review.");
        addSection(sections, {Tr::tr("It is linked"), {fill(line, review.source)}, true});
    }
    return sections;
}

std::vector<ReviewSection> describe(const std::vector<Contribution> &contributions)
{
    using enum Contribution::Kind;
    const std::map<Contribution::Kind, QString> titles{
        {Missing, Tr::tr("It also looks for these, which Graft lacks, so parts of it may not work")},
        {Tool, Tr::tr("Tools")},
        {Command, Tr::tr("Commands")},
        {Skill, Tr::tr("Skills")},
        {Settings, Tr::tr("Settings")},
        {Prompt, Tr::tr("Sections of the system prompt")},
        {Guard, Tr::tr("Guards, which see every tool call and can deny it")},
        {Listener, Tr::tr("Listeners, which see these events of every session")},
        {Client, Tr::tr("Scripts that draw in the window, and see what it shows of a session")},
        {Slot, Tr::tr("Places that it fills in the window")},
        {Web, Tr::tr("Providers of web search or pages, which see what the agent looks up")},
        {Model, Tr::tr("Providers of models")},
        {Route, Tr::tr("HTTP routes, on a socket that only your own programs reach")}};
    std::vector<ReviewSection> sections;
    for (const auto &[kind, title] : titles) {
        std::vector<std::string> names;
        for (const Contribution &contribution : contributions) {
            if (contribution.kind == kind && std::ranges::count(names, contribution.name) == 0)
                names.push_back(contribution.name);
        }
        addSection(sections, {title, {join(names, ", ")}, kind == Missing});
    }
    return sections;
}

std::vector<ReviewSection> describe(const PackageReview &review)
{
    std::vector<ReviewSection> sections = warningsIn(review);
    if (!review.trial.missingServices.empty())
        addSection(
            sections,
            {Tr::tr("It needs services that Graft lacks"), {join(review.trial.missingServices, ", ")}, true});
    else
        addSection(
            sections,
            {Tr::tr("It did not start in its trial, which has no grants"), {review.trial.problem}, true});
    addSection(
        sections,
        {Tr::tr("Its build failed partway, so it has only what was made by then"), {review.trial.log}, true});
    std::ranges::move(describe(review.trial.contributions), std::back_inserter(sections));
    if (review.foreign)
        listParts(sections, *review.foreign);

    std::vector<std::string> grants;
    for (const GrantItem &item : itemsOf(review.grants))
        grants.push_back(item.text.toStdString());
    if (grants.empty() && review.hasScripts)
        grants.push_back(fill(Tr::tr("None. Its scripts run in a sandbox, with a private home.")));
    // With any of these it chooses what an agent does.
    const bool directsAgents = review.grants.models || review.grants.agents || review.grants.approvals;
    addSection(sections, {Tr::tr("Grants"), grants, directsAgents});
    addSection(sections,
               {Tr::tr("Notes"),
                {review.hasBrowserHalf ? fill(Tr::tr("Its browser half is not run.")) : "",
                 review.wasBuilt ? fill(Tr::tr("Its install and build scripts ran in the sandbox.")) : ""}});
    return sections;
}

std::vector<ReviewSection> describe(const std::vector<LeftOut> &leftOut)
{
    std::vector<std::string> lines;
    for (const auto &[what, reason] : leftOut)
        lines.push_back(fill("%1: %2", what, reason));
    std::vector<ReviewSection> sections;
    addSection(sections, {Tr::tr("Not carried over"), lines});
    return sections;
}

std::vector<ReviewSection> describeQuestion(const InstallProgress &progress)
{
    std::vector<ReviewSection> sections;
    addSection(sections,
               {Tr::tr("It takes the place, and the data, of a package of this name from another source"),
                {progress.replacedSource},
                true});
    std::ranges::move(describe(progress.review.value_or(PackageReview())), std::back_inserter(sections));
    return sections;
}

QString describe(PackagePart::Kind kind)
{
    switch (kind) {
    case PackagePart::Kind::Skill:
        return Tr::tr("Skill");
    case PackagePart::Kind::Command:
        return Tr::tr("Command");
    case PackagePart::Kind::Agent:
        return Tr::tr("Agent");
    case PackagePart::Kind::McpServer:
        return Tr::tr("MCP server");
    case PackagePart::Kind::Hooks:
        return Tr::tr("Hooks");
    }
    return {};
}

QString describe(const Refusal &refusal)
{
    const QString subject = qs(refusal.subject);
    switch (refusal.kind) {
    case Refusal::Kind::Network:
        return Tr::tr("It tried to reach %1").arg(subject);
    case Refusal::Kind::Program:
        return Tr::tr("It tried to start %1").arg(subject);
    case Refusal::Kind::Read:
        return Tr::tr("It tried to read %1").arg(subject);
    case Refusal::Kind::Write:
        return Tr::tr("It tried to change %1").arg(subject);
    case Refusal::Kind::Credential:
        return Tr::tr("It asked for the credential %1").arg(subject);
    case Refusal::Kind::Service:
        return Tr::tr("It tried to use %1").arg(subject);
    }
    return {};
}

QString describe(const InstallProgress &progress)
{
    const PackageReview review = progress.review.value_or(PackageReview());
    switch (progress.step) {
    case InstallStep::Fetching:
        return Tr::tr("Fetching the package…");
    case InstallStep::Dependencies:
        return Tr::tr("Fetching its dependencies…");
    case InstallStep::Building:
        return Tr::tr("Building it in the sandbox…");
    case InstallStep::Trying:
        return Tr::tr("Trying it in the sandbox…");
    case InstallStep::Asking:
        return Tr::tr("Nothing is installed until you agree.");
    case InstallStep::Installed:
        return Tr::tr("%1 %2 is installed.").arg(qs(review.name), qs(review.version)).simplified();
    case InstallStep::Unchanged:
        return Tr::tr("%1 %2 is up to date.").arg(qs(review.name), qs(review.version)).simplified();
    }
    return {};
}

} // namespace graft::api
