#pragma once

#include "api/mcpapps.h"

#include <QSize>

// What an app is told about the window.
namespace graft {

/// In CSS pixels.
inline constexpr int maxInlineHeight = 720;

bool isDarkTheme();
/// Qt's pixels to a CSS pixel.
double appZoom();

/// The part of `hostContext` that can change. `size` is in CSS pixels.
Json changingContext(QSize size, bool isFullScreen);

/// The answer to "ui/initialize".
Json greetingFor(const api::OpenedApp &app, const api::AppCsp &granted, const Json &changing);

} // namespace graft
