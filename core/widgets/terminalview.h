#pragma once

#include "api/terminal.h"
#include "kernel/context.h"

#include <QAbstractScrollArea>

namespace graft {

/// Shows a terminal of the host, gives it its size, and types into it. It takes every key but those with both
/// Ctrl and Shift, and a few of the window's.
class TerminalView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    /// `ctx` has injected the Connection.
    TerminalView(Context ctx, std::string terminalId);

    /// The lines on show.
    QString text() const;
    QSize sizeHint() const override;

Q_SIGNALS:
    void exited(int code);
    /// The host no longer has the terminal.
    void lost(const QString &reason);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void inputMethodEvent(QInputMethodEvent *event) override;
    QVariant inputMethodQuery(Qt::InputMethodQuery query) const override;
    bool focusNextPrevChild(bool) override { return false; }
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void follow(std::optional<int64_t> top);
    void present(api::TerminalFrame frame);
    void send(api::TerminalInput input);
    void type(api::TerminalInput input);
    bool sendMouse(api::TerminalInput::Kind kind, int button, const QSinglePointEvent &event);
    void sendSize();
    void copy();
    void paste();
    QRectF cellsAt(api::TerminalPlace place, int width) const;
    api::TerminalPlace placeAt(QPointF position) const;

    Context m_ctx;
    std::string m_id;
    /// Replacing it ends the stream.
    std::unique_ptr<QObject> m_stream;
    std::optional<int64_t> m_wantedTop;
    bool m_isFirstFrame = true;
    api::TerminalFrame m_frame;
    std::vector<api::TerminalLine> m_lines;
    std::pair<api::TerminalPlace, api::TerminalPlace> m_selection;
    QString m_composing;
    int m_wheel = 0;
};

} // namespace graft
