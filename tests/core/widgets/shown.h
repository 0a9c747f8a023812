#pragma once

#include "support/wait.h"
#include "widgets/label.h"
#include "widgets/transcriptview.h"

#include <QScrollBar>

namespace graft::test {

using Item = TranscriptItem;

/// A shown view whose reading column starts at `left`, with its first line of text at `firstLine`.
struct Shown : TranscriptView
{
    static constexpr int left = 30;
    static constexpr int firstLine = 22;

    Shown()
    {
        resize(columnWidth + 2 * left + verticalScrollBar()->sizeHint().width(), 400);
        show();
    }

    /// Shows what is pending, as the frame timer would.
    void frame()
    {
        QEvent request(QEvent::LayoutRequest);
        QApplication::sendEvent(viewport(), &request);
    }

    void addMessages(int count, const std::string &prefix = "m")
    {
        for (int number = 0; number < count; ++number)
            append(fill("%1%2", prefix, number), Item::markdown(fill("Message %1", number)));
        frame();
    }

    void drag(QPoint from, QPoint to)
    {
        QTest::mousePress(viewport(), Qt::LeftButton, {}, from);
        QTest::mouseMove(viewport(), to);
        QTest::mouseRelease(viewport(), Qt::LeftButton, {}, to);
    }

    QImage picture() { return viewport()->grab().toImage(); }
    int pixelsOf(Ink ink)
    {
        const QImage image = picture().convertToFormat(QImage::Format_RGB32);
        const auto *pixels = reinterpret_cast<const QRgb *>(image.constBits());
        return int(std::count(pixels, pixels + image.width() * image.height(), themeColor(ink).rgb()));
    }
};

inline Item labelCard(const QString &text)
{
    return Item::card([text] { return new Label(text); });
}

} // namespace graft::test
