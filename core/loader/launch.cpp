#include "loader/launch.h"

#include <QDir>

namespace graft {

Launch Launch::fromCommandLine(const std::vector<std::string> &words)
{
    Launch launch;
    const QString home = qEnvironmentVariable("GRAFT_HOME");
    launch.home = QDir(home.isEmpty() ? QDir::home().filePath(".graft") : home).absolutePath().toStdString();
    launch.profile = launch.usualProfile();

    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--") {
            launch.arguments.insert(launch.arguments.end(), word, words.end());
            break;
        }
        if (*word == "--safe-mode") {
            launch.isSafeMode = true;
            continue;
        }
        const std::string option = word->substr(0, word->find('='));
        if (option != "--profile" && option != "--patch") {
            launch.arguments.push_back(*word);
            continue;
        }
        const bool isJoined = option != *word;
        const std::string value = isJoined                  ? word->substr(option.size() + 1)
                                  : word + 1 != words.end() ? *++word
                                                            : "";
        if (value.empty())
            throw Error(Tr::tr("%1 needs a value"), option);
        if (option == "--patch")
            launch.patches.push_back(std::filesystem::absolute(value).lexically_normal());
        else
            launch.profile = value;
    }
    launch.profileFolder();
    return launch;
}

Path Launch::folderOf(const std::string &name) const
{
    if (name.empty() || name.contains('/') || name.contains('\0') || name.starts_with('.'))
        throw Error(Tr::tr("\"%1\" cannot be the name of a profile"), name);
    return home / "profiles" / name;
}

std::string Launch::usualProfile() const
{
    constexpr size_t limit = 4096;
    try {
        const std::string name(trimmed(readTextFile(usualProfileFile(), limit).value_or("")));
        if (!name.empty() && is_directory(folderOf(name)))
            return name;
    } catch (const std::runtime_error &error) {
        logWarning(fill("%1: %2", usualProfileFile(), error.what()));
    }
    return Launch().profile;
}

std::vector<std::string> Launch::layerArguments() const
{
    std::vector<std::string> words{"--profile", profile};
    for (const Path &patch : patches)
        words.insert(words.end(), {"--patch", patch.string()});
    if (isSafeMode)
        words.emplace_back("--safe-mode");
    return words;
}

} // namespace graft
