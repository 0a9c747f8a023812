// Files that people write, and documents that other programs send.
#include "acp/codec.h"
#include "api/schema.h"
#include "code/workflowfile.h"
#include "hooks/hookfile.h"
#include "host/gitconfig.h"
#include "host/skillfile.h"
#include "hostplugins/mcp-sources/serverfile.h"
#include "hostplugins/mcp-tools/schema.h"
#include "loader/patch.h"
#include "targets.h"

#include <QTemporaryFile>

namespace graft::fuzz {
namespace {

std::optional<Json> jsonIn(const std::string &text)
{
    std::optional<Json> value;
    refusalOf([&] { value = parseJson(text); });
    return value;
}

std::string withCrLf(const std::string &text)
{
    return qs(text).replace("\r\n", "\n").replace('\n', "\r\n").toStdString();
}

int depthOf(const Json &value)
{
    int depth = 0;
    if (!value.is_structured())
        return depth;
    for (const Json &inner : value)
        depth = std::max(depth, depthOf(inner));
    return depth + 1;
}

void fuzzJson(const std::string &input)
{
    const auto value = jsonIn(input);
    require(bool(value) == (Json::accept(input) && depthOf(Json::parse(input)) <= maxJsonDepth)
                || input.contains('\0'),
            "exactly the JSON within the limit is read");
    require(!value || parseJson(dumpJson(*value)) == *value, "what is written reads back");
}

void fuzzPatch(const std::string &input)
{
    const auto rowsOf = [](const std::string &text) {
        Composition composition{.packages = "/nonexistent"};
        const std::string refusal = refusalOf([&] { applyLayer(composition, "/nonexistent/a.yml", text); });
        require(refusal.empty() || (refusal.starts_with("/nonexistent/a.yml:") && composition.rows.empty()),
                "a refusal names the file, and changes nothing");
        return refusal + describeRows(composition.rows, 0);
    };
    require(rowsOf(asUtf8(input)) == rowsOf(withCrLf(asUtf8(input))), "line ends do not matter");
}

void fuzzSkill(const std::string &input)
{
    QTemporaryFile file;
    require(file.open() && file.write(input.data(), qint64(input.size())) >= 0 && file.flush(),
            "there is a file");
    refusalOf([&] {
        const Path path = file.fileName().toStdString();
        const MarkdownFile markdown = MarkdownFile::read(path);
        for (const QString &value : markdown.fields)
            require(!value.contains('\n'), "a field is one line");
        skillFrom(markdown, path);
    });
}

void fuzzServerFile(const std::string &input)
{
    std::optional<ServerFile> file;
    if (!refusalOf([&] { file.emplace(asUtf8(input)); }).empty())
        return;
    const std::string name = file->entries().empty() ? "new" : file->entries().begin().key();
    const Json entry{{"command", "x"}, {"env", {{"A", "b"}}}};
    refusalOf([&] {
        Json wanted = file->entries();
        wanted[name] = entry;
        require(ServerFile(file->with(name, entry)).entries() == wanted, "a save changes one entry");
        require(!ServerFile(file->with(name, {})).entries().contains(name), "a removed entry is gone");
    });
}

void fuzzSchema(const std::string &input)
{
    const auto [head, rest] = headAndRest(input);
    const Json value = jsonIn(head).value_or(Json());
    const Json rules = jsonIn(rest).value_or(Json());
    const bool fits = schema::faultOf(rules, value).empty();
    const Json whole = schema::withDefaults(rules, value);
    require(!fits || value.is_null() || !schema::propertiesOf(rules).empty() || whole == value,
            "a value that fits is kept");
    for (const JsonPath &path : schema::secretsOf(rules))
        require(schema::isSecret(schema::at(rules, path)), "a secret is where it is said to be");
}

void fuzzToolSchema(const std::string &input)
{
    const std::string text = mcp::portableSchema(jsonIn(input).value_or(Json()));
    require(text.size() < (2 << 20) + 8 * input.size(), "a schema is bounded however its references nest");
    const Json portable = parseJson(text);
    require(portable.at("type") == "object" && portable.at("properties").is_object(), "providers take it");
}

void fuzzHooks(const std::string &input)
{
    refusalOf([&] {
        for (const hooks::Hook &hook : hooks::HookFile::parse(hooks::Dialect::Claude, parseJson(input)).hooks)
            require(hook.matcher.isValid() && hook.matches({}) && !hook.event.empty(), "a hook can be run");
    });
}

void fuzzAcp(const std::string &input)
{
    for (const acp::Version version : {acp::Version::V1, acp::Version::V2}) {
        std::vector<Json> sent;
        refusalOf([&] { sent = acp::encodeUpdate(acp::decodeUpdate(parseJson(input), version), version); });
        for (const Json &update : sent)
            require(refusalOf([&] { acp::decodeUpdate(update, version); }).empty(),
                    "what is sent can be read");
    }
}

void fuzzWorkflow(const std::string &input)
{
    api::Workflow first;
    if (!refusalOf([&] { first = parseWorkflow("a", asUtf8(input)); }).empty())
        return;
    const api::Workflow second = parseWorkflow("a", fileTextOf(first));
    require(second.args == first.args && qs(second.description) == qs(first.description).simplified(),
            "what is saved reads back");
}

void fuzzGitConfig(const std::string &input)
{
    const GitConfig config = GitConfig::parse(input);
    const GitConfig again = GitConfig::parse(config.text());
    require(again.isUnderstood && again.settings == config.settings, "what is written reads back");
}

const bool filesAreListed = addTargets({{"json", fuzzJson},
                                        {"patch", fuzzPatch},
                                        {"skill", fuzzSkill},
                                        {"mcp-json", fuzzServerFile},
                                        {"schema", fuzzSchema},
                                        {"tool-schema", fuzzToolSchema},
                                        {"hooks", fuzzHooks},
                                        {"acp", fuzzAcp},
                                        {"workflow", fuzzWorkflow},
                                        {"git-config", fuzzGitConfig}});

} // namespace
} // namespace graft::fuzz
