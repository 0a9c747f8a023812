#include "api/schedules.h"
#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "widgets/boundedscroll.h"
#include "widgets/layouts.h"
#include "widgets/overlay.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

#include <QLineEdit>

namespace graft {
namespace {

using SchedulesChange = Emit<"ui-schedule/change">;
/// Nothing until the host has answered.
using Schedules = std::optional<std::vector<api::ScheduleStatus>>;

class ScheduleDialog : public Overlay
{
public:
    ScheduleDialog(const Context &ctx, const Schedules &schedules)
        : Overlay(ctx, Tr::tr("Scheduled prompts"), 620)
        , m_ctx(ctx)
        , m_schedules(schedules)
    {
        auto *close = new Button({}, Button::Flat);
        close->setIcon(themeIcon("close"));
        close->setAccessibleName(Tr::tr("Close"));
        m_prompt->setAccessibleName(Tr::tr("Prompt"));
        m_prompt->setPlaceholderText(Tr::tr("What to send to this session"));
        m_when->setAccessibleName(Tr::tr("When"));
        m_when->setPlaceholderText(Tr::tr("When: in 10m, at 14:30, every 2h, every 1d at 09:00"));
        body()->addLayout(column(
            {row({{new Label(accessibleName(), Label::Title), 1}, close}),
             paragraph(Tr::tr("Graft sends them while it runs, with each session's own permissions. One that "
                              "was missed is sent once, when Graft next starts.")),
             new BoundedScroll(holding(m_list, new Panel(Ink::Background))), 4, m_prompt,
             row({{m_when, 1}, m_add}), m_failure},
            8, {20, 14, 20, 18}));

        connect(close, &Button::clicked, this, &Overlay::dismiss);
        connect(m_add, &Button::clicked, this, &ScheduleDialog::add);
        connect(m_prompt, &QLineEdit::returnPressed, m_when, qOverload<>(&QWidget::setFocus));
        connect(m_when, &QLineEdit::returnPressed, m_add, &Button::click);
        for (const QLineEdit *field : {m_prompt, m_when})
            connect(field, &QLineEdit::textChanged, this, [this] { offerToAdd(); });
        listen<SchedulesChange>(ctx, this, [this] { showList(); });
        m_failure->hide();
        m_prompt->show();
        m_prompt->setFocus();
        offerToAdd();
        showList();
    }

private:
    void offerToAdd()
    {
        m_add->setEnabled(!m_prompt->text().trimmed().isEmpty() && !m_when->text().trimmed().isEmpty());
    }

    void showList()
    {
        clearLayout(m_list);
        if (!m_schedules || m_schedules->empty())
            return m_list->addWidget(
                paragraph(m_schedules ? Tr::tr("Nothing is scheduled.") : Tr::tr("Loading…"), Label::Body));
        for (const api::ScheduleStatus &status : *m_schedules)
            m_list->addLayout(lineFor(status));
    }

    QLayout *lineFor(const api::ScheduleStatus &status)
    {
        const api::Schedule &schedule = status.schedule;
        auto *prompt = new Label(printable(qs(firstBytes(schedule.prompt, 500))));
        prompt->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        const api::SessionInfo *session = m_ctx.get<SessionList>().find(schedule.sessionId);
        const QString where = schedule.sessionId == m_ctx.get<CurrentSession>().id()
                                  ? Tr::tr("This session")
                                  : printable(titleText(session ? session->title : schedule.sessionId));
        QBoxLayout *words = column({prompt, new Label(qs(status.timing) + " · " + where, Label::Small)}, 2);
        if (!status.problem.empty())
            words->addWidget(paragraph(sentenceOf(status.problem), Label::Failure));
        auto *remove = new Button(Tr::tr("Remove"), Button::Flat);
        remove->setAccessibleDescription(prompt->text());
        connect(remove, &Button::clicked, this, [this, id = schedule.id] {
            m_prompt->setFocus();
            callFor<api::RemoveSchedule>(m_ctx, this, {id}, {}, showFailure());
        });
        return row({{words, 1}, remove});
    }

    void add()
    {
        auto &current = m_ctx.get<CurrentSession>();
        const api::ScheduleRequest request{current.id(), m_when->text().toStdString(),
                                           m_prompt->text().toStdString()};
        m_failure->hide();
        m_when->setFocus();
        m_add->setEnabled(false);
        const auto clear = [this](const auto &) {
            m_prompt->clear();
            m_when->clear();
            m_prompt->setFocus();
        };
        if (!current.isBlank())
            return callFor<api::AddSchedule>(m_ctx, this, request, clear, showFailure());
        // Only a first message makes the session, with all that was chosen for it.
        const auto begin = [&current, request, clear](Nothing nothing) {
            current.send(api::userMessage(fill("/schedule %1 %2", request.when, request.prompt)));
            clear(nothing);
        };
        callFor<api::CheckSchedule>(m_ctx, this, request, begin, showFailure());
    }

    OnFailure showFailure()
    {
        return [this](const std::string &message) {
            showText(m_failure, sentenceOf(message));
            offerToAdd();
        };
    }

    Context m_ctx;
    const Schedules &m_schedules;
    QBoxLayout *m_list = column({}, 10, {0, 6, 0, 6});
    QLineEdit *m_prompt = new QLineEdit;
    QLineEdit *m_when = new QLineEdit;
    Button *m_add = new Button(Tr::tr("Schedule"), Button::Primary);
    Label *m_failure = paragraph({}, Label::Failure);
};

QWidget *makeScheduleButton(const Context &ctx, const Schedules &schedules, const slot::Action &open)
{
    auto *button = new Button({}, Button::Flat);
    button->setIcon(themeIcon("clock"));
    button->setAccessibleName(open.text);
    button->setToolTip(open.text);
    QObject::connect(button, &Button::clicked, button, open.run);
    const CurrentSession *current = &ctx.get<CurrentSession>();
    const auto refresh = [button, current, &schedules] {
        const auto isOwn = [&](const api::ScheduleStatus &one) {
            return one.schedule.sessionId == current->id();
        };
        const auto count = schedules ? std::ranges::count_if(*schedules, isOwn) : 0;
        button->setText(QString::number(count));
        button->setHidden(count == 0);
    };
    QWidget *holder = holding(row({button}, 0));
    QObject::connect(current, &CurrentSession::opened, button, refresh);
    listen<SchedulesChange>(ctx, button, refresh);
    refresh();
    return holder;
}

void apply(Context ctx, Slots &slots, Connection &connection, CurrentSession &, SessionList &)
{
    auto &schedules = ctx.make<Schedules>();
    connection.watch<api::WatchSchedules>(ctx, [ctx, &schedules](std::vector<api::ScheduleStatus> now) {
        schedules = std::move(now);
        ctx.emit<SchedulesChange>();
    });
    const slot::Action open{
        Tr::tr("Show scheduled prompts"), {}, [ctx, &schedules] { new ScheduleDialog(ctx, schedules); }};
    slots.fill<slot::Actions>(ctx, "schedule", open);
    slots.fill<slot::SessionHeaderActions>(
        ctx, "schedule", [ctx, &schedules, open] { return makeScheduleButton(ctx, schedules, open); });
}

GRAFT_PLUGIN("ui-schedule", apply)

} // namespace
} // namespace graft
