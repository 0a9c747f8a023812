#include "patchreview.h"

#include "kernel/jsontext.h"
#include "kernel/yaml.h"
#include "loader/catalog.h"
#include "loader/clientgroup.h"
#include "loader/dshpackages.h"
#include "loader/manifest.h"
#include "loader/mount.h"
#include "loader/nativemodule.h"
#include "loader/profile.h"

namespace graft {
namespace {

using Kind = api::PatchEffect::Kind;

bool holdsEssentialRow(const Row &row)
{
    return row.essential || std::ranges::any_of(row.children, holdsEssentialRow);
}

std::string idOf(const Json &row)
{
    return textAt(row, {row.contains("id") && !row["id"].is_null() ? "id" : "name"});
}

// Reads what the patch says rather than what it does today: one that is skipped now may apply later.
class PatchReader
{
public:
    PatchReader(const Launch &launch, Module bundle, Path file)
        : m_bundle(std::move(bundle))
        , m_file(std::move(file))
        , m_packages(packageEntry(launch.profileFolder(), ""))
        , m_others(rowsBeside(launch, m_bundle.package))
    {}

    PatchReview read()
    {
        const std::string text = readTextFile(m_file, maxYamlBytes).value_or("");
        const Json patches = parseYaml(text, m_file, Expressions::Allow).value;
        for (const Json &patch : patches)
            readPatch(patch);
        checkResult(text);
        m_review.patch = {m_bundle.root, m_file, text};
        return m_review;
    }

private:
    void readPatch(const Json &patch)
    {
        const std::string id = textAt(patch, {"id"});
        if (!id.empty() && !m_others.contains(id) && !m_ownIds.contains(id))
            note(Kind::Skipped, id, Json::object());
        if (patch.contains("insert") && !patch["insert"].is_null())
            return readRows(patch["insert"], id.empty() || id == clientGroup);
        if (id.empty())
            return;
        refuseEssential(patch, id);
        note(patch == Json{{"id", id}, {"disabled", true}} ? Kind::Disables : Kind::Changes, id, patch);
        // The config of a group is its rows.
        if (patch.contains("config") && patch["config"].is_array()) {
            for (const Json &row : patch["config"])
                noteModules(row);
        }
    }

    void readRows(const Json &rows, bool isInOwnPlace)
    {
        for (const Json &row : rows) {
            const std::string name = nameInGraft(textAt(row, {"name"}));
            const std::string id = idOf(row);
            if (const auto same = m_others.find(name);
                same != m_others.end() && repeatsShippedRow(row, same->second))
                continue;
            if (const auto other = m_others.find(id); other != m_others.end())
                throw Error(Tr::tr("the id \"%1\" is already used at %2"), id, other->second.origins.front());
            refuseEssential(row, id);
            m_ownIds.insert(id);
            if (row.contains("group") && row["group"] == true)
                readRows(row.value("config", Json()), isInOwnPlace);
            else if (moduleOf(name).value_or(Module()).isNative())
                noteModules(row);
            else if (isInOwnPlace && isOwnScript(name))
                m_review.hasScripts = true;
            else if (row.is_object())
                note(Kind::Inserts, id, row);
        }
    }

    void noteModules(const Json &value)
    {
        const std::string name = textAt(value, {"name"});
        if (const auto module = moduleOf(name); module && module->isNative()) {
            if (value.value("disabled", Json()) != true)
                checkModule(module->entry);
            m_review.nativeModules.insert(module->entry);
            note(Kind::NativeModule, idOf(value), value);
        }
        if (value.is_structured())
            std::ranges::for_each(value, std::bind_front(&PatchReader::noteModules, this));
    }

    static void refuseEssential(const Json &fields, const std::string &id)
    {
        if (fields.contains("essential") && fields["essential"] == true)
            throw Error(Tr::tr("a package cannot make the row %1 essential"), id);
    }

    std::optional<Module> moduleOf(const std::string &name) const
    {
        return isShippedPlugin(name) ? std::nullopt : findModule(name, m_file.parent_path(), m_bundle, {});
    }

    bool isOwnScript(const std::string &name) const
    {
        const auto module = moduleOf(name);
        return module && (!module->entry.starts_with('/') || isWithin(module->entry, m_bundle.root));
    }

    void note(Kind kind, const std::string &id, Json fields)
    {
        fields.erase("id");
        m_review.effects.push_back({kind, id, dumpJson(fields)});
    }

    void checkResult(const std::string &text) const
    {
        Composition result{.packages = m_packages};
        for (const auto &[id, row] : m_others)
            result.rows.push_back(row);
        applyLayer(result, m_file, text, m_bundle);
        for (const Row &row : result.rows) {
            if (!row.origins.back().starts_with(m_file.native()))
                continue;
            if (row.disabled && holdsEssentialRow(row))
                throw Error(Tr::tr("its patch disables the row %1, without which Graft does not start"),
                            row.id);
            // The host cannot judge the window's rows.
            if (!m_others.contains(row.id) || isShippedPlugin(row.name))
                validateChanges({}, {row});
        }
    }

    Module m_bundle;
    Path m_file;
    Path m_packages;
    std::map<std::string, Row> m_others;
    std::set<std::string> m_ownIds;
    PatchReview m_review;
};

} // namespace

PatchReview reviewPatch(const Launch &launch, const std::string &package, const Path &folder,
                        const Path &patch)
{
    return PatchReader(launch, {package, folder}, (folder / patch).lexically_normal()).read();
}

} // namespace graft
