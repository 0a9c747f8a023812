#include "client/wording.h"
#include "views.h"
#include "widgets/boundedscroll.h"
#include "widgets/card.h"
#include "widgets/changelist.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/rowlist.h"
#include "widgets/stateview.h"

#include <QScrollBar>

// The commits that lead to HEAD, and under them the one that is chosen.
namespace graft::gitui {
namespace {

constexpr int shownCommitFiles = 6;

class CommitCard : public Card
{
public:
    explicit CommitCard(Checkout &checkout)
        : m_checkout(checkout)
    {
        QWidget *words = holding(column({m_message, m_byline, m_notes}, 4, {8, 4, 8, 4}));
        body()->addLayout(column({new BoundedScroll(words), m_files}, 2, {4, 6, 4, 4}));
        connect(m_files, &ChangeList::chosen, this,
                [this](const api::ChangedFile &file) { m_checkout.toggleDiff(file, {}, m_id); });
        connect(&checkout, &Checkout::changed, this,
                [this] { m_files->setOpenKey(m_checkout.openKey({}, m_id)); });
    }

    void load(const api::GitCommit &commit)
    {
        m_request = std::make_unique<QObject>();
        const auto present = [this, commit](const api::GitCommitDetail &detail, const QString &notes) {
            const QString time =
                QLocale().toString(QDateTime::fromMSecsSinceEpoch(commit.time), QLocale::ShortFormat);
            m_id = commit.id;
            showText(m_message, printable(qs(detail.message)));
            showText(m_byline,
                     QStringList{shortId(commit.id), printable(qs(commit.author)), time}.join(" · "));
            m_files->setFiles(detail.files.listed);
            m_files->setOpenKey(m_checkout.openKey({}, m_id));
            showText(m_notes, notes);
            show();
        };
        callFor<api::DescribeGitCommit>(
            m_checkout.ctx, m_request.get(), {m_checkout.folder(), commit.id},
            [present](const api::GitCommitDetail &detail) { present(detail, omissionsOf(detail.files)); },
            [present, commit](const std::string &problem) {
                present({commit.subject}, sentenceOf(problem));
            });
    }

    void clear()
    {
        m_request.reset();
        hide();
    }

private:
    Checkout &m_checkout;
    std::string m_id;
    Label *m_message = paragraph({}, Label::Body);
    Label *m_byline = paragraph({}, Label::Small);
    Label *m_notes = paragraph({}, Label::Small);
    ChangeList *m_files = new ChangeList(Tr::tr("Files of the commit"), shownCommitFiles);
    std::unique_ptr<QObject> m_request;
};

class History : public QWidget
{
public:
    explicit History(Checkout &checkout)
        : m_checkout(checkout)
        , m_card(new CommitCard(checkout))
    {
        setLayout(column({{m_list, 1}, {m_state, 1}, m_card}));
        setFocusProxy(m_list);
        connect(&checkout, &Checkout::changed, this, &History::follow);
        connect(m_state, &StateView::triggered, this, &History::loadPage);
        connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this,
                [this](const QModelIndex &index) {
                    if (index.isValid() && !m_isFilling)
                        m_card->load(m_commits[size_t(index.row())]);
                });
        const QScrollBar *bar = m_list->verticalScrollBar();
        connect(bar, &QScrollBar::valueChanged, this, [this, bar](int value) {
            if (value >= bar->maximum() - bar->pageStep() && std::exchange(m_hasMore, false))
                loadPage();
        });
    }

protected:
    void showEvent(QShowEvent *) override { follow(); }

private:
    void follow()
    {
        const std::pair place(m_checkout.folder(), m_checkout.head().commit);
        if (!isVisible() || std::exchange(m_place, place) == place)
            return;
        m_request.reset();
        m_hasMore = false;
        m_commits.clear();
        m_list->setRows({});
        m_card->clear();
        m_state->setState({.title = place.second.empty() ? Tr::tr("No commits yet") : Tr::tr("Loading…")});
        m_state->show();
        if (!place.second.empty())
            loadPage();
    }

    void loadPage()
    {
        m_request = std::make_unique<QObject>();
        callFor<api::ReadGitLog>(m_checkout.ctx, m_request.get(),
                                 {m_place.first, m_place.second, int(m_commits.size())},
                                 std::bind_front(&History::append, this), [this](const std::string &problem) {
                                     m_state->setState({"alert", Tr::tr("The history cannot be read"),
                                                        sentenceOf(problem), Tr::tr("Try again"), true});
                                     m_state->show();
                                 });
    }

    void append(const api::GitLogPage &page)
    {
        const int place = m_list->currentIndex().row();
        const int scrolled = m_list->verticalScrollBar()->value();
        std::vector<ListRow> rows = m_list->rows();
        for (const api::GitCommit &commit : page.commits) {
            rows.push_back({.title = qs(commit.subject), .hint = ageOf(commit.time)});
            m_commits.push_back(commit);
        }
        m_state->hide();
        m_isFilling = place >= 0;
        m_list->setRows(std::move(rows));
        m_list->setCurrentRow(std::max(place, 0));
        m_list->doItemsLayout();
        m_list->verticalScrollBar()->setValue(scrolled);
        m_isFilling = false;
        m_hasMore = page.hasMore;
    }

    Checkout &m_checkout;
    /// The folder and the commit that the list is of.
    std::pair<std::string, std::string> m_place;
    std::vector<api::GitCommit> m_commits;
    bool m_hasMore = false;
    bool m_isFilling = false;
    RowList *m_list = new RowList(Tr::tr("Commits"));
    StateView *m_state = new StateView({});
    CommitCard *m_card;
    std::unique_ptr<QObject> m_request;
};

} // namespace

QString shortId(const std::string &commit)
{
    constexpr size_t digits = 8;
    return qs(firstBytes(commit, digits));
}

QString ageOf(int64_t time)
{
    return ageText(QDateTime::fromMSecsSinceEpoch(time), QDateTime::currentDateTime());
}

QWidget *makeHistory(Checkout &checkout)
{
    return new History(checkout);
}

} // namespace graft::gitui
