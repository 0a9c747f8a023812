#pragma once

#include "label.h"

#include <QBoxLayout>

namespace graft {

/// A widget, a nested layout, a gap in pixels, or Stretch.
struct LayoutPart
{
    struct Stretch
    {};

    LayoutPart(QWidget *widget, int stretch = 0)
        : what(widget)
        , stretch(stretch)
    {}
    LayoutPart(QLayout *layout, int stretch = 0)
        : what(layout)
        , stretch(stretch)
    {}
    LayoutPart(int gap)
        : what(gap)
    {}
    LayoutPart(Stretch)
        : what(Stretch())
    {}

    std::variant<QWidget *, QLayout *, int, Stretch> what;
    int stretch = 0;
};
inline constexpr LayoutPart::Stretch stretch;

QBoxLayout *row(std::initializer_list<LayoutPart> parts, int spacing = 8, QMargins margins = {});
QBoxLayout *column(std::initializer_list<LayoutPart> parts, int spacing = 8, QMargins margins = {});

/// Gives `widget` the layout, and returns it.
QWidget *holding(QLayout *layout, QWidget *widget = new QWidget);
/// Keeps the content to a reading column in the middle.
QBoxLayout *centered(QLayout *content, int width, QMargins margins);
/// Scrolls the content when it is taller than its room.
QWidget *scrolling(QWidget *content);
/// A page that scrolls when its column is taller than the window.
QWidget *scrollingPage(QLayout *content, int width = 640);
/// Removes everything. The widgets are deleted later, so one of them may be the caller. What is
/// added in their place before the event loop goes on is laid out in one pass.
void clearLayout(QLayout *layout);

/// A label that wraps and can be selected.
Label *paragraph(const QString &text = {}, Label::Role role = Label::Muted);
/// Sets the text, and hides the label while there is none.
void showText(Label *label, const QString &text);

} // namespace graft
