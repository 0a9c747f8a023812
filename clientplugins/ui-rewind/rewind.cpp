#include "client/askrewind.h"
#include "client/currentsession.h"
#include "client/wording.h"
#include "rewindcard.h"
#include "widgets/callslots.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/messageslots.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

struct Wish
{
    Purpose purpose = Purpose::Rewind;
    api::RewindTarget target;
    /// It is carried out unasked, if its preview holds no surprise.
    bool isQuick = false;
};
using Wished = Emit<"ui-rewind/wish", Wish>;

bool needsAsking(const Wish &wish, const api::RewindPreview &preview, bool isRunning)
{
    const api::ChangedFiles &files = preview.files;
    if (!wish.isQuick || !files.gaps.empty())
        return true;
    if (wish.purpose == Purpose::Regenerate)
        return files.count > 0;
    return isRunning || std::ranges::any_of(files.listed, [](const api::ChangedFile &file) {
               return file.caveat != api::Caveat::None;
           });
}

QString summaryOf(const api::RewindParams &params, const api::RewindOutcome &outcome)
{
    QStringList sentences;
    if (params.message)
        sentences << Tr::tr("The message was sent again.");
    else if (std::holds_alternative<api::UndoRewind>(params.target))
        sentences << Tr::tr("The rewind was undone.");
    else if (params.restoring != api::Restoring::Files)
        sentences << Tr::tr("The chat was rewound.");
    if (outcome.restored > 0)
        sentences << Tr::tr("Restored %n file(s).", nullptr, outcome.restored);
    else if (params.restoring == api::Restoring::Files)
        sentences << Tr::tr("No file was restored.");
    if (outcome.left > 0)
        sentences << Tr::tr("Skipped %n file(s).", nullptr, outcome.left);
    return sentences.join(' ');
}

/// Above the composer: the question, and then the outcome with a way back. It belongs to the session in which
/// it was opened, and waits there.
class RewindDock : public QWidget
{
public:
    RewindDock(Context ctx, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {
        setLayout(column({}, 0, {0, 0, 0, 8}));
        hide();
        listen<Wished>(m_ctx, this, std::bind_front(&RewindDock::begin, this));
        connect(&current, &CurrentSession::opened, this, &RewindDock::fit);
        connect(&current, &CurrentSession::promptSent, this, [this] {
            if (m_sessionId == m_current.id() && !m_isWorking)
                dismiss();
        });
    }

private:
    void begin(const Wish &wish)
    {
        if (m_isWorking || m_current.isBlank())
            return;
        m_sessionId = m_current.id();
        replace(newsCard(Tr::tr("Looking at the files…")));
        m_request = std::make_unique<QObject>();
        callFor<api::PreviewRewind>(m_ctx, m_request.get(), {m_sessionId, wish.target},
                                    std::bind_front(&RewindDock::offer, this, wish),
                                    std::bind_front(&RewindDock::fail, this));
    }

    void offer(const Wish &wish, api::RewindPreview preview)
    {
        const bool isRunning = m_current.conversation().isRunning();
        if (!needsAsking(wish, preview, isRunning))
            return carryOut(plainRewind(wish.purpose, preview));
        m_card = new RewindCard(wish.purpose, std::move(preview), isRunning,
                                {std::bind_front(&RewindDock::carryOut, this), [this] { dismiss(); }});
        replace(m_card);
        if (isVisible())
            m_card->setFocus(Qt::TabFocusReason);
    }

    void carryOut(api::RewindParams params)
    {
        params.sessionId = m_sessionId;
        setWorking(true);
        callFor<api::Rewind>(m_ctx, this, params, std::bind_front(&RewindDock::report, this, params),
                             std::bind_front(&RewindDock::fail, this));
    }

    void report(const api::RewindParams &params, const api::RewindOutcome &outcome)
    {
        setWorking(false);
        const auto undo = [this, seq = outcome.seq] {
            begin({.target = api::UndoRewind{seq}, .isQuick = true});
        };
        const bool isUndo = std::holds_alternative<api::UndoRewind>(params.target);
        replace(newsCard(summaryOf(params, outcome), qs(join(outcome.reasons, "\n")), Label::Small,
                         slot::buttonFor({isUndo ? Tr::tr("Redo") : Tr::tr("Undo"), {}, undo})));
    }

    void fail(const std::string &problem)
    {
        setWorking(false);
        if (m_card)
            m_card->showFailure(sentenceOf(problem));
        else
            replace(newsCard(Tr::tr("That did not work"), sentenceOf(problem), Label::Failure));
    }

    QWidget *newsCard(const QString &news, const QString &detail = {}, Label::Role role = Label::Small,
                      Button *action = nullptr)
    {
        auto *card = new Card;
        card->setAccessibleName(news);
        auto *close = new Button({}, Button::Flat);
        close->setIcon(themeIcon("close"));
        close->setAccessibleName(Tr::tr("Dismiss"));
        connect(close, &Button::clicked, this, &RewindDock::dismiss);
        QBoxLayout *line = row({{paragraph(news, Label::Body), 1}, close}, 2);
        if (action)
            line->insertWidget(1, action);
        card->body()->setContentsMargins(13, 4, 4, detail.isEmpty() ? 4 : 10);
        card->body()->addLayout(line);
        if (!detail.isEmpty())
            card->body()->addWidget(paragraph(detail, role));
        return card;
    }

    void setWorking(bool isWorking)
    {
        m_isWorking = isWorking;
        giveFocusBack();
        setDisabled(isWorking);
    }

    void giveFocusBack()
    {
        if (isAncestorOf(window()->focusWidget()))
            m_ctx.emit<FocusComposer>();
    }

    void dismiss()
    {
        m_request.reset();
        replace(nullptr);
    }

    void replace(QWidget *content)
    {
        giveFocusBack();
        clearLayout(layout());
        if (content != m_card)
            m_card = nullptr;
        if (content)
            layout()->addWidget(content);
        fit();
    }

    void fit() { setVisible(layout()->count() > 0 && m_sessionId == m_current.id()); }

    Context m_ctx;
    CurrentSession &m_current;
    std::string m_sessionId;
    RewindCard *m_card = nullptr;
    std::unique_ptr<QObject> m_request;
    bool m_isWorking = false;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    slots.fill<slot::ComposerDock>(
        ctx, "rewind", [ctx, &current] { return new RewindDock(ctx, current); }, 5);
    ctx.on<AskRewind>([ctx](const api::RewindTarget &target) {
        ctx.emit<Wished>(Wish{.target = target, .isQuick = std::holds_alternative<api::UndoFile>(target)});
    });

    const auto wishFor = [ctx](Purpose purpose, int64_t seq) {
        ctx.emit<Wished>(Wish{purpose, api::ToMessage{seq}, purpose == Purpose::Regenerate});
    };
    const auto onMessage = [&](Purpose purpose) {
        return [wishFor, purpose](const slot::ShownMessage &shown) { wishFor(purpose, shown.seq); };
    };
    using enum Purpose;
    slots.fill<slot::MessageActions>(
        ctx, "edit", {Tr::tr("Edit and send again"), "edit", api::Role::User, onMessage(Edit)}, 10);
    slots.fill<slot::MessageActions>(
        ctx, "rewind", {Tr::tr("Rewind to here"), "rewind", api::Role::User, onMessage(Rewind)}, 11);
    slots.fill<slot::MessageActions>(
        ctx, "regenerate", {Tr::tr("Regenerate"), "regenerate", api::Role::Assistant, onMessage(Regenerate)},
        10);
    // It asks, since the turn may have done more to the file than this card shows.
    const auto undoEdit = [ctx](const ToolUse &use, int64_t turn) {
        if (const auto diff = use.diff())
            ctx.emit<Wished>(Wish{.target = api::UndoFile{{turn, turn}, api::keyOf(diff->path)}});
    };
    slots.fill<slot::CallActions>(
        ctx, "undo", {Tr::tr("Undo"), [](const ToolUse &use) { return use.diff().has_value(); }, undoEdit});

    slots.fill<slot::Actions>(ctx, "regenerate",
                              {Tr::tr("Regenerate the last answer"), Qt::CTRL | Qt::Key_R,
                               std::bind_front(wishFor, Regenerate, INT64_MAX)});
    slots.fill<slot::Actions>(
        ctx, "edit-message",
        {Tr::tr("Edit the last message"), Qt::ALT | Qt::Key_E, std::bind_front(wishFor, Edit, INT64_MAX)});
    slots.fill<slot::Actions>(
        ctx, "rewind",
        {Tr::tr("Rewind to the last message"), {}, std::bind_front(wishFor, Rewind, INT64_MAX)});
    slots.fill<slot::Actions>(ctx, "undo-rewind", {Tr::tr("Undo the last rewind"), {}, [ctx] {
                                                       ctx.emit<AskRewind>(api::UndoRewind());
                                                   }});
}

GRAFT_PLUGIN("ui-rewind", apply)

} // namespace
} // namespace graft
