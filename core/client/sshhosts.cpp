#include "client/machines.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <glob.h>

namespace graft {
namespace {

std::vector<Path> filesMatching(const Path &pattern)
{
    glob_t found{};
    ::glob(pattern.c_str(), 0, nullptr, &found);
    std::vector<Path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    ::globfree(&found);
    return files;
}

QStringList linesOfSshConfig(const Path &file)
{
    try {
        return qs(readTextFile(file, 4 << 20).value_or("")).split('\n');
    } catch (const Error &) {
        // ssh says what is wrong with it, once it is run.
        return {};
    }
}

void readSshHosts(const Path &file, std::set<Path> &read, std::vector<std::string> &hosts)
{
    static const QRegularExpression directive(R"(^\s*(host|include)[\s=]+([^#]*))",
                                              QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression pattern("[*?!]");
    const Path home = QDir::homePath().toStdString();
    std::error_code ignored;
    for (const QString &line :
         read.insert(canonical(file, ignored)).second ? linesOfSshConfig(file) : QStringList()) {
        const QRegularExpressionMatch match = directive.match(line);
        for (const QString &word : QProcess::splitCommand(match.captured(2))) {
            const std::string text = word.toStdString();
            if (match.captured(1).toLower() == "include") {
                for (const Path &included :
                     filesMatching(text.starts_with("~/") ? home / text.substr(2) : home / ".ssh" / text))
                    readSshHosts(included, read, hosts);
            } else if (!word.contains(pattern) && std::ranges::count(hosts, text) == 0) {
                hosts.push_back(text);
            }
        }
    }
}

} // namespace

std::vector<std::string> configuredSshHosts()
{
    std::set<Path> read;
    std::vector<std::string> hosts;
    readSshHosts(Path(QDir::homePath().toStdString()) / ".ssh/config", read, hosts);
    return hosts;
}

} // namespace graft
