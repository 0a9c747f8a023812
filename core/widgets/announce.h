#pragma once

class QString;
class QWidget;

namespace graft {

/// Has a screen reader speak the text, or the start of a long one, without moving the focus.
void announce(QWidget *source, const QString &text);

} // namespace graft
