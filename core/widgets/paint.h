#pragma once

#include "client/printable.h"
#include "theme.h"

#include <QIcon>
#include <QPainter>
#include <optional>

namespace graft {

constexpr int controlRadius = 7;
constexpr int cardRadius = 10;

/// A rounded box, with a hairline just inside `rect` if it has a border.
void paintBox(QPainter &painter, const QRectF &rect, qreal radius, std::optional<Ink> fill,
              std::optional<Ink> border = {});

/// An icon of resources/icons, by its name without ".svg". It takes its colour from the theme in force
/// whenever it is drawn.
QIcon themeIcon(const QString &name, Ink ink = Ink::Muted);

} // namespace graft
