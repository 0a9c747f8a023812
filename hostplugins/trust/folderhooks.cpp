#include "folderhooks.h"

#include "host/paths.h"
#include "kernel/jsonfile.h"

namespace graft {

FolderHooks hooksIn(const Path &folder)
{
    FolderHooks found;
    bool areClaudesOff = false;
    for (const char *file : folderHookFiles) {
        try {
            const Json settings = parseJson(readTextFile(folder / file, 1 << 20).value_or("{}"));
            if (settings.contains("hooks") && settings["hooks"].is_object() && !settings["hooks"].empty())
                found[file] = settings["hooks"];
            // The local file comes later, and so has the last word.
            if (const Json &isOff = valueAt(settings, {"disableAllHooks"}); isOff.is_boolean())
                areClaudesOff = isOff == true;
        } catch (const Error &error) {
            logWarning(fill(Tr::tr("ignoring hooks in %1: %2"), folder / file, error.what()));
        }
    }
    std::erase_if(found, [&](const auto &one) { return areClaudesOff && one.first.starts_with(".claude"); });
    return found;
}

std::vector<std::string> describe(const FolderHooks &hooks)
{
    std::vector<std::string> lines;
    const std::function<void(const std::string &, const Json &)> add = [&](const std::string &event,
                                                                           const Json &part) {
        if (part.contains("command") && part["command"].is_string())
            lines.push_back(fill("%1: %2 %3", event, part["command"].get<std::string>(),
                                 part.contains("args") ? dumpJson(part["args"]) : ""));
        for (const Json &inner : part.is_structured() ? part : Json::array())
            add(event, inner);
    };
    for (const auto &[file, events] : hooks) {
        for (const auto &[event, groups] : events.items())
            add(event, groups);
    }
    return lines;
}

} // namespace graft
