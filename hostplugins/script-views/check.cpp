#include "check.h"

#include "api/nodes.h"
#include "api/schema.h"

namespace graft {
namespace {

namespace node = api::node;

constexpr size_t maxBytes = 1 << 20;
constexpr size_t maxNodes = 500;
constexpr size_t maxRows = 10'000;
constexpr size_t maxProseBytes = 32 << 10;
constexpr size_t maxTextBytes = 4000;
constexpr size_t maxNameBytes = 200;
constexpr size_t maxEntryBytes = 4096;
constexpr size_t maxDepth = 16;
constexpr size_t maxColumns = 20;
constexpr size_t maxSeries = 6;
constexpr size_t maxPoints = 1000;
constexpr size_t imageNodes = 25;
constexpr size_t fieldNodes = 6;

void limit(size_t count, size_t most, const QString &complaint)
{
    if (count > most)
        throw Error(complaint, most);
}

void checkName(const std::string &name)
{
    limit(name.size(), maxNameBytes, Tr::tr("a name, title or label has at most %1 bytes"));
}

size_t lineCountOf(const std::string &text)
{
    return size_t(std::ranges::count_if(text, [](char one) { return one == '\n' || one == '\r'; }));
}

struct Common
{
    std::string type;
    std::string key;
    std::string label;
};

class Checker
{
public:
    void visit(const Json &given, const std::string &path, size_t depth)
    {
        const Json &children = valueAt(given, {"children"});
        try {
            limit(depth, maxDepth, Tr::tr("a view has at most %1 levels"));
            checkNode(given);
            load.levels += depth * depth;
            limit(++load.nodes, maxNodes, Tr::tr("a view has at most %1 nodes"));
            limit(load.rows, maxRows, Tr::tr("a view has at most %1 items, rows, points and lines of code"));
            limit(load.proseBytes, maxProseBytes, Tr::tr("a view has at most %1 bytes of text and Markdown"));
        } catch (const Error &error) {
            const std::string type = schema::wordOf(given, "type");
            throw Error("%1%2: %3", path.empty() ? "view" : path,
                        type.empty() ? "" : fill(" (%1)", firstBytes(type, 40)), error.what());
        }
        for (size_t index = 0; index < children.size(); ++index)
            visit(children[index], fill("%1%2children[%3]", path, path.empty() ? "" : ".", index), depth + 1);
    }

    Load load;
    std::vector<std::string> slots;

private:
    template<class Node>
    void checkAs(const Json &fields)
    {
        check(fromJson<Node>(fields, UnknownKeys::Refuse));
    }

    void checkNode(const Json &given)
    {
        struct Kind
        {
            void (Checker::*check)(const Json &);
            bool hasChildren = false;
        };
        static const std::map<std::string, Kind> kinds{{"text", {&Checker::checkAs<node::Text>}},
                                                       {"markdown", {&Checker::checkAs<node::Markdown>}},
                                                       {"code", {&Checker::checkAs<node::Code>}},
                                                       {"diff", {&Checker::checkAs<node::Diff>}},
                                                       {"list", {&Checker::checkAs<node::List>}},
                                                       {"tree", {&Checker::checkAs<node::List>}},
                                                       {"table", {&Checker::checkAs<node::Table>}},
                                                       {"form", {&Checker::checkAs<node::Form>}},
                                                       {"button", {&Checker::checkAs<node::Button>}},
                                                       {"progress", {&Checker::checkAs<node::Progress>}},
                                                       {"chart", {&Checker::checkAs<node::Chart>}},
                                                       {"image", {&Checker::checkAs<node::Image>}},
                                                       {"column", {&Checker::checkAs<Nothing>, true}},
                                                       {"row", {&Checker::checkAs<Nothing>, true}},
                                                       {"card", {&Checker::checkAs<node::Card>, true}},
                                                       {"spacer", {&Checker::checkAs<Nothing>}},
                                                       {"divider", {&Checker::checkAs<Nothing>}},
                                                       {"slot", {&Checker::checkAs<node::Slot>}}};

        const auto common = fromJson<Common>(given);
        const auto kind = kinds.find(common.type);
        if (kind == kinds.end()) {
            std::vector<std::string> types;
            for (const auto &[type, known] : kinds)
                types.push_back(type);
            throw Error(Tr::tr("a node's type is one of %1"), join(types, ", "));
        }
        checkName(common.label);
        Json fields = Json::object();
        for (const auto &[name, value] : given.items()) {
            const bool isChildren = name == "children" && kind->second.hasChildren && value.is_array();
            if (name != "type" && name != "key" && name != "label" && !isChildren)
                fields[name] = value;
        }
        (this->*kind->second.check)(fields);
    }

    void check(Nothing) {}
    void check(const node::Card &card) { checkName(card.title); }
    void check(const node::Progress &progress) { checkName(progress.text); }
    void check(const node::Code &code)
    {
        checkName(code.language);
        load.rows += lineCountOf(code.text);
    }

    void check(const node::Text &text)
    {
        limit(text.text.size(), maxTextBytes,
              Tr::tr("a text has at most %1 bytes; a code node can have more"));
        load.proseBytes += text.text.size();
    }

    void check(const node::Markdown &markdown)
    {
        load.proseBytes += markdown.text.size();
        load.nodes += lineCountOf(markdown.text) + size_t(std::ranges::count(markdown.text, '|')) / 4;
    }

    void check(const node::Diff &diff)
    {
        checkName(diff.path);
        if (!diff.text.empty() && !diff.text.starts_with("@@ -") && !diff.text.contains("\n@@ -"))
            throw Error(Tr::tr("its text is not a unified diff: no line begins with \"@@ -\""));
        load.rows += lineCountOf(diff.text);
    }

    void check(const node::List &list)
    {
        checkName(list.empty);
        countItems(list.items, 1);
    }

    void countItems(const std::vector<node::Item> &items, size_t depth)
    {
        load.rows += items.size();
        for (const node::Item &item : items) {
            limit(depth, maxDepth, Tr::tr("a view has at most %1 levels"));
            countItems(item.children, depth + 1);
        }
    }

    void check(const node::Table &table)
    {
        checkName(table.empty);
        if (table.columns.empty())
            throw Error(Tr::tr("it needs \"%1\""), "columns");
        limit(table.columns.size(), maxColumns, Tr::tr("a table has at most %1 columns"));
        for (const auto &row : table.rows)
            limit(row.size(), table.columns.size(), Tr::tr("a row has more cells than the %1 columns"));
        load.rows += table.rows.size();
    }

    void check(const node::Form &form)
    {
        checkName(form.submit);
        if (schema::propertiesOf(form.schema).empty())
            throw Error(Tr::tr("its schema needs \"properties\""));
        fromJson<std::optional<std::map<std::string, Json>>>(form.values);
        weighForm(form.schema);
        weighForm(form.values);
    }

    void weighForm(const Json &part)
    {
        if (schema::isSecret(part))
            throw Error(Tr::tr("a form cannot ask for a secret; declare it in the host half's settings"));
        // One can take minutes to match.
        if (!schema::wordOf(part, "pattern").empty())
            throw Error(Tr::tr("a form cannot have a \"pattern\"; check the value in onSubmit"));
        limit(load.nodes += part.is_object() ? fieldNodes : 1, maxNodes,
              Tr::tr("a view has at most %1 nodes"));
        load.proseBytes += part.is_string() ? part.get_ref<const std::string &>().size() : 0;
        if (!part.is_structured())
            return;
        for (const auto &[key, inner] : part.items()) {
            checkName(key);
            weighForm(inner);
        }
    }

    void check(const node::Button &button)
    {
        checkName(button.text);
        if (button.text.empty() || (button.onClick.empty() && !button.disabled))
            throw Error(Tr::tr("it needs \"%1\""), button.text.empty() ? "text" : "onClick");
    }

    void check(const node::Chart &chart)
    {
        limit(chart.series.size(), maxSeries, Tr::tr("a chart has at most %1 series"));
        std::ranges::for_each(chart.labels, checkName);
        for (const node::Chart::Series &series : chart.series) {
            checkName(series.name);
            limit(series.values.size(), maxPoints, Tr::tr("a series has at most %1 values"));
            load.rows += series.values.size();
        }
    }

    void check(const node::Image &image)
    {
        if (image.data.empty()
            || !QByteArray::fromBase64Encoding(QByteArray::fromStdString(image.data),
                                               QByteArray::AbortOnBase64DecodingErrors))
            throw Error(Tr::tr("its data must be the bytes of a file or their base64, not an address"));
        load.nodes += imageNodes - 1;
    }

    void check(const node::Slot &slot)
    {
        checkName(slot.name);
        if (!api::isScriptSlot(slot.name))
            throw Error(Tr::tr("its name must have a slash, as in \"my-plugin/footer\""));
        slots.push_back(slot.name);
    }
};

const api::SlotInfo &slotNamed(const std::string &name, const std::vector<api::SlotInfo> &slots)
{
    static const api::SlotInfo ofScript{.kind = "list", .shape = "panel", .needs = {"render"}};
    std::vector<std::string> names;
    for (const api::SlotInfo &slot : slots) {
        if (slot.name == name)
            return slot;
        names.push_back(slot.name);
    }
    if (api::isScriptSlot(name))
        return ofScript;
    throw Error(Tr::tr("there is no slot \"%1\". The slots are %2"), name, join(names, ", "));
}

} // namespace

Load checkFrame(api::ViewFrame &frame)
{
    Checker checker;
    checker.load.bytes = dumpJson(frame.node).size();
    limit(checker.load.bytes, maxBytes, Tr::tr("a view has at most %1 bytes"));
    if (!frame.node.is_null())
        checker.visit(frame.node, {}, 1);
    frame.slots = std::move(checker.slots);
    return checker.load;
}

const api::SlotInfo &checkEntry(const api::SlotEntry &entry, const std::vector<api::SlotInfo> &slots)
{
    for (const std::string &name :
         {entry.slot, entry.key, entry.place, schema::wordOf(entry.fields, "title")})
        checkName(name);
    limit(dumpJson(entry.fields).size(), maxEntryBytes, Tr::tr("an entry has at most %1 bytes"));
    const api::SlotInfo &slot = slotNamed(entry.slot, slots);
    std::vector<std::string> known = slot.needs;
    std::ranges::copy(slot.allows, std::back_inserter(known));
    for (const auto &[name, value] : entry.fields.items()) {
        if (std::ranges::count(known, name) == 0)
            throw Error(Tr::tr("an entry of %1 has no \"%2\"; it has key, order, %3"), entry.slot, name,
                        join(known, ", "));
    }
    if (slot.kind == "keyed" && entry.key.empty())
        throw Error(Tr::tr("an entry of %1 needs \"%2\""), entry.slot, "key");
    for (const std::string &name : slot.needs) {
        if (!entry.fields.contains(name))
            throw Error(Tr::tr("an entry of %1 needs \"%2\""), entry.slot, name);
    }
    return slot;
}

} // namespace graft
