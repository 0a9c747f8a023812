#include "childrows.h"

#include "client/sessionlist.h"
#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/linkbutton.h"
#include "widgets/paint.h"
#include "widgets/toast.h"

#include <QMouseEvent>

namespace graft {
namespace {

using State = api::SubagentState;

constexpr size_t shownAtFirst = 10;

Ink inkOf(State state)
{
    if (state == State::Running)
        return Ink::Accent;
    if (state == State::Waiting || state == State::Interrupted)
        return Ink::Warning;
    return state == State::Failed ? Ink::Error : Ink::Muted;
}

int rankOf(State state)
{
    constexpr std::array pressing{State::Waiting, State::Running, State::Failed};
    return int(std::ranges::find(pressing, state) - pressing.begin());
}

QString figuresOf(const api::SubagentInfo &info)
{
    QStringList parts{qs(api::describe(info.state))};
    const int64_t end = info.isOver() ? info.endedAt : QDateTime::currentMSecsSinceEpoch();
    if (const int64_t elapsed = end - info.startedAt;
        info.startedAt != 0 && elapsed >= (info.isOver() ? 0 : 1000))
        parts << durationText(info.isOver() ? elapsed : elapsed / 1000 * 1000);
    if (info.cost)
        parts << costText(*info.cost);
    return parts.join(" · ");
}

class AgentMark : public QWidget
{
public:
    AgentMark() { setFixedSize(16, 16); }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        themeIcon("delegate").paint(&painter, rect());
    }
};

QLayout *identityOf(const api::Delegate &delegate, QWidget *mark)
{
    constexpr int characters = 14;
    auto *agent = new Label(printable(qs(delegate.agent)));
    auto *model = new Label(printable(qs(delegate.model)), Label::Small);
    // One width for all, so that the tasks line up.
    for (Label *label : {agent, model})
        label->setFixedWidth(characters * agent->fontMetrics().averageCharWidth());
    return row({mark, column({agent, model}, 0, {0, 3, 6, 3})}, 8);
}

class ChildRow : public QWidget
{
public:
    ChildRow(Context ctx, const std::optional<api::Delegate> &delegate, bool isNarrow)
        : m_ctx(std::move(ctx))
    {
        m_detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        m_figures->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        m_stop->setIcon(themeIcon("stop"));
        // So that the row keeps its height, and the figures of all rows line up.
        QSizePolicy staying = m_stop->sizePolicy();
        staying.setRetainSizeWhenHidden(true);
        m_stop->setSizePolicy(staying);
        m_first = delegate ? static_cast<QWidget *>(new AgentMark) : m_name;
        QLayout *words = nullptr;
        if (delegate && isNarrow)
            words = column(
                {row({identityOf(*delegate, m_first), stretch, m_figures}), row({m_name, stretch}), m_detail},
                0, {0, 2, 0, 4});
        else if (delegate)
            words = row({identityOf(*delegate, m_first),
                         {column({row({m_name, stretch}), m_detail}, 0, {0, 3, 0, 3}), 1},
                         m_figures},
                        10);
        else if (isNarrow)
            words = column({row({m_name, stretch}), row({m_figures, {m_detail, 1}})}, 0, {0, 4, 0, 4});
        else
            words = row({m_name, {m_detail, 1}, m_figures}, 10);
        setLayout(row({{words, 1}, m_stop}, 4, {28, 1, 4, 1}));
        connect(m_stop, &Button::clicked, this, [this] {
            m_ctx.emit<FocusComposer>();
            callFor<api::StopSubagent>(m_ctx, this, {m_info.parent, m_info.id}, {},
                                       toastFailure(m_ctx, Tr::tr("The sub-agent was not stopped: %1")));
        });
    }

    void present(const api::SubagentInfo &info)
    {
        m_info = info;
        const QString name = printable(qs(info.description));
        m_name->setLabel(name);
        const api::SessionInfo *session = m_ctx.get<SessionList>().find(info.id);
        m_name->setOpener(!session ? std::function<void()>()
                                   : [ctx = m_ctx, id = info.id, cwd = session->cwd] {
                                         // Later, since opening a session destroys this row.
                                         post([=] {
                                             if (ctx.isLive())
                                                 ctx.get<CurrentSession>().open(id, cwd);
                                         });
                                     });
        const QString place =
            info.checkout ? Tr::tr("Its changes are apart, on %1").arg(qs(info.checkout->branch)) : QString();
        m_detail->setText(printable(info.detail.empty() ? place : qs(info.detail)));
        m_detail->setToolTip(plainToolTip(
            (m_detail->text() + '\n' + qs(info.checkout ? info.checkout->folder : "")).trimmed()));
        m_figures->setText(figuresOf(info));
        m_figures->setInk(info.state == State::Running ? Ink::Muted : inkOf(info.state));
        m_name->setAccessibleDescription(m_figures->text());
        if (info.delegate) {
            const QString whole = printable(
                qs(fill("%1 · %2 · %3", info.delegate->agent, info.delegate->model, m_figures->text())));
            m_name->setAccessibleDescription(whole);
            m_detail->setHidden(m_detail->text().isEmpty());
            setToolTip(plainToolTip(name + '\n' + whole));
        }
        m_stop->setAccessibleName(Tr::tr("Stop %1").arg(name));
        m_stop->setToolTip(plainToolTip(m_stop->accessibleName()));
        m_stop->setVisible(!info.isOver());
        update();
    }

protected:
    void mousePressEvent(QMouseEvent *event) override
    {
        event->setAccepted(event->button() == Qt::LeftButton);
    }
    void mouseReleaseEvent(QMouseEvent *event) override
    {
        if (event->button() == Qt::LeftButton && rect().contains(event->pos()))
            m_name->click();
    }

    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        const int middle = m_first->geometry().center().y() + 1;
        if (m_info.state == State::Finished)
            themeIcon("check").paint(&painter, 9, middle - 7, 14, 14);
        else
            paintBox(painter, QRectF(12.5, middle - 3.5, 7, 7), 3.5, inkOf(m_info.state));
    }

private:
    Context m_ctx;
    api::SubagentInfo m_info;
    LinkButton *m_name = new LinkButton(Label::Strong);
    /// The sign of the state is level with it.
    QWidget *m_first = nullptr;
    Label *m_detail = new Label({}, Label::Small);
    Label *m_figures = new Label({}, Label::Small);
    Button *m_stop = new Button({}, Button::Flat);
};

class ChildRows : public QWidget
{
public:
    ChildRows(const Context &ctx, const Children &children, std::optional<std::string> callId, bool isNarrow)
        : m_ctx(ctx)
        , m_children(children)
        , m_callId(std::move(callId))
        , m_isNarrow(isNarrow)
    {
        setLayout(column({m_list, m_more}, 0));
        connect(m_more, &Button::clicked, this, [this] {
            m_limit += 10 * shownAtFirst;
            refresh();
        });
        m_clock.setInterval(Milliseconds(1000));
        m_clock.callOnTimeout(this, &ChildRows::refresh);
        listen<ChildrenChange>(ctx, this, [this] { refresh(); });
        connect(&ctx.get<SessionList>(), &SessionList::changed, this, &ChildRows::refresh);
        refresh();
    }

private:
    void refresh()
    {
        std::vector<const api::SubagentInfo *> shown;
        for (const api::SubagentInfo &info : m_children.all()) {
            if (m_callId.value_or(info.callId) == info.callId)
                shown.push_back(&info);
        }
        // Of too many, the most pressing stay, in their order.
        const size_t left = shown.size() - std::min(shown.size(), m_limit);
        std::ranges::sort(shown, {},
                          [](const api::SubagentInfo *info) { return std::pair(rankOf(info->state), info); });
        shown.resize(shown.size() - left);
        std::ranges::sort(shown);
        const int next = int(std::min(left, 10 * shownAtFirst));
        m_more->setText(Tr::tr("Show %n more", nullptr, next));
        m_more->setVisible(left > 0);

        // A row stays with its sub-agent, so that Stop cannot come to mean another under the keyboard.
        std::map<std::string, ChildRow *> rows;
        for (const api::SubagentInfo *info : shown) {
            const auto kept = m_rows.extract(info->key());
            ChildRow *one = kept ? kept.mapped() : new ChildRow(m_ctx, info->delegate, m_isNarrow);
            rows.emplace(info->key(), one);
        }
        for (const auto &[id, gone] : std::exchange(m_rows, rows)) {
            m_list->removeWidget(gone);
            gone->hide();
            gone->deleteLater();
        }
        for (int place = 0; const api::SubagentInfo *info : shown) {
            ChildRow *one = m_rows.at(info->key());
            if (!one->parentWidget())
                m_list->insertWidget(place, one);
            one->present(*info);
            ++place;
        }

        if (std::ranges::all_of(shown, &api::SubagentInfo::isOver))
            m_clock.stop();
        else if (!m_clock.isActive())
            m_clock.start();
    }

    Context m_ctx;
    const Children &m_children;
    std::optional<std::string> m_callId;
    bool m_isNarrow;
    size_t m_limit = shownAtFirst;
    QBoxLayout *m_list = column({}, 0);
    Button *m_more = new Button({}, Button::Flat);
    std::map<std::string, ChildRow *> m_rows;
    QTimer m_clock;
};

} // namespace

QWidget *makeChildRows(const Context &ctx, const Children &children, std::optional<std::string> callId,
                       bool isNarrow)
{
    return new ChildRows(ctx, children, std::move(callId), isNarrow);
}

} // namespace graft
