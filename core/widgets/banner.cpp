#include "banner.h"

#include "button.h"
#include "layouts.h"
#include "paint.h"

namespace graft {

Banner::Banner()
    : Panel(Ink::Raised, Qt::BottomEdge)
    , m_label(paragraph({}, Label::Body))
{
    m_label->setInk(Ink::Warning);
    auto *dismiss = new Button({}, Button::Flat);
    dismiss->setIcon(themeIcon("close"));
    dismiss->setAccessibleName(Tr::tr("Dismiss"));
    connect(dismiss, &Button::clicked, this, &QWidget::hide);
    setLayout(row({{m_label, 1}, dismiss}, 8, {20, 6, 12, 6}));
    hide();
}

void Banner::setNews(const QString &news)
{
    if (std::exchange(m_news, news) == news)
        return;
    showText(m_label, news);
    // Shown with no parent it would be a window of its own, so it is left to appear with its layout.
    if (isWindow() && !news.isEmpty())
        setAttribute(Qt::WA_WState_ExplicitShowHide, false);
    else
        setHidden(news.isEmpty());
}

} // namespace graft
