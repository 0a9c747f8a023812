#pragma once

#include "findings.h"

class QWidget;

namespace graft::discover {

/// The tab of the Plugins page. It looks again whenever it is shown.
QWidget *makeImportView(Findings &findings);

} // namespace graft::discover
