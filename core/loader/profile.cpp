#include "loader/profile.h"

#include "kernel/yaml.h"
#include "loader/accepted.h"
#include "loader/clientgroup.h"
#include "loader/layertexts.h"
#include "loader/manifest.h"
#include "loader/safemode.h"
#include "loader/uipreset.h"

#include <QDir>

namespace graft {
namespace {

// It has to start whatever a package does, so that it can remove that package.
constexpr std::string_view surfaceWithoutPackages = "plugin";
// And this whatever a profile does, so that it can choose another.
constexpr std::string_view safeSurface = "profile";
// Also the id of the group that holds its rows.
constexpr std::string_view terminalSurface = "tui";
constexpr std::string_view patchFileName = "cordis.patch.yml";

Path shippedBundle(const std::string &name)
{
    return fill(":/bundles/%1.yml", name);
}

void useAcceptedModules(std::vector<Row> &rows, const Module &bundle, const Path &version)
{
    for (Row &row : rows) {
        if (row.module && row.module->isNative() && row.module->package == bundle.package)
            row.module = Module{bundle.package, bundle.root, acceptedModule(version, row.module->entry)};
        useAcceptedModules(row.children, bundle, version);
    }
}

std::vector<Row> scriptsAmong(std::vector<Row> rows)
{
    for (Row &row : rows)
        row.children = scriptsAmong(std::move(row.children));
    std::erase_if(
        rows, [](const Row &row) { return row.children.empty() && (!row.module || row.module->isNative()); });
    return rows;
}

class ProfileReader
{
public:
    explicit ProfileReader(const Launch &launch, const LayerTexts *kept = nullptr)
        : m_launch(launch)
        , m_kept(kept)
    {}

    const LayerTexts &texts() const { return m_texts; }

    /// `isWanted` chooses among the profile's packages.
    Profile read(const std::function<bool(const std::string &package, bool isEnabled)> &isWanted)
    {
        m_profile.composition.packages = m_launch.profileFolder() / "node_modules";
        Manifest manifest;
        leaveOutIfBad([&] { manifest = readManifest(m_launch.profileFolder()); });
        // The window and the host know its rows too, so that a patch to one of them is no mistake there.
        if (hasClient())
            addBundle(fill("graft-%1", terminalSurface));
        for (const std::string &bundle : manifest.dsh.profile.bundles) {
            const bool isEnabled = std::ranges::count(manifest.graft.disabled, bundle) == 0;
            if (isShippedBundle(bundle))
                leaveOutIfBad([&] { addBundle(bundle); });
            else if (isWanted(bundle, isEnabled))
                addPackage(bundle, manifest.graft.disabled);
        }
        if (!isTerminal())
            addBundle("graft-" + m_launch.surface);
        if (hasClient())
            addUiPreset();
        for (const Path &folder : {m_launch.profileFolder(), m_launch.home})
            leaveOutIfBad([&] { addFile(folder / patchFileName); });
        for (const Path &patch : m_launch.patches) {
            if (!addFile(patch))
                throw Error(Tr::tr("the patch %1 does not exist"), patch);
        }
        chooseClient();
        watchNativeModules(m_profile.composition.rows);
        return std::move(m_profile);
    }

    Profile readShipped()
    {
        for (const std::string &bundle : Manifest().dsh.profile.bundles)
            addBundle(bundle);
        addBundle("graft-" + m_launch.surface);
        chooseClient();
        return std::move(m_profile);
    }

private:
    bool isTerminal() const { return m_launch.surface == terminalSurface; }
    bool hasClient() const { return isTerminal() || m_launch.surface == Launch().surface; }

    // In the terminal, the client's tree is that group with the window's scripts. Nobody else mounts it.
    void chooseClient()
    {
        std::vector<Row> &rows = m_profile.composition.rows;
        const auto own = std::ranges::find(rows, terminalSurface, &Row::id);
        if (!hasClient() || own == rows.end())
            return;
        Row group = std::move(*own);
        rows.erase(own);
        if (!isTerminal())
            return;
        if (const auto window = std::ranges::find(rows, clientGroup, &Row::id); window != rows.end()) {
            std::ranges::move(scriptsAmong(std::move(window->children)), std::back_inserter(group.children));
            rows.erase(window);
        }
        group.id = clientGroup;
        rows.push_back(std::move(group));
    }

    void watchNativeModules(const std::vector<Row> &rows)
    {
        for (const Row &row : rows) {
            if (row.module && row.module->isNative())
                m_profile.files.emplace_back(row.module->entry);
            watchNativeModules(row.children);
        }
    }

    void leaveOutIfBad(const std::function<void()> &step)
    {
        try {
            step();
        } catch (const Error &error) {
            m_profile.errors.emplace_back(error.what());
        }
    }

    Manifest readManifest(const Path &folder)
    {
        m_profile.files.push_back(folder / Manifest::fileName);
        return Manifest::read(folder);
    }

    void addBundle(const std::string &name)
    {
        const auto text = readTextFile(shippedBundle(name), maxYamlBytes);
        if (!text)
            throw Error(Tr::tr("the bundle %1 is not installed in %2"), name, m_launch.profileFolder());
        applyLayer(m_profile.composition, "bundle " + name, *text);
    }

    // Its faults are only warnings, or one broken package would hold up every edit and switch.
    void addPackage(const std::string &name, const std::vector<std::string> &disabled)
    {
        const Path entry = packageEntry(m_launch.profileFolder(), name);
        m_profile.files.push_back(entry / Manifest::fileName);
        try {
            const auto [patch, heldBack, linkedVersion] = UsablePatch::read(name, entry);
            m_profile.files.back() = patch.root / Manifest::fileName;
            m_profile.files.push_back(patch.file);
            applyLayer(m_profile.composition, patch.file, patch.text, {name, patch.root});
            m_texts.packages.push_back(fill("%1\n%2\n%3", patch.file, linkedVersion, patch.text));
            for (Row &row : m_profile.composition.rows) {
                if (row.origins.front().starts_with(patch.file.native())
                    && patch.file.filename() == partsPatchName && std::ranges::count(disabled, row.id) > 0) {
                    row.disabled = true;
                    m_texts.packages.push_back(row.id);
                }
            }
            if (!linkedVersion.empty())
                useAcceptedModules(m_profile.composition.rows, {name, patch.root}, linkedVersion);
            if (!heldBack.empty())
                m_profile.composition.warnings.push_back(fill("%1: %2", name, heldBack));
        } catch (const std::runtime_error &error) {
            m_profile.composition.warnings.push_back(
                fill(Tr::tr("Graft runs without the plugin %1: %2"), name, error.what()));
        }
    }

    // Its faults too are only warnings, so that the window in which another is chosen still opens.
    void addUiPreset()
    {
        Composition &whole = m_profile.composition;
        const auto group =
            std::ranges::find(whole.rows, isTerminal() ? terminalSurface : clientGroup, &Row::id);
        if (group == whole.rows.end())
            return;
        m_profile.files.push_back(uipreset::choiceFile(m_launch));
        try {
            const std::string name = uipreset::chosen(m_launch);
            m_profile.files.push_back(uipreset::folder(m_launch) / (name + ".yml"));
            Composition client{whole.packages, group->children};
            uipreset::apply(m_launch, name, client);
            group->children = std::move(client.rows);
            std::ranges::move(client.warnings, std::back_inserter(whole.warnings));
        } catch (const Error &error) {
            whole.warnings.push_back(
                fill(Tr::tr("Graft runs without the chosen UI preset: %1"), error.what()));
        }
    }

    bool addFile(const Path &path)
    {
        m_profile.files.push_back(path);
        if (m_kept && !m_kept->own.contains(path))
            return false;
        const auto text = m_kept ? m_kept->own.at(path) : readTextFile(path, maxYamlBytes);
        if (!text)
            return false;
        applyLayer(m_profile.composition, path, *text);
        m_texts.own[path] = *text;
        return true;
    }

    const Launch &m_launch;
    const LayerTexts *m_kept;
    LayerTexts m_texts;
    Profile m_profile;
};

void flatten(const std::vector<Row> &rows, std::map<std::string, Row> &byId)
{
    for (const Row &row : rows) {
        byId.emplace(row.id, row);
        flatten(row.children, byId);
    }
}

} // namespace

std::vector<Row> Profile::rowsOf(Side side) const
{
    std::vector<Row> rows;
    for (const Row &row : composition.rows) {
        if (row.id != clientGroup && side == Side::Host)
            rows.push_back(row);
        else if (row.id == clientGroup && side == Side::Client)
            rows = row.disabled ? std::vector{row} : row.children;
    }
    return rows;
}

Profile readProfile(const Launch &launch)
{
    LayerTexts unused;
    return readProfile(launch, unused);
}

Profile readProfile(const Launch &launch, LayerTexts &texts, const LayerTexts *kept)
{
    if (launch.profile != Launch().profile && !is_directory(launch.profileFolder()))
        throw Error(Tr::tr("there is no profile \"%1\": %2 is not a folder"), launch.profile,
                    launch.profileFolder());
    const bool isSafe = launch.isSafeMode || launch.surface == safeSurface;
    const bool hasPackages = !isSafe && launch.surface != surfaceWithoutPackages;
    ProfileReader reader(launch, kept);
    Profile profile =
        reader.read([&](const std::string &, bool isEnabled) { return hasPackages && isEnabled; });
    texts = reader.texts();
    const std::vector<Row> &rows = profile.composition.rows;
    if (const auto client = std::ranges::find(rows, clientGroup, &Row::id);
        launch.surface == terminalSurface && !isSafe && client != rows.end() && client->disabled)
        throw Error(Tr::tr("%1: this profile has the terminal switched off"), client->origins.back());
    // They would be about the user's patches to the rows of packages.
    if (!hasPackages)
        profile.composition.warnings.clear();
    if (!isSafe)
        return profile;
    Profile shipped = ProfileReader(launch).readShipped();
    keepConfigs(shipped.composition.rows, profile.composition.rows);
    return shipped;
}

std::map<std::string, Row> rowsBeside(Launch launch, const std::string &package)
{
    std::map<std::string, Row> rows;
    const auto isOther = [&](const std::string &name, bool) { return name != package; };
    for (const QFileInfo &bundle : QDir(":/bundles").entryInfoList({"graft-*.yml"})) {
        launch.surface = bundle.baseName().section('-', 1).toStdString();
        flatten(ProfileReader(launch).read(isOther).composition.rows, rows);
    }
    return rows;
}

bool isShippedBundle(const std::string &name)
{
    return !name.contains('/') && QFile::exists(qs(shippedBundle(name).native()));
}

bool isSurface(const std::string &name)
{
    return isShippedBundle("graft-" + name);
}

void createHome(const Launch &launch)
{
    namespace fs = std::filesystem;
    try {
        if (fs::create_directories(launch.home))
            fs::permissions(launch.home, fs::perms::owner_all);
        // The user may have made it to hold a patch. A folder of another name may serve more than Graft.
        else if (std::error_code readOnly; launch.home.filename() == ".graft")
            fs::permissions(launch.home, fs::perms::group_all | fs::perms::others_all,
                            fs::perm_options::remove, readOnly);
        fs::create_directories(launch.home / "profiles" / Launch().profile);
    } catch (const fs::filesystem_error &error) {
        throw Error(Tr::tr("cannot make Graft's home %1: %2"), launch.home, error.code().message());
    }
}

} // namespace graft
