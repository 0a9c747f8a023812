#include "code/workflowfile.h"

#include <QRegularExpression>

namespace graft {
namespace {

struct Header
{
    std::map<QString, std::string> fields;
    std::string rest;
};

Header headerOf(const std::string &text)
{
    static const QRegularExpression line(R"(\G\x{FEFF}?\s*//[ \t]*(description|args):([^\n]*)\n?)");
    const QString whole = qs(text);
    Header header;
    qsizetype end = 0;
    for (QRegularExpressionMatch found; (found = line.match(whole, end)).hasMatch();
         end = found.capturedEnd())
        header.fields[found.captured(1)] = found.captured(2).trimmed().toStdString();
    header.rest = whole.mid(end).toStdString();
    return header;
}

} // namespace

bool isWorkflowName(const std::string &name)
{
    static const QRegularExpression word(R"(\A\w[\w-]{0,63}\z)");
    return word.match(qs(name)).hasMatch();
}

void checkWorkflowName(const std::string &name)
{
    if (!isWorkflowName(name))
        throw Error(Tr::tr("\"%1\" cannot name a workflow: use up to 64 letters, digits, _ and -"),
                    firstBytes(name, 100));
}

Path workflowFolder(const Path &graftHome)
{
    return graftHome / "workflows";
}

api::Workflow parseWorkflow(std::string name, std::string text)
{
    auto fields = headerOf(text).fields;
    api::Workflow workflow{std::move(name), fields["description"], std::move(text), Json::object()};
    if (fields.contains("args"))
        workflow.args = parseJson(fields["args"]);
    if (!workflow.args.is_object())
        throw Error(Tr::tr("its args must be a JSON object"));
    return workflow;
}

std::string fileTextOf(const api::Workflow &workflow)
{
    std::string text = fill("// description: %1\n", qs(workflow.description).simplified());
    // JavaScript also ends a comment at U+2028 and U+2029, which JSON leaves as they are.
    if (!workflow.args.empty())
        text += fill("// args: %1\n",
                     qs(dumpJson(workflow.args)).replace(u'\u2028', "\\u2028").replace(u'\u2029', "\\u2029"));
    return fill("%1\n%2\n", text, trimmed(headerOf(workflow.script).rest));
}

} // namespace graft
