#include "linkbutton.h"

#include "layouts.h"

#include <QDesktopServices>
#include <QPainter>
#include <QUrl>

namespace graft {

LinkButton::LinkButton(Label::Role role)
    : m_label(new Label({}, role))
{
    setLayout(row({m_label}, 0, {0, 1, 0, 1}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setAttribute(Qt::WA_Hover);
    setOpener({});
    connect(this, &LinkButton::clicked, this, [this] {
        if (m_open)
            m_open();
    });
}

void LinkButton::setLabel(const QString &text)
{
    showText(m_label, text);
    rename();
    // Showing one that has no parent yet would open a window.
    if (parentWidget())
        setVisible(!text.isEmpty());
}

void LinkButton::setOpener(std::function<void()> open)
{
    m_open = std::move(open);
    m_label->setElideMode(m_open ? Qt::ElideMiddle : Qt::ElideRight);
    setCursor(m_open ? Qt::PointingHandCursor : Qt::ArrowCursor);
    setFocusPolicy(m_open ? Qt::TabFocus : Qt::NoFocus);
    rename();
}

QString LinkButton::label() const
{
    return m_label->text();
}

void LinkButton::rename()
{
    setAccessibleName(m_open ? Tr::tr("Open %1").arg(label()) : label());
}

void LinkButton::setWebAddress(const QString &address)
{
    const QUrl url(address);
    if (!url.isValid() || (url.scheme() != "https" && url.scheme() != "http"))
        return;
    setOpener([url] { QDesktopServices::openUrl(url); });
    setToolTip(plainToolTip(url.toEncoded()));
}

void LinkButton::paintEvent(QPaintEvent *)
{
    if (m_open && (underMouse() || hasFocus()))
        QPainter(this).fillRect(0, height() - 1, width(), 1, themeColor(Ink::Accent));
}

} // namespace graft
