#pragma once

#include "loader/profile.h"

namespace graft {

/// Runs one tree of the profile on the application's event loop until AppExit, SIGINT, SIGTERM or SIGHUP,
/// then unloads it and returns the exit code. A second signal ends the process at once.
int runProfile(const Launch &launch, Side side);

/// An application without GLib's event loop, which is slower. It keeps a reference to `argc`.
std::unique_ptr<QCoreApplication> makePlainApplication(int &argc, char **argv);

/// Runs the body of main, with warnings and any error that it throws going to stderr as "graft: …".
int reportingErrors(const std::function<int()> &body);

} // namespace graft
