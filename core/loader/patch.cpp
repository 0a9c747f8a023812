#include "loader/patch.h"

#include "kernel/yaml.h"
#include "loader/catalog.h"
#include "loader/dshpackages.h"
#include "loader/rowlist.h"

#include <QDir>

namespace graft {
namespace {

// What a patch or an inserted row may say.
struct Fields
{
    std::optional<std::string> id;
    std::optional<std::string> name;
    Json config;
    Json disabled;
    std::optional<bool> group;
    std::optional<bool> essential;
    std::optional<std::vector<std::string>> inject;
    std::optional<std::map<std::string, Json>> isolate;
    std::optional<std::vector<Json>> insert;
};

bool hasExpression(const Json &value)
{
    return value.is_structured()
           && (value.contains(expressionKey) || std::ranges::any_of(value, hasExpression));
}

Row *findRow(std::vector<Row> &rows, const std::string &id)
{
    if (const auto found = std::ranges::find(rows, id, &Row::id); found != rows.end())
        return &*found;
    for (Row &row : rows) {
        if (Row *inner = findRow(row.children, id))
            return inner;
    }
    return nullptr;
}

void collectIds(const Json &rows, std::set<std::string> &ids)
{
    if (!rows.is_array())
        return;
    for (const Json &row : rows) {
        if (row.contains("id"))
            ids.insert(row["id"].get<std::string>());
        collectIds(row.value("config", Json()), ids);
    }
}

// The user's patches serve every command, and each command has rows that the others lack.
bool isRowOfSomeCommand(const std::string &id)
{
    static const auto ids = [] {
        std::set<std::string> found;
        for (const QFileInfo &bundle : QDir(":/bundles").entryInfoList({"graft-*.yml"})) {
            const std::string name = bundle.filePath().toStdString();
            const YamlDocument patches = parseYaml(readTextFile(name, maxYamlBytes).value_or(""), name);
            for (const Json &patch : patches.value)
                collectIds(patch.value("insert", Json()), found);
        }
        return found;
    }();
    return ids.contains(id);
}

class LayerReader
{
public:
    LayerReader(Composition &composition, std::string layer, const std::string &text, Module bundle)
        : m_composition(composition)
        , m_layer(std::move(layer))
        , m_bundle(std::move(bundle))
        , m_document(parseYaml(text, m_layer, Expressions::Allow))
    {}

    void applyAll()
    {
        const Json &patches = m_document.value;
        if (!patches.is_null() && !patches.is_array())
            fail({}, Tr::tr("expected a list of patches, each beginning with \"- \""));
        for (size_t index = 0; index < patches.size(); ++index)
            apply(patches[index], fill("/%1", index));
    }

    void insertAll()
    {
        if (!m_document.value.is_null() && !m_document.value.is_array())
            fail({}, Tr::tr("expected a list of rows, each beginning with \"- \""));
        insert(m_composition.rows, m_document.value, {});
    }

private:
    std::string origin(const std::string &pointer) const
    {
        return fill("%1:%2", m_layer, m_document.lineOf(pointer));
    }

    [[noreturn]] void fail(const std::string &pointer, const Text &problem) const
    {
        throw Error("%1: %2", origin(pointer), problem.value);
    }

    void skip(const std::string &pointer, const Text &reason)
    {
        m_composition.warnings.push_back(
            fill(Tr::tr("%1: this patch is skipped: %2"), origin(pointer), reason.value));
    }

    Fields fieldsOf(const Json &item, const std::string &pointer) const
    {
        try {
            auto fields = fromJson<Fields>(item, UnknownKeys::Refuse);
            fields.name = fields.name.transform(nameInGraft);
            return fields;
        } catch (const Error &error) {
            fail(pointer, error.what());
        }
    }

    void apply(const Json &patch, const std::string &pointer)
    {
        const Fields fields = fieldsOf(patch, pointer);
        Row *target = fields.id ? findRow(m_composition.rows, *fields.id) : nullptr;
        // Packages name rows that only DSH has. Their review says so, and the user cannot edit their patch.
        if (fields.id && !target && (!m_bundle.package.empty() || isRowOfSomeCommand(*fields.id)))
            return;
        if (fields.id && !target)
            skip(pointer, fill(Tr::tr("no row has the id \"%1\""), *fields.id));
        else if (fields.insert && target && !target->group)
            skip(pointer, fill(Tr::tr("the row \"%1\" is not a group"), target->id));
        else if (fields.insert)
            insert(target ? target->children : m_composition.rows, *fields.insert, pointer + "/insert");
        else if (!target)
            skip(pointer, Tr::tr("it has neither id nor insert"));
        else if (fields.name && *fields.name != target->name)
            skip(pointer,
                 fill(Tr::tr("the row \"%1\" is named %2; to replace it, disable it and insert another"),
                      target->id, target->name));
        else
            assign(*target, fields, patch.contains("config"), pointer);
    }

    void insert(std::vector<Row> &rows, const Json &items, const std::string &listPointer)
    {
        if (!items.is_null() && !items.is_array())
            fail(listPointer, Tr::tr("the config of a group is a list of rows"));
        std::map<std::string, size_t> places;
        for (const Row &row : rows)
            places.emplace(row.id, places.size());
        for (size_t index = 0; index < items.size(); ++index) {
            const std::string pointer = fill("%1/%2", listPointer, index);
            const Fields fields = fieldsOf(items[index], pointer);
            if (fields.name && items[index]["name"] != *fields.name
                && std::ranges::any_of(rows, std::bind_front(repeatsShippedRow, std::cref(items[index]))))
                continue;
            Row row{.id = fields.id.value_or(fields.name.value_or("")), .name = fields.name.value_or("")};
            const bool needsName = fields.group != true && !(listPointer.empty() && fields.disabled == true);
            if (fields.insert || row.id.empty() || (row.name.empty() && needsName))
                fail(pointer,
                     Tr::tr("an inserted row needs the name of a plugin, or an id and \"group: true\""));
            if (const auto [first, isNew] = places.emplace(row.id, rows.size()); !isNew)
                fail(pointer, fill(Tr::tr("the id \"%1\" is already used at %2"), row.id,
                                   rows[first->second].origins.front()));
            assign(row, fields, true, pointer);
            if (!row.group && !row.name.empty() && !isShippedPlugin(row.name))
                row.module =
                    findModule(row.name, Path(m_layer).parent_path(), m_bundle, m_composition.packages);
            rows.push_back(std::move(row));
        }
    }

    void assign(Row &row, const Fields &fields, bool hasConfig, const std::string &pointer)
    {
        row.origins.push_back(origin(pointer));
        row.group = fields.group.value_or(row.group);
        if (!fields.disabled.is_null())
            assignDisabled(row, fields.disabled, pointer);
        row.essential = fields.essential.value_or(row.essential);
        row.inject = fields.inject.value_or(row.inject);
        if (fields.isolate) {
            row.isolate.clear();
            for (const auto &[service, label] : *fields.isolate) {
                if (!label.is_string() && !label.is_boolean())
                    fail(pointer, fill(Tr::tr("isolate.%1: expected true or a label"), service));
                if (label != false)
                    row.isolate[service] = label.is_string() ? label.get<std::string>() : "";
            }
        }
        if (!row.group || hasConfig)
            row.children.clear();
        if (hasConfig && row.group)
            insert(row.children, fields.config, pointer + "/config");
        else if (hasConfig)
            row.config = fields.config;
    }

    void assignDisabled(Row &row, const Json &disabled, const std::string &pointer) const
    {
        const Json expression = disabled.contains(expressionKey) ? disabled[expressionKey] : Json();
        if (!disabled.is_boolean() && (row.group || !expression.is_string()))
            fail(pointer, row.group ? Tr::tr("disabled: expected boolean")
                                    : Tr::tr("disabled: expected boolean, or a !!js expression"));
        row.disabled = disabled == true;
        row.disabledIf = expression.is_string() ? expression.get<std::string>() : "";
    }

    Composition &m_composition;
    std::string m_layer;
    Module m_bundle;
    YamlDocument m_document;
};

} // namespace

bool Row::hasExpressions() const
{
    return !disabledIf.empty() || hasExpression(config);
}

void applyLayer(Composition &composition, const std::string &layer, const std::string &text,
                const Module &bundle)
{
    Composition patched = composition;
    LayerReader(patched, layer, text, bundle).applyAll();
    composition = std::move(patched);
}

std::vector<Row> readRowList(const std::string &file, const std::string &text, const Path &packages)
{
    Composition composition{packages};
    LayerReader(composition, file, text, {}).insertAll();
    return std::move(composition.rows);
}

} // namespace graft
