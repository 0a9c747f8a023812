#include "api/trust.h"
#include "client/wording.h"
#include "views.h"
#include "widgets/boundedscroll.h"
#include "widgets/dialog.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"
#include "widgets/toast.h"

namespace graft::gitui {
namespace {

QString standingOf(const api::GitStatus &status)
{
    if (!status.upstream)
        return {};
    const QString upstream = printable(qs(*status.upstream));
    if (status.ahead == 0 && status.behind == 0)
        return Tr::tr("Level with %1").arg(upstream);
    return Tr::tr("%1 ahead of and %2 behind %3").arg(status.ahead).arg(status.behind).arg(upstream);
}

QString adviceOn(const api::GitStatus &status)
{
    switch (status.operation) {
    case api::GitOperation::Merge:
        return Tr::tr("A merge is in progress. Resolve any conflicts, then commit.");
    case api::GitOperation::Rebase:
        return Tr::tr("A rebase is in progress. Resolve any conflicts, then continue it in a terminal.");
    case api::GitOperation::CherryPick:
        return Tr::tr("A cherry-pick is in progress. Resolve any conflicts, then commit.");
    case api::GitOperation::Revert:
        return Tr::tr("A revert is in progress. Resolve any conflicts, then commit.");
    case api::GitOperation::None:
        break;
    }
    return status.head.branch ? QString()
                              : Tr::tr("No branch will keep a commit made here. Create one first.");
}

QString progressOf(Checkout::Busy busy)
{
    switch (busy) {
    case Checkout::Busy::Suggesting:
        return Tr::tr("Asking the model…");
    case Checkout::Busy::Committing:
        return Tr::tr("Committing…");
    case Checkout::Busy::Switching:
        return Tr::tr("Switching…");
    case Checkout::Busy::No:
        break;
    }
    return {};
}

/// The status is read only while this is on show.
class GitTab : public Panel
{
public:
    explicit GitTab(Checkout &checkout)
        : Panel(Ink::Side)
        , m_checkout(checkout)
    {
        QWidget *branch = makeBranchButton(checkout);
        Button *again =
            slot::iconButtonFor({Tr::tr("Refresh"), {}, [this] { m_checkout.refresh(); }}, "regenerate");
        m_showChanges = partButton(Tr::tr("Uncommitted"), false);
        m_showHistory = partButton(Tr::tr("History"), true);
        Button *trust = slot::buttonFor(
            {Tr::tr("Review and trust…"), {}, [this] { askForTrust(m_checkout); }}, Button::Normal);
        Label *waiting = paragraph(
            Tr::tr(
                "This repository has hooks or helpers of its own. Staging, committing and switching wait until you trust the folder."),
            Label::Body);
        m_trust->body()->addLayout(column({waiting, row({trust, stretch})}, 8, {10, 8, 10, 10}));
        m_trust->setBorder(Ink::Warning);
        m_advice->setInk(Ink::Warning);
        auto *cancel = new Button(Tr::tr("Cancel"), Button::Flat);
        m_progressRow = holding(row({m_progress, stretch, cancel}, 8, {8, 0, 0, 0}));
        m_failureArea = new BoundedScroll(m_failure);
        for (Label *label : {m_standing, m_advice, m_failure})
            label->setContentsMargins(8, 0, 8, 0);
        m_message = makeCommitBox(checkout);
        m_files = makeFileGroups(checkout);
        m_history = makeHistory(checkout);
        m_content = holding(column({row({branch, stretch, again}),
                                    m_standing,
                                    m_advice,
                                    m_trust,
                                    row({m_showChanges, m_showHistory, stretch}, 2),
                                    m_message,
                                    m_progressRow,
                                    m_failureArea,
                                    {m_files, 1},
                                    {m_history, 1}},
                                   6));
        setLayout(column({m_content, m_state}, 0, {12, 10, 12, 12}));
        showHistory(false);
        present();

        connect(cancel, &Button::clicked, &checkout, &Checkout::cancel);
        connect(m_state, &StateView::triggered, &checkout, &Checkout::refresh);
        connect(&checkout, &Checkout::changed, this, &GitTab::present);
        listen<ShowPart>(checkout.ctx, this, [this](Part part) {
            showHistory(part == Part::History);
            m_wanted = part == Part::History ? m_history : part == Part::Message ? m_message : m_files;
            present();
        });
    }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::Show || event->type() == QEvent::Hide)
            m_checkout.setShown(event->type() == QEvent::Show);
        else if (event->type() == QEvent::WindowActivate)
            m_checkout.refresh();
        return Panel::event(event);
    }

private:
    Button *partButton(const QString &text, bool isHistory)
    {
        auto *button = new Button(text, Button::Flat);
        button->setCheckable(true);
        connect(button, &Button::clicked, this, [this, isHistory] { showHistory(isHistory); });
        return button;
    }

    void showHistory(bool isHistory)
    {
        m_showChanges->setChecked(!isHistory);
        m_showHistory->setChecked(isHistory);
        m_message->setHidden(isHistory);
        m_files->setHidden(isHistory);
        m_history->setVisible(isHistory);
    }

    StateView::State stateInPlaceOfContent() const
    {
        if (!m_checkout.problem().empty())
            return {"alert", Tr::tr("The repository cannot be read"), sentenceOf(m_checkout.problem()),
                    Tr::tr("Try again"), true};
        if (!m_checkout.status())
            return {.title = Tr::tr("Loading…")};
        return {.title = Tr::tr("Not a repository"),
                .detail =
                    Tr::tr("In a folder that git tracks, you can stage, commit and switch branches here.")};
    }

    void present()
    {
        const auto &status = m_checkout.status();
        const bool hasContent = status && status->head.isRepository;
        m_content->setVisible(hasContent);
        m_state->setHidden(hasContent);
        if (!hasContent) {
            m_wanted = status ? nullptr : m_wanted;
            return m_state->setState(stateInPlaceOfContent());
        }
        const Checkout::Activity &activity = m_checkout.activity();
        showText(m_standing, standingOf(*status));
        showText(m_advice, adviceOn(*status));
        m_trust->setVisible(status->waitsForTrust);
        m_progress->setText(progressOf(activity.busy));
        m_progressRow->setHidden(activity.busy == Checkout::Busy::No);
        m_failure->setText(printable(qs(activity.failure)).replace('\t', "  "));
        m_failureArea->setHidden(activity.failure.empty());
        if (QWidget *wanted = std::exchange(m_wanted, nullptr))
            wanted->setFocus();
    }

    Checkout &m_checkout;
    Label *m_standing = paragraph({}, Label::Small);
    Label *m_advice = paragraph({}, Label::Small);
    Label *m_progress = new Label({}, Label::Muted);
    Label *m_failure = paragraph({}, Label::Failure);
    Card *m_trust = new Card;
    StateView *m_state = new StateView({});
    Button *m_showChanges;
    Button *m_showHistory;
    QWidget *m_progressRow;
    QWidget *m_failureArea;
    QWidget *m_message;
    QWidget *m_files;
    QWidget *m_history;
    QWidget *m_content;
    /// Gets the focus once the status is there.
    QWidget *m_wanted = nullptr;
};

} // namespace

void askForTrust(Checkout &checkout)
{
    const Context &ctx = checkout.ctx;
    const auto failed = toastFailure(ctx, Tr::tr("The folder was not trusted: %1"));
    const auto ask = [&checkout, failed, folder = checkout.folder()](const api::FolderTrust &trust) {
        std::vector<std::string> items = trust.gated;
        items.insert(items.end(), trust.servers.begin(), trust.servers.end());
        auto *dialog = new Dialog(
            checkout.ctx, Tr::tr("Trust this folder?"),
            Tr::tr("These take effect, and can run programs outside the sandbox with all your rights."));
        dialog->content()->addWidget(
            new BoundedScroll(paragraph(printable(qs(join(items, "\n"))), Label::Mono)));
        dialog->addAnswer(Tr::tr("Trust"), Button::Primary,
                          [&checkout, failed, seen = api::TrustParams{folder, trust.digest}] {
                              callFor<api::TrustFolder>(checkout.ctx, &checkout, seen, {}, failed);
                          });
    };
    callFor<api::DescribeTrust>(ctx, &checkout, {checkout.folder()}, ask, failed);
}

QWidget *makeTab(Checkout &checkout)
{
    return new GitTab(checkout);
}

} // namespace graft::gitui
