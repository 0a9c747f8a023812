#include "statusline.h"

#include "client/turnwording.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft {
namespace {

class StatusLine : public QWidget
{
public:
    StatusLine(const Context &ctx, const CurrentSession &current)
        : m_current(current)
        , m_connection(ctx.get<Connection>())
    {
        setLayout(column({m_text}, 0, {16, 0, 0, 0}));
        m_clock.callOnTimeout(this, &StatusLine::refresh);
        connect(&current, &CurrentSession::changed, this, &StatusLine::refresh);
        listen<ConnectionChange>(ctx, this, [this] { refresh(); });
        refresh();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        paintBox(painter, QRectF(1, (fontMetrics().height() - 7) / 2.0, 7, 7), 3.5,
                 m_isHeldUp ? Ink::Warning : Ink::Accent);
    }

private:
    void refresh()
    {
        const Conversation::Status &status = m_current.conversation().status();
        const bool isBusy = status.turnStartedAt || !m_current.starting().empty();
        const bool isHeldUp =
            !m_connection.isConnected() || status.retry || !status.approvals.empty() || status.questions;
        showText(m_text, isBusy ? activityText(status, m_connection.isConnected()) : QString());
        if (isBusy)
            m_clock.start(Milliseconds(500));
        else
            m_clock.stop();
        if (std::exchange(m_isHeldUp, isHeldUp) != isHeldUp)
            update();
    }

    const CurrentSession &m_current;
    const Connection &m_connection;
    Label *m_text = paragraph();
    QTimer m_clock;
    bool m_isHeldUp = false;
};

} // namespace

QWidget *makeStatusLine(const Context &ctx, const CurrentSession &current)
{
    return new StatusLine(ctx, current);
}

} // namespace graft
