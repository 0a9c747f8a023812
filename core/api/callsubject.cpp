#include "api/callsubject.h"

#include "kernel/jsonfile.h"

namespace graft::api {

std::string oneLine(std::string_view text)
{
    const std::string_view line = firstBytes(text.substr(0, text.find('\n')), 160);
    return fill(line.size() < trimmed(text).size() ? "%1 …" : "%1", line);
}

std::string subjectOfCall(const std::string &arguments)
{
    const Json values = Json::parse(arguments, nullptr, false);
    for (const char *key : {"command", "file_path", "pattern", "url", "query", "name", "description"}) {
        if (const auto found = values.find(key); found != values.end() && found->is_string())
            return oneLine(found->get<std::string>());
    }
    const Json &workflow = valueAt(values, {"meta", "name"});
    return oneLine(workflow.is_string() ? workflow.get<std::string>() : arguments);
}

} // namespace graft::api
