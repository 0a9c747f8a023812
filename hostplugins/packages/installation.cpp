#include "installation.h"

#include "builder.h"
#include "contents.h"
#include "fetching.h"
#include "foreign.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "host/scripts.h"
#include "kernel/cut.h"
#include "kernel/jsonfile.h"
#include "loader/commandline.h"
#include "patchreview.h"

namespace graft {
namespace {

using api::InstallStep;

constexpr size_t shownLogBytes = 1000;
constexpr size_t shownFaultBytes = 300;

Task<> save(Path path, Json value)
{
    const JsonFile file(std::move(path));
    co_await file.update([&](Json &json) { json = value; }, {});
}

// What the user took from the installed version stays taken.
api::Grants grantsAfter(api::Grants held, const InstallRecord &next,
                        const std::optional<StoredVersion> &installed)
{
    if (!installed)
        return next.askedGrants;
    const std::vector<api::GrantItem> askedBefore = api::itemsOf(installed->record.askedGrants);
    for (const api::GrantItem &item : api::itemsOf(next.askedGrants)) {
        if (std::ranges::count(askedBefore, item.word, &api::GrantItem::word) == 0)
            held = held.with(api::withGrant({}, item.word));
    }
    return held;
}

} // namespace

Installation::Installation(Context ctx, const PackageStore &arrivals, const PackageStore &store,
                           const Registry<PackageSource> &sources, api::InstallRequest request,
                           InstallListener listener)
    : m_ctx(std::move(ctx))
    , m_arrivals(arrivals)
    , m_store(store)
    , m_sources(sources)
    , m_request(std::move(request))
    , m_listener(std::move(listener))
{}

Task<api::InstallProgress> Installation::run(Stop stop)
{
    api::PackageReview &review = m_staged.record.review;
    if (const std::string problem = m_store.list().problem; !problem.empty())
        throw Error("%1", problem);
    if (m_request.isUpdate && !(m_installed = m_store.current(m_request.source)))
        throw Error(Tr::tr("Graft has not installed a package named %1 in this profile"), m_request.source);
    {
        const Descriptor lock = co_await m_arrivals.lock(stop);
        m_staged = m_arrivals.stage(m_hold);
    }
    review.source = m_installed ? m_installed->record.review.source : trimmed(m_request.source);
    review.isLinked = m_installed ? m_installed->record.review.isLinked : m_request.isLinked;
    bool isNew = false;
    const auto folder = [this] { return m_staged.folder; };
    co_await withinLimits(folder, [&](Stop limited) -> Task<> { isNew = co_await prepare(limited); }, stop);
    if (!isNew)
        co_return {InstallStep::Unchanged, m_installed->record.review};

    const api::Grants held = m_ctx.get<Scripts>().grants(review.name);
    review.grants = grantsAfter(held, m_staged.record, m_installed);
    if (!m_request.isUpdate || review.grants != held || api::bringsMore(review, m_installed->record.review)) {
        api::InstallProgress question{InstallStep::Asking, review};
        if (m_installed) {
            const api::PackageReview &before = m_installed->record.review;
            question.replaces = before.version;
            if (before.source != review.source && (before.foreign || review.foreign))
                question.replacedSource = before.source;
        }
        co_await m_listener(question, stop);
    }
    co_await commit(stop);
    co_return {InstallStep::Installed, review};
}

Task<bool> Installation::prepare(Stop stop)
{
    InstallRecord &record = m_staged.record;
    co_await m_listener({InstallStep::Fetching}, stop);
    co_await fetch(stop);
    std::optional<ForeignPackage> foreign = co_await readForeign(m_ctx, root(), record.review.source, stop);
    m_file = foreign ? packageFileOf(*foreign, root()) : PackageFile::read(root());
    if (m_installed && m_file.name != m_request.source)
        throw Error(Tr::tr("%1 now holds another package, %2"), record.review.source, m_file.name);
    if (m_installed && !record.review.isLinked && record.digest == m_installed->record.digest)
        co_return false;
    const bool namesNode = m_file.engines.contains("node");
    m_file.checkEngines(namesNode ? (co_await m_ctx.get<Scripts>().node(stop)).version : "");
    co_await moveToProfile(stop);
    co_await (foreign ? prepareParts(std::move(*foreign), stop) : prepareScripts(stop));
    co_await offThread([this] { removeTree(m_staged.scratch()); });
    co_return true;
}

Task<> Installation::prepareParts(ForeignPackage package, Stop stop)
{
    api::PackageReview &result = m_staged.record.review;
    try {
        if (!result.isLinked && !m_file.dependencies.empty())
            result.wasBuilt = (co_await buildPackage(m_ctx, m_staged, m_file, m_listener, stop)).ranScripts;
    } catch (const Error &error) {
        package.leftOut.push_back({fill(Tr::tr("Its dependencies from npm")), error.what()});
    }
    if (!result.isLinked)
        co_await offThread([&] { checkContents(m_staged.files(), stop); });
    m_file.dsh.bundle.patch = m_staged.folder / partsPatchName;
    writeNewFile(m_file.dsh.bundle.patch, patchOf(package, Path(".packages") / m_staged.id() / "package"));
    result.foreign = contentsOf(package);
    review();
}

Task<> Installation::prepareScripts(Stop stop)
{
    InstallRecord &record = m_staged.record;
    // A linked folder is the user's, and is never written.
    BuildOutcome built;
    if (!record.review.isLinked)
        built = co_await buildPackage(m_ctx, m_staged, m_file, m_listener, stop);
    record.review.wasBuilt = built.ranScripts;
    if (record.review.wasBuilt) {
        const std::string name = m_file.name;
        m_file = PackageFile::read(root());
        if (m_file.name != name)
            throw Error(Tr::tr("the build of %1 changed its name"), name);
    }
    review();
    co_await tryOut(std::move(built.fault), stop);
}

Task<> Installation::fetch(Stop stop)
{
    std::string &source = m_staged.record.review.source;
    if (m_staged.record.review.isLinked) {
        source = resolvePath(expandPath(source, std::filesystem::current_path()));
        if (!is_directory(Path(source)))
            throw Error(Tr::tr("only a folder can be linked, and %1 is not one"), source);
        create_directory_symlink(source, m_staged.files());
        co_return;
    }
    auto kind = m_installed ? m_sources.find(m_installed->record.sourceKind) : nullptr;
    if (!kind)
        kind = recogniseSource(m_sources, source);
    m_staged.record.sourceKind = kind->name;
    const Work work(kind->owner, "fetching a package", stop);
    // So that a mistaken folder is not copied first.
    if (kind->name == "folder" && is_directory(Path(source)) && !exists(Path(source) / "package.json"))
        co_await readForeign(m_ctx, source, source, stop);
    co_await kind->value.fetch({source, m_staged.files(), m_staged.scratch(), m_request.isUpdate},
                               work.stop());
    m_staged.record.digest = co_await offThread([&] {
        checkContents(m_staged.files(), stop);
        return digestOfContents(m_staged.files(), stop);
    });
}

Task<> Installation::moveToProfile(Stop stop)
{
    const Descriptor arrived = std::move(m_hold);
    const Path from = m_staged.files();
    {
        const Descriptor lock = co_await m_store.lock(std::move(stop));
        m_staged.folder = m_store.stage(m_hold).folder;
    }
    co_await offThread([&] {
        using enum std::filesystem::copy_options;
        std::error_code otherDisk;
        rename(from, m_staged.files(), otherDisk);
        if (otherDisk)
            copy(from, m_staged.files(), recursive | copy_symlinks);
    });
}

void Installation::review()
{
    api::PackageReview &review = m_staged.record.review;
    const PatchReview patch = reviewPatch(m_ctx.get<Launch>(), m_file.name, root(), m_file.dsh.bundle.patch);
    if (!m_request.isUpdate)
        m_installed = m_store.current(m_file.name);
    m_staged.record.askedGrants = m_file.graft.grants;
    review.name = m_file.name;
    review.version = m_file.version;
    review.description = startOnOneLine(m_file.description, 500).toStdString();
    // The rows of parts are Graft's own doing, and the review shows the parts instead.
    if (!review.foreign)
        review.effects = patch.effects;
    review.hasScripts = patch.hasScripts;
    review.hasBrowserHalf = !m_file.dsh.client.is_null();
}

Task<> Installation::tryOut(std::string buildFault, Stop stop)
{
    co_await m_listener({InstallStep::Trying}, stop);
    const api::TrialReport report = co_await m_ctx.get<Scripts>().tryPackage(root(), stop);
    // One that lacked a grant may work once it has it, and one that lacks a service may work in part.
    if (!report.problem.empty() && report.refusals.empty() && report.missingServices.empty()) {
        throw Error(Tr::tr("%1 failed its trial: %2\n%3"), m_file.name, report.problem,
                    buildFault.empty() ? trimmed(lastBytes(report.log, shownLogBytes)) : buildFault);
    }
    m_staged.record.askedGrants = m_staged.record.askedGrants.with(report.implied);
    m_staged.record.review.trial = report;
    if (buildFault.size() > shownFaultBytes)
        buildFault = fill("…%1", lastBytes(buildFault, shownFaultBytes));
    m_staged.record.review.trial.log = withoutControls(buildFault);
}

Task<> Installation::commit(Stop stop)
{
    Scripts &scripts = m_ctx.get<Scripts>();
    const std::string name = m_file.name;
    const Descriptor lock = co_await m_store.lock(stop);
    throwIfStopped(stop);
    // The profile, or a linked folder, may have changed while the user was reading.
    const auto installed = m_store.current(name);
    const api::PackageReview &review = m_staged.record.review;
    const PatchReview patch = reviewPatch(m_ctx.get<Launch>(), name, root(), m_file.dsh.bundle.patch);
    if ((m_request.isUpdate && (!installed || installed->id() != m_installed->id()))
        || (!review.foreign && patch.effects != review.effects))
        throw Error(Tr::tr("%1 changed in the meantime; try again"), name);
    const bool guards = std::ranges::count(review.trial.contributions, api::Contribution::Kind::Guard,
                                           &api::Contribution::kind)
                        > 0;
    const Accepted accepted{review.isLinked && !review.foreign ? std::optional(patch.patch) : std::nullopt,
                            guards};
    co_await save(m_staged.folder / Accepted::fileName, toJson(accepted));
    co_await offThread([&] {
        for (const Path &module : patch.nativeModules) {
            if (review.isLinked && is_regular_file(module))
                copy_file(module, acceptedModule(m_staged.folder, module));
        }
    });

    const api::Grants held = scripts.grants(name);
    const api::Grants grants = grantsAfter(held, m_staged.record, installed);
    // In this order, no code ever runs with grants that were meant for other code.
    if (!installed && grants != held)
        co_await scripts.setGrants(name, grants, {});
    else if (grants != held)
        co_await save(m_staged.folder / dueGrantsName, toJson(grants));
    co_await m_store.commit(m_staged);
    if (installed && grants != held)
        co_await scripts.setGrants(name, grants, {});
}

Path Installation::root() const
{
    return resolvePath(m_staged.files());
}

} // namespace graft
