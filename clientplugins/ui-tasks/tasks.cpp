#include "api/jobs.h"
#include "widgets/card.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/outputview.h"
#include "widgets/paint.h"
#include "widgets/rowlist.h"
#include "widgets/stateview.h"
#include "widgets/subagentslots.h"
#include "widgets/toast.h"

// The open session's background jobs.
namespace graft {
namespace {

using JobsChange = Emit<"ui-tasks/change">;

struct JobList
{
    int running() const
    {
        return int(std::ranges::count(jobs, api::JobState::Running, &api::JobInfo::state));
    }

    /// Newest first.
    std::vector<api::JobInfo> jobs;
    bool isLoaded = false;
    std::string problem;
    /// The stream is open while this lives.
    std::unique_ptr<QObject> watcher;
};

ListRow rowOf(const api::JobInfo &job)
{
    if (job.state == api::JobState::Running)
        return {.title = qs(job.command), .hint = Tr::tr("running"), .mark = Ink::Accent};
    if (job.state == api::JobState::Killed)
        return {.title = qs(job.command), .hint = Tr::tr("stopped"), .mark = Ink::Muted};
    return {.title = qs(job.command),
            .hint = Tr::tr("exit %1").arg(job.exitCode.value_or(0)),
            .mark = job.exitCode == 0 ? Ink::Muted : Ink::Error};
}

class TasksTab : public QStackedWidget
{
public:
    TasksTab(Context ctx, const JobList &jobs)
        : m_ctx(std::move(ctx))
        , m_jobs(jobs)
    {
        m_list->setMaximumRows(6);
        m_list->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
        m_output->setAccessibleName(Tr::tr("Output of the task"));
        m_output->setMaximumLines(OutputView::keptLines);
        m_output->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        m_stop->setIcon(themeIcon("stop"));
        m_stop->setAccessibleName(Tr::tr("Stop the task"));
        auto *card = new Card;
        card->header()->addWidget(m_command, 1);
        card->header()->addWidget(m_stop);
        card->body()->addWidget(m_output);
        addWidget(m_state);
        addWidget(holding(column({m_list, {card, 1}}, 8, {12, 12, 12, 12})));

        connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, &TasksTab::showChosen);
        connect(m_stop, &Button::clicked, this, [this] {
            callFor<api::KillJob>(m_ctx, this, {m_ctx.get<CurrentSession>().id(), m_shown.id}, {},
                                  toastFailure(m_ctx, Tr::tr("The task was not stopped: %1")));
        });
        listen<JobsChange>(m_ctx, this, [this] { refresh(); });
        refresh();
    }

private:
    void refresh()
    {
        const std::vector<api::JobInfo> &jobs = m_jobs.jobs;
        setCurrentIndex(jobs.empty() ? 0 : 1);
        if (!m_jobs.problem.empty())
            m_state->setState({.title = Tr::tr("The tasks cannot be listed"),
                               .detail = qs(m_jobs.problem),
                               .isFailure = true});
        else if (!m_jobs.isLoaded)
            m_state->setState({.title = Tr::tr("Loading…")});
        else
            m_state->setState(
                {"square", Tr::tr("No tasks"),
                 Tr::tr(
                     "Sub-agents appear here, and commands that the agent runs in the background, such as a server or a long build.")});

        std::vector<ListRow> rows;
        std::ranges::transform(jobs, std::back_inserter(rows), rowOf);
        const auto isSame = [](const ListRow &one, const ListRow &other) {
            return one.title == other.title && one.hint == other.hint;
        };
        if (!std::ranges::equal(rows, m_list->rows(), isSame)) {
            // A job that is being watched stays on show when another starts.
            const auto kept = std::ranges::find(jobs, m_shown.id, &api::JobInfo::id);
            const bool isKept =
                kept != jobs.end()
                && (kept->state == api::JobState::Running || rows.size() == m_list->rows().size());
            const QSignalBlocker quiet(m_list->selectionModel());
            m_list->setRows(std::move(rows));
            m_list->setCurrentRow(isKept ? int(kept - jobs.begin()) : 0);
        }
        showChosen();
    }

    void showChosen()
    {
        const auto row = size_t(m_list->currentIndex().row());
        if (row >= m_jobs.jobs.size())
            return;
        const api::JobInfo &job = m_jobs.jobs[row];
        m_command->setText(printable(qs(job.command)));
        m_stop->setVisible(job.state == api::JobState::Running);
        if (const size_t known = job.id == m_shown.id ? overlapOf(m_shown.output, job.output) : 0; known > 0)
            m_output->append(std::string_view(job.output).substr(known));
        else
            m_output->setOutput(job.output);
        m_shown = job;
    }

    // The host sends the output's tail each time. Adding only what is new keeps earlier lines and the
    // selection.
    static size_t overlapOf(std::string_view before, std::string_view now)
    {
        for (size_t length = std::min(before.size(), now.size()); length > 0; --length) {
            if (before.ends_with(now.substr(0, length)))
                return length == before.size() || length >= 256 ? length : 0;
        }
        return 0;
    }

    Context m_ctx;
    const JobList &m_jobs;
    api::JobInfo m_shown;
    StateView *m_state = new StateView({});
    RowList *m_list = new RowList(Tr::tr("Tasks"));
    Label *m_command = new Label({}, Label::Mono);
    Button *m_stop = new Button(Tr::tr("Stop"), Button::Flat);
    OutputView *m_output = new OutputView;
};

QWidget *makeTasks(const Context &ctx, Slots &slots, const JobList &list)
{
    auto *jobs = new TasksTab(ctx, list);
    auto *agents = Outlet::covering<slot::TaskAgents>(slots, new QWidget);
    QWidget *both = holding(column({{agents, 1}, {jobs, 1}}, 0));
    const auto share = [=, &slots, &list] {
        const bool hasAgents = slots.claimant<slot::TaskAgents>() != nullptr;
        agents->setVisible(hasAgents);
        jobs->setVisible(!hasAgents || !list.jobs.empty() || !list.problem.empty());
    };
    slots.declare<slot::TaskAgents>(both, share);
    listen<JobsChange>(ctx, both, share);
    return both;
}

void watchJobs(const Context &ctx, JobList &list)
{
    list = {.watcher = std::make_unique<QObject>()};
    ctx.emit<JobsChange>();
    const auto watch = [ctx, &list, id = ctx.get<CurrentSession>().id()](Stop stop) {
        const auto take = [ctx, &list, stop](std::vector<api::JobInfo> jobs) {
            if (stop.stop_requested())
                return;
            std::ranges::reverse(jobs);
            list.jobs = std::move(jobs);
            list.isLoaded = true;
            ctx.emit<JobsChange>();
        };
        return ctx.get<Connection>().follow<api::WatchJobs>([id] { return api::SessionRef{id}; }, take, stop);
    };
    spawnFor(ctx, list.watcher.get(), "watching jobs", watch, [ctx, &list](const std::string &problem) {
        list.jobs.clear();
        list.problem = problem;
        ctx.emit<JobsChange>();
    });
}

void apply(Context ctx, Slots &slots, Connection &, CurrentSession &current)
{
    auto &list = ctx.make<JobList>();
    ctx.connect(&current, &CurrentSession::opened, [ctx, &list] { watchJobs(ctx, list); });
    watchJobs(ctx, list);

    const auto show = [&slots] { slots.choose<slot::Details>("tasks"); };
    slots.fill<slot::Details>(
        ctx, "tasks", {Tr::tr("Tasks"), [ctx, &slots, &list] { return makeTasks(ctx, slots, list); }}, 90);
    slots.fill<slot::Actions>(ctx, "tasks",
                              {Tr::tr("Show the background tasks"), Qt::CTRL | Qt::SHIFT | Qt::Key_J, show});
    slots.fill<slot::SessionHeaderActions>(ctx, "tasks", [ctx, &list, show] {
        auto *button = new Button({}, Button::Flat);
        button->setIcon(themeIcon("dot", Ink::Accent));
        QObject::connect(button, &Button::clicked, button, show);
        QWidget *holder = holding(row({button}));
        const auto refresh = [button, &list] {
            button->setText(Tr::tr("Tasks: %1").arg(list.running()));
            button->setVisible(list.running() > 0);
        };
        listen<JobsChange>(ctx, button, refresh);
        refresh();
        return holder;
    });
}

GRAFT_PLUGIN("ui-tasks", apply)

} // namespace
} // namespace graft
