#include "host/packagetools.h"
#include "host/safegit.h"
#include "kernel/plugin.h"

#include <QDir>
#include <QRegularExpression>

// Packages from a git repository, with a branch, tag or commit after "#", and perhaps pnpm's "path:FOLDER".
// There is never a working tree, so nothing that the repository holds can make git run a program.
namespace graft {
namespace {

struct Config
{
    /// What "github:" stands for.
    std::string github = "https://github.com/";
};

std::optional<std::string> recognise(const std::string &written)
{
    static const QRegularExpression form(
        R"(^(github:|git\+\w+://|git://|ssh://|\w[\w.-]*@[\w.-]+:.*(/|\.git)|https?://(?!.*(\.(tgz|tar\.gz|tar|zip)($|[?#])|#sha256=))))");
    // The page of a folder, as a browser has it.
    static const QRegularExpression page(
        R"(\A(https://github\.com/[\w.-]+/[\w.-]+)/tree/([^/#]+)/?([^#]*)\z)");
    if (const auto parts = page.match(qs(written)); parts.hasMatch())
        return fill("%1#%2&path:%3", parts.captured(1), parts.captured(2), parts.captured(3));
    return form.match(qs(written)).hasMatch() ? std::optional(written) : std::nullopt;
}

GitCommand inBare(const Path &repository, std::vector<std::string> words)
{
    words.insert(words.begin(), {"--git-dir=.", "-c", "core.hooksPath=/dev/null", "-c", "gc.auto=0", "-c",
                                 "maintenance.auto=false", "-c", "fetch.fsckObjects=true"});
    const Environment environment{{"GIT_TERMINAL_PROMPT", "0"},
                                  {"GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file"}};
    return {std::move(words), repository, environment, {}, 1 << 20, std::chrono::hours(1)};
}

Task<> clone(Subprocess *subprocess, Config config, PackageFetch fetch, Stop stop)
{
    static const QRegularExpression refForm(R"(\A\w[\w./+@-]*\z)");
    static const QRegularExpression shortCommit(R"(\A[0-9a-f]{7,39}\z)");
    std::string url = fetch.source.substr(0, fetch.source.find('#'));
    std::string ref = "HEAD";
    std::string folder;
    for (const QString &part : qs(fetch.source.substr(url.size())).mid(1).split('&', Qt::SkipEmptyParts)) {
        if (part.startsWith("path:"))
            folder = QDir::cleanPath("/" + part.section(':', 1)).mid(1).toStdString();
        else
            ref = part.toStdString();
    }
    if (!refForm.match(qs(ref)).hasMatch())
        throw Error(Tr::tr("\"%1\" is not the name of a branch, tag or commit"), ref);
    if (url.starts_with("github:"))
        url.replace(0, url.find(':') + 1, config.github);
    else if (url.starts_with("git+"))
        url.erase(0, 4);

    const Path repository = fetch.scratch / "repository";
    create_directories(repository / "info");
    // The repository's own attributes could call on a filter of the user's, or leave files out.
    writeNewFile(repository / "info/attributes", "* -filter -text -ident -export-ignore -export-subst\n");
    co_await runGit(subprocess, inBare(repository, {"init", "--quiet", "--bare", "--template="}), stop);
    // A server cannot be asked for a commit by its first digits.
    const bool isShort = shortCommit.match(qs(ref)).hasMatch();
    co_await runGit(
        subprocess,
        inBare(repository, {"fetch", "--quiet", "--no-recurse-submodules", isShort ? "--tags" : "--depth=1",
                            "--", url, isShort ? "refs/heads/*:refs/heads/*" : ref}),
        stop);
    const Path archive = fetch.scratch / "package.tar";
    co_await runGit(
        subprocess,
        inBare(repository, {"archive", "--prefix=package/", "-o", archive,
                            (isShort ? ref : "FETCH_HEAD") + (folder.empty() ? "" : ":" + folder)}),
        stop);
    co_await unpackPackage(subprocess, archive, fetch, stop);
}

void apply(Context ctx, Config config, Packages &packages, Subprocess &subprocess)
{
    packages.addSource(ctx, "git", {10, recognise, std::bind_front(clone, &subprocess, std::move(config))});
}

GRAFT_PLUGIN("package-source-git", apply)

} // namespace
} // namespace graft
