#pragma once

#include <QAbstractButton>

namespace graft {

/// A picture, shrunk to fit, that fills the window when clicked. It is decoded on a pool thread. Only PNG,
/// JPEG, GIF, WebP and BMP of up to 64 million pixels are read; in place of anything else it says so.
class ImageView : public QAbstractButton
{
    Q_OBJECT

public:
    ImageView(QByteArray bytes, const QString &name, QSize largest, QWidget *parent = nullptr);

    /// Null until it is decoded, and if it cannot be.
    const QPixmap &picture() const { return m_picture; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, 0}; }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void enlarge();

    QByteArray m_bytes;
    QSize m_largest;
    QPixmap m_picture;
    QString m_status;
};

} // namespace graft
