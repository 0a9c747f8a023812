#pragma once

#include "support/scratch.h"

namespace graft::test {

/// Runs a shell script in the workspace, outside Graft, and returns its output. Throws if a command fails.
inline std::string shell(const Scratch &user, const std::string &script)
{
    Program program;
    program.setWorkingDirectory(qs(user.work.string()));
    program.start("bash", {"-ec", qs(script)});
    const Outcome outcome = program.finish();
    if (outcome.code != 0)
        throw Error("%1 failed: %2%3", script, outcome.out, outcome.err);
    return std::string(trimmed(outcome.out));
}

inline void setGitIdentity(const Scratch &user)
{
    user.write(user.home / ".gitconfig",
               "[user]\nname = Tester\nemail = tester@example.org\n[init]\ndefaultBranch = main\n");
}

} // namespace graft::test
