#include "githelpers.h"

#include "host/gitconfig.h"
#include "host/gitlayout.h"
#include "host/paths.h"

namespace graft {
namespace {

bool namesProgram(const GitSetting &setting)
{
    // By section and key, whatever the subsection.
    static const std::map<std::string, std::set<std::string>> keys{
        {"core",
         {"fsmonitor", "sshcommand", "askpass", "pager", "editor", "alternaterefscommand", "gitproxy",
          "hookspath"}},
        {"credential", {"helper"}},
        {"diff", {"external", "command", "textconv"}},
        {"difftool", {"cmd"}},
        {"filter", {"clean", "smudge", "process"}},
        {"gpg", {"program", "defaultkeycommand"}},
        {"hook", {"command"}},
        {"interactive", {"difffilter"}},
        {"lfs", {"clean", "smudge", "path"}},
        {"merge", {"driver"}},
        {"mergetool", {"cmd"}},
        {"protocol", {"allow"}},
        {"remote", {"uploadpack", "receivepack"}},
        {"sequence", {"editor"}},
        {"submodule", {"update"}},
        {"trailer", {"cmd", "command"}}};
    const auto section = keys.find(setting.section);
    return setting.section == "alias" || setting.section == "pager"
           || (section != keys.end() && section->second.contains(setting.key));
}

} // namespace

std::vector<std::string> gitHelpersOf(const Path &folder)
{
    std::vector<std::string> helpers;
    for (const GitGuard &guard : GitFinder().find(folder).guards) {
        if (guard.kind == GitGuard::Kind::Hooks) {
            for (const Path &hook : entriesIn(guard.path)) {
                if (!hook.has_extension())
                    helpers.push_back(hook.lexically_relative(folder));
            }
        } else if (guard.kind == GitGuard::Kind::Config) {
            const GitConfig config = GitConfig::read(guard.path);
            if (!config.isUnderstood)
                helpers.push_back(guard.path.lexically_relative(folder));
            for (const GitSetting &setting : config.settings) {
                if (namesProgram(setting))
                    helpers.push_back(setting.name());
            }
        }
    }
    return helpers;
}

} // namespace graft
