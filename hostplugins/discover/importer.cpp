#include "importer.h"

#include "bridge/copying.h"
#include "host/bridge.h"
#include "host/credentials.h"
#include "host/mcpsecrets.h"
#include "host/mcpsources.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "host/providers.h"
#include "host/settings.h"
#include "kernel/jsonfile.h"
#include "kernel/savefile.h"
#include "kernel/savelock.h"
#include "loader/launch.h"
#include "sealing.h"

#include <QTemporaryDir>
#include <fcntl.h>

namespace graft::discover {
namespace {

using State = api::Finding::State;

std::string contentOf(const Path &file)
{
    return readTextFile(file, 16 << 20).value_or("");
}

State stateIf(bool exists, bool isSame)
{
    return !exists ? State::New : isSame ? State::Imported : State::Taken;
}

State stateOfPackage(const api::PackageList &installed, const std::string &name, const std::string &source)
{
    const auto has = [&](std::string api::PackageReview::*field, const std::string &value) {
        return std::ranges::any_of(installed.packages,
                                   [&](const auto &one) { return one.review.*field == value; });
    };
    return has(&api::PackageReview::source, source) ? State::Imported
                                                    : stateIf(has(&api::PackageReview::name, name), false);
}

// People link their dot files into place.
void copyFromHome(const Path &from, const Path &to, const SandboxPolicy &policies, const Stop &stop)
{
    const auto check = [policy = policies.readingPolicy(resolvePath(from))](const Path &link,
                                                                            const Path &real) {
        if (policy.isProtected(real, Access::Read))
            throw Error(Tr::tr("%1 is a link to a private path"), link);
    };
    copyFollowingLinks(from, to, check, stop);
}

std::string headingFor(const Path &instructions)
{
    return fill("<!-- Imported from %1 -->", instructions);
}

} // namespace

Importer::Importer(Context ctx)
    : m_ctx(std::move(ctx))
    , m_home(m_ctx.get<Launch>().home)
    , m_profile(m_ctx.get<Launch>().profileFolder())
    , m_policies(m_ctx.get<SandboxPolicy>())
{}

Task<> Importer::judge(std::vector<Found> *found, Stop stop)
{
    if (found->empty())
        co_return;
    const api::PackageList packages = co_await m_ctx.get<Packages>().list();
    const std::vector<api::Marketplace> markets = co_await m_ctx.get<Marketplaces>().list(stop);
    for (Found &one : *found) {
        api::Finding &info = one.info;
        try {
            if (const auto *package = std::get_if<recipe::Package>(&one.recipe)) {
                info.state = stateOfPackage(packages, package->name, info.source);
            } else if (std::holds_alternative<recipe::Marketplace>(one.recipe)) {
                info.state =
                    stateIf(std::ranges::count(markets, info.name, &api::Marketplace::name) > 0, true);
            } else if (std::holds_alternative<recipe::Skill>(one.recipe)) {
                info.state = co_await offThread([&] { return stateOfSkill(one); });
            } else if (const auto *server = std::get_if<recipe::McpServer>(&one.recipe)) {
                const Json &own = valueAt(m_ctx.get<McpSources>().entries(), {info.name});
                info.state = stateIf(!own.is_null(),
                                     own == server->entry || own == sealed(info.name, server->entry).entry);
            } else if (const auto *instructions = std::get_if<recipe::Instructions>(&one.recipe)) {
                info.state = co_await offThread([&] { return stateOfInstructions(instructions->file); });
            } else if (const auto *provider = std::get_if<recipe::Provider>(&one.recipe)) {
                info.state = stateOfProvider(info, *provider);
            }
        } catch (const std::runtime_error &error) {
            info.state = State::NotCarried;
            info.note = error.what();
        }
    }
}

Task<> Importer::copy(Found found, Stop stop)
{
    if (const auto *market = std::get_if<recipe::Marketplace>(&found.recipe))
        co_await m_ctx.get<Marketplaces>().add(market->source, stop);
    else if (const auto *server = std::get_if<recipe::McpServer>(&found.recipe))
        co_await addServer(found.info.name, server->entry, stop);
    else if (const auto *instructions = std::get_if<recipe::Instructions>(&found.recipe))
        co_await appendInstructions(instructions->file, stop);
    else if (const auto *provider = std::get_if<recipe::Provider>(&found.recipe))
        co_await addProvider(found.info.name, *provider, stop);
    else
        co_await offThread([&] { copySkill(found, stop); });
}

Task<> Importer::assemble(Found found, Path folder, Stop stop)
{
    auto package = std::get<recipe::Package>(found.recipe);
    auto &bridge = m_ctx.get<Bridge>();
    if (!package.marketplace.empty()) {
        try {
            for (const MarketEntry &entry : (co_await bridge.readMarketplace(package.marketplace, stop))
                                                .value_or(MarketCatalog())
                                                .entries) {
                if (entry.info.name == package.name)
                    package.files[Bridge::listingFile] = dumpJson(entry.listing);
            }
        } catch (const Error &error) {
            logWarning(error.what());
        }
    }
    co_await offThread([&] {
        for (const auto &[inside, from] : package.copies)
            copyFromHome(from, inside.empty() ? folder : folder / inside, m_policies, stop);
        for (const auto &[inside, text] : package.files) {
            create_directories((folder / inside).parent_path());
            saveFile(folder / inside, text);
        }
    });
    const auto foreign = co_await bridge.read(folder, package.name, stop);
    const std::string name = foreign ? foreign->name : package.name;
    if (stateOfPackage(co_await m_ctx.get<Packages>().list(), name, found.info.source) == State::Taken)
        throw Error(Tr::tr("you have another package named %1"), name);
}

Path Importer::skillTarget(const Found &found) const
{
    return m_profile / "skills" / std::get<recipe::Skill>(found.recipe).path.filename();
}

// A copy would also hide the user's skill of that name in the other folders that Graft reads.
State Importer::stateOfSkill(const Found &found) const
{
    const Path &path = std::get<recipe::Skill>(found.recipe).path;
    const auto textOfSkill = [](const Path &skill) {
        return contentOf(is_directory(skill) ? skill / "SKILL.md" : skill);
    };
    for (const Path &own : {skillTarget(found), m_home / "skills" / path.filename(),
                            expandPath("~/.agents/skills", "/") / path.filename()}) {
        if (statusOf(own))
            return stateIf(true, textOfSkill(own) == textOfSkill(path));
    }
    return State::New;
}

void Importer::copySkill(const Found &found, const Stop &stop) const
{
    const Path target = skillTarget(found);
    create_directories(target.parent_path());
    const QTemporaryDir scratch(qs((m_profile / ".import-XXXXXX").string()));
    if (!scratch.isValid())
        throw Error("%1", scratch.errorString());
    const Path copy = Path(scratch.path().toStdString()) / "skill";
    copyFromHome(std::get<recipe::Skill>(found.recipe).path, copy, m_policies, stop);
    if (::renameat2(AT_FDCWD, copy.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) != 0)
        throw systemError(fill(Tr::tr("cannot write %1"), target));
}

// Graft reads only the first of the two, so a new AGENTS.md would hide the other.
Path Importer::instructionsFile() const
{
    return m_home
           / (!statusOf(m_home / "AGENTS.md") && statusOf(m_home / "CLAUDE.md") ? "CLAUDE.md" : "AGENTS.md");
}

State Importer::stateOfInstructions(const Path &file) const
{
    const std::string own = contentOf(instructionsFile());
    return stateIf(own.contains(headingFor(file)) || own.contains(trimmed(contentOf(file))), true);
}

Task<> Importer::appendInstructions(Path file, Stop stop)
{
    const Path target = instructionsFile();
    const Descriptor lock = co_await lockForSaving(target, stop);
    co_await offThread([&] {
        if (stateOfInstructions(file) != State::New)
            return;
        const std::string own = contentOf(target);
        if (!isWithin(resolvePath(target), resolvePath(m_home)))
            throw Error(
                Tr::tr("%1 is a link to a file that other programs may read, so add the text yourself"),
                target);
        saveFile(target, fill("%1%2%3\n%4\n", own,
                              own.empty()           ? ""
                              : own.ends_with('\n') ? "\n"
                                                    : "\n\n",
                              headingFor(file), trimmed(contentOf(file))));
    });
}

Task<> Importer::addServer(std::string name, Json entry, Stop stop)
{
    const SealedEntry safe = sealed(name, std::move(entry));
    for (const auto &[key, secret] : safe.secrets)
        co_await m_ctx.get<Credentials>().write(mcpCredential(key), mcpCredentialAudience, secret, stop);
    co_await m_ctx.get<McpSources>().edit([&](Json &entries) { entries.emplace(name, safe.entry); }, stop);
}

State Importer::stateOfProvider(const api::Finding &info, const recipe::Provider &provider) const
{
    const std::vector<Provider> known = m_ctx.get<Providers>().list();
    const auto own = std::ranges::find(known, info.name, [](const Provider &one) { return one.spec.id; });
    if (own == known.end() && !provider.settings.contains("baseUrl"))
        throw Error(Tr::tr("Graft does not know this provider's address. Add it in Settings, under Models."));
    const Json models = m_ctx.get<Settings>().get("models");
    const bool isSetUp = !valueAt(models, {"providers", info.name}).is_null()
                         || (own != known.end() && own->key != api::KeySource::None);
    return stateIf(
        isSetUp,
        own != known.end()
            && qs(provider.settings.value("baseUrl", own->spec.baseUrl)).startsWith(qs(own->spec.baseUrl)));
}

Task<> Importer::addProvider(std::string id, recipe::Provider provider, Stop stop)
{
    auto &settings = m_ctx.get<Settings>();
    const JsonPath path{"models", "providers", id};
    co_await settings.set(path, provider.settings, stop);
    std::exception_ptr failure;
    try {
        if (!provider.key.empty())
            co_await m_ctx.get<Providers>().save({.id = id, .apiKey = provider.key, .isChecked = false},
                                                 stop);
        co_return;
    } catch (...) {
        failure = std::current_exception();
    }
    // Otherwise it would count as imported.
    co_await settings.set(path, Json(), {});
    std::rethrow_exception(failure);
}

} // namespace graft::discover
