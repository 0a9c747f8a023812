#pragma once

#include "disk.h"
#include "host/sandboxpolicy.h"

namespace graft::checkpoints {

struct Config
{
    int maxFileMiB = 16;
    int maxFiles = 200'000;
    int maxWorkspaceMiB = 1024;
    int maxTotalMiB = 4096;
    int keepDays = 30;
    /// Nothing tells who wrote a file, so what changes later than this into a command may be the user's work.
    int sureSeconds = 3;
    /// Patterns as in .gitignore, which a project's own can overrule.
    std::vector<std::string> ignore{"node_modules/", "__pycache__/", ".venv/"};
    /// Tools that change no file, or only through `fs` or other calls, and so need no look at the whole
    /// workspace.
    std::vector<std::string> exceptTools{"write",    "edit",           "todo_write",        "read_image",
                                         "job_kill", "exit_plan_mode", "ask_user_question", "run_code",
                                         "workflow"};
};

constexpr int64_t mebibytes(int count)
{
    return int64_t(count) << 20;
}

struct FoundFile
{
    std::string path;
    FileStatus status;
};

/// Which files of a workspace may be copied. Paths are relative to it, or absolute outside it. These block.
class Coverage
{
public:
    Coverage(Config config, Policy policy);

    const Config &config() const { return m_config; }
    Path absolute(const std::string &path) const { return m_policy.workspace / path; }
    /// A credential store, or a part of a repository's own folder.
    bool isOffLimits(const std::string &path) const;
    /// False for a home folder and the like, which are never walked.
    bool isProject() const;
    /// All that is neither ignored nor off limits; nothing if that is too much. Adds the ignored files and
    /// folders that it passes to `ignored`. Throws Cancelled.
    std::optional<std::vector<FoundFile>> walk(std::set<std::string> &ignored, const Stop &stop) const;

    /// What a turn's first walk passed over.
    void rememberIgnored(std::set<std::string> paths) { m_ignoredAtFirst = std::move(paths); }
    /// Whether something may have been at the path then, unseen.
    bool wasIgnored(const std::string &path) const;

private:
    Config m_config;
    Policy m_policy;
    std::set<std::string> m_ignoredAtFirst;
};

} // namespace graft::checkpoints
