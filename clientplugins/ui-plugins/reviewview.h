#pragma once

#include "api/packages.h"
#include "widgets/dialog.h"

namespace graft {

void addSections(QBoxLayout *layout, const std::vector<api::ReviewSection> &sections);

/// Shows what a package brings, and runs `accepted` if the user agrees.
Dialog *askAboutPackage(const Context &ctx, const api::InstallProgress &question,
                        std::function<void()> accepted);

} // namespace graft
