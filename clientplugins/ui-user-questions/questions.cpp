#include "client/currentsession.h"
#include "questioncard.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft {
namespace {

// The second half of a double click must not answer the question that follows.
constexpr Milliseconds pauseAfterAnswer(300);

/// Puts the open questions one at a time, and sends the answers together.
class QuestionDock : public QWidget
{
public:
    QuestionDock(Context ctx, Slots &slots, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
        , m_current(current)
    {
        setLayout(column({}, 0, {0, 0, 0, 8}));
        m_pause.setSingleShot(true);
        m_pause.callOnTimeout(this, [this] {
            setEnabled(true);
            if (m_answers.size() < m_asked.questions.size())
                focusCard();
        });
        connect(&current, &CurrentSession::changed, this, &QuestionDock::refresh);
        slots.declare<slot::QuestionViews>(this, [this] { showQuestion(); });
        refresh();
    }

private:
    void refresh()
    {
        const Conversation::Status &status = m_current.conversation().status();
        if ((status.isLoaded && status.questions ? status.questions->id : "") == m_asked.id)
            return;
        // However it was closed, the keyboard goes back to the composer.
        if (!m_asked.id.empty())
            m_ctx.emit<FocusComposer>();
        m_asked = status.isLoaded ? status.questions.value_or(api::QuestionsAsked()) : api::QuestionsAsked();
        m_answers.clear();
        showQuestion();
        // Whoever is writing a message keeps the keyboard.
        if (m_current.draft().empty())
            focusCard();
    }

    void showQuestion()
    {
        clearLayout(layout());
        const size_t count = m_asked.questions.size();
        setHidden(count == 0);
        if (count == 0)
            return;
        const size_t index = std::min(m_answers.size(), count - 1);
        const api::Question &question = m_asked.questions[index];
        const slot::AnswerQuestion take = std::bind_front(&QuestionDock::takeAnswer, this, index);
        if (const auto view =
                question.intent ? m_slots.find<slot::QuestionViews>(question.intent->kind) : nullptr)
            m_card = makeWidget(view, [&] { return valueOf<slot::QuestionViews>(view)(question, take); });
        else
            m_card = makeQuestionCard(question, count > 1 ? Tr::tr("%1 of %2").arg(index + 1).arg(count) : "",
                                      take,
                                      index > 0 ? std::bind_front(&QuestionDock::returnTo, this, index - 1)
                                                : std::function<void()>());
        layout()->addWidget(m_card);
        m_card->show();
    }

    void returnTo(size_t index)
    {
        m_answers.resize(index);
        showQuestion();
        focusCard();
    }

    void focusCard() const
    {
        if (m_card && m_card->isVisible())
            m_card->setFocus();
    }

    // The last card stays until the log closes the questions, so a refused answer can be given again.
    void takeAnswer(size_t index, api::QuestionAnswer answer)
    {
        m_answers.resize(index);
        m_answers.push_back(std::move(answer));
        if (m_answers.size() < m_asked.questions.size())
            showQuestion();
        else
            m_current.answerQuestions({m_asked.id, m_answers});
        setEnabled(false);
        m_pause.start(pauseAfterAnswer);
    }

    Context m_ctx;
    Slots &m_slots;
    CurrentSession &m_current;
    api::QuestionsAsked m_asked;
    api::QuestionAnswers m_answers;
    QPointer<QWidget> m_card;
    QTimer m_pause;
};

/// What was asked and answered, in the transcript.
class AnswersCard : public slot::ToolCard
{
public:
    AnswersCard() { setLayout(m_lines); }

    void present(const ToolUse &use) override
    {
        clearLayout(m_lines);
        const auto report = use.report<api::QuestionReport>();
        if (!report) {
            return m_lines->addWidget(
                paragraph(use.isOver() ? Tr::tr("A question went unanswered. %1").arg(qs(use.result))
                                       : Tr::tr("Asking you")));
        }
        for (const auto &[question, answer] : report->exchanges) {
            std::vector<std::string> parts = answer.selected;
            if (answer.custom)
                parts.push_back(*answer.custom);
            m_lines->addLayout(
                column({paragraph(printable(qs(question))),
                        paragraph(parts.empty() ? Tr::tr("Skipped") : printable(qs(join(parts, ", "))),
                                  Label::Strong)},
                       2));
        }
    }

private:
    QBoxLayout *m_lines = column({});
};

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ComposerDock>(
        ctx, "question", [&, ctx] { return new QuestionDock(ctx, slots, current); }, 11);
    slots.fill<slot::ToolViews>(ctx, "ask_user_question", {[] { return new AnswersCard; }});
}

GRAFT_PLUGIN("ui-user-questions", apply)

} // namespace
} // namespace graft
