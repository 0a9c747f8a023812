#pragma once

#include "api/settings.h"
#include "kernel/context.h"

class QWidget;

namespace graft {

using SectionFilter = std::function<bool(const api::SettingsSection &)>;

/// The titled forms of the host's settings sections and this desktop's preferences that `wanted` accepts, by
/// their order. They follow changes and save each edit. The plugin must inject Connection and Preferences.
/// With no section to show, it shows `whenEmpty`.
QWidget *settingsForms(const Context &ctx, SectionFilter wanted, const QString &whenEmpty = {});

} // namespace graft
