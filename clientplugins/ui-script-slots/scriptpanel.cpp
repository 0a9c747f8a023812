#include "scriptpanel.h"

#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

#include <QElapsedTimer>
#include <QScrollArea>

namespace graft {
namespace {

using ScriptPhase = api::ClientScriptState::Phase;

constexpr int pageWidth = 740;
constexpr int widestInline = 320;
constexpr qint64 longestRestMs = 2000;

class PluginMark : public QWidget
{
public:
    explicit PluginMark(const QString &words)
    {
        setAccessibleName(words);
        setToolTip(plainToolTip(words));
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    }

    QSize sizeHint() const override { return {fontMetrics().height() - 3, fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        themeIcon("plugin-mark").paint(&painter, rect());
    }
};

// It lets the colour of the pane behind it through.
class ClearScroll : public QScrollArea
{
public:
    /// `share` is how much of the window's height it may ask for.
    ClearScroll(QWidget *content, double share)
        : m_share(share)
    {
        setFrameShape(NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setWidgetResizable(true);
        setWidget(content);
        content->setAutoFillBackground(false);
        viewport()->setAutoFillBackground(false);
        setSizePolicy(QSizePolicy::Preferred, share > 0 ? QSizePolicy::Maximum : QSizePolicy::Expanding);
    }

    QSize sizeHint() const override
    {
        const QSize hint = widget()->sizeHint();
        const int height = widget()->hasHeightForWidth() ? widget()->heightForWidth(width()) : hint.height();
        return QSize(hint.width(), height).boundedTo({widestInline, int(window()->height() * m_share)});
    }
    QSize minimumSizeHint() const override { return {0, 0}; }

protected:
    bool event(QEvent *event) override
    {
        const bool isHandled = QScrollArea::event(event);
        if (m_share > 0 && (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize))
            updateGeometry();
        return isHandled;
    }

private:
    double m_share;
};

} // namespace

ScriptPanel::ScriptPanel(ScriptViewPtr view, Fit fit)
    : m_view(std::move(view))
    , m_fit(fit)
    , m_link(*m_view->entry().link)
{
    setSizePolicy(QSizePolicy::Preferred, fit == Page ? QSizePolicy::Expanding : QSizePolicy::Maximum);
    m_due.setSingleShot(true);
    m_due.callOnTimeout(this, &ScriptPanel::draw);
    connect(m_view.get(), &ScriptView::changed, this, &ScriptPanel::review);
    connect(&m_link, &ScriptLink::changed, this, &ScriptPanel::review);
    m_link.slots.declare<slot::NodeKinds>(this, [this] { review(); });
}

// Not before it has a parent, whose layout says whether it is in a bar.
void ScriptPanel::build()
{
    const auto *outer = qobject_cast<QBoxLayout *>(parentWidget()->layout());
    const bool isInBar = m_fit != Page && outer && outer->direction() == QBoxLayout::LeftToRight;
    const QString author = printable(qs(m_link.name()));
    const QString credit = Tr::tr("Plugin: %1").arg(author);
    m_nodes = new NodeBox({m_link.slots, author,
                           [this](const std::string &handler, Json value) {
                               m_view->send(m_drawnFrame, handler, std::move(value));
                           },
                           isInBar});
    QBoxLayout *signature = row({new PluginMark(credit)}, 5);
    if (!isInBar)
        signature->addWidget(new Label(credit, Label::Small), 1);

    if (m_fit == Page) {
        m_content =
            new ClearScroll(holding(centered(column({m_nodes, stretch}, 0), pageWidth, {16, 16, 16, 8})), 0);
        m_state = new StateView({});
        m_state->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        connect(m_state, &StateView::triggered, &m_link, &ScriptLink::restart);
        setLayout(column({{m_content, 1}, {m_state, 1}, centered(signature, pageWidth, {16, 8, 16, 8})}, 0));
        return;
    }
    const bool isAlone = slotCatalog().contains(m_view->entry().described.slot)
                         && slotCatalog().at(m_view->entry().described.slot).kind == SlotKind::Single;
    m_content = new ClearScroll(m_nodes, isInBar ? 0.08 : m_fit == Body || isAlone ? 0.7 : 0.3);
    m_problem = new Label({}, Label::Failure);
    m_restart = new Button(Tr::tr("Restart"), Button::Flat);
    connect(m_restart, &Button::clicked, &m_link, &ScriptLink::restart);
    QBoxLayout *failure = row({{m_problem, 1}, m_restart});
    m_problem->setMaximumWidth(isInBar ? widestInline / 2 : QWIDGETSIZE_MAX);
    setLayout(isInBar ? row({signature, m_content, failure}, 5)
                      : column({m_content, failure, signature}, 6,
                               m_fit == Body ? QMargins() : QMargins(12, 6, 12, 6)));
}

std::string ScriptPanel::problem() const
{
    return m_link.phase == ScriptPhase::Failed ? m_link.problem : m_view->frame().problem;
}

void ScriptPanel::review()
{
    if (!m_due.isActive())
        m_due.start(0);
}

void ScriptPanel::showEvent(QShowEvent *)
{
    review();
}

void ScriptPanel::draw()
{
    if (!m_link.ctx.isLive() || !parentWidget())
        return;
    const api::ViewFrame &frame = m_view->frame();
    const QString fault = printable(qs(problem()));
    m_wasStopped = m_link.phase == ScriptPhase::Failed || (m_wasStopped && !m_view->isCurrent());
    const bool hasNodes = !m_wasStopped && fault.isEmpty() && !frame.node.is_null();
    if (m_fit != Page)
        setHidden(!hasNodes && fault.isEmpty());
    if (!isVisible())
        return;
    if (!m_link.nextDraw.hasExpired())
        return m_due.start(int(m_link.nextDraw.remainingTime()));
    QElapsedTimer spent;
    spent.start();
    if (!m_nodes)
        build();

    // The widgets stay behind a fault, with what the user has typed in them.
    if (fault.isEmpty() && !m_wasStopped) {
        m_drawnFrame = frame.number;
        m_nodes->setNodes({&frame.node, size_t(hasNodes)});
    }
    m_content->setVisible(hasNodes);
    showState(fault, hasNodes);

    // However slow the machine, most of its time is left for the user. Layout and painting come later.
    const auto rest = [link = &m_link, spent] {
        link->nextDraw.setRemainingTime(std::min(2 * spent.elapsed(), longestRestMs));
    };
    rest();
    QTimer::singleShot(0, &m_link, rest);
}

void ScriptPanel::showState(const QString &fault, bool hasNodes)
{
    const bool hasStopped = m_link.phase == ScriptPhase::Failed;
    if (m_fit != Page) {
        showText(m_problem, fault);
        m_restart->setVisible(hasStopped);
        return;
    }
    m_state->setHidden(hasNodes);
    if (hasStopped)
        m_state->setState({{}, Tr::tr("This plugin has stopped"), fault, Tr::tr("Restart"), true});
    else if (!fault.isEmpty())
        m_state->setState({{}, Tr::tr("This plugin's view cannot be shown"), fault, {}, true});
    else if (!hasNodes)
        m_state->setState(
            {"plugin-mark", m_view->isCurrent() ? Tr::tr("Nothing to show") : Tr::tr("Loading…")});
}

} // namespace graft
