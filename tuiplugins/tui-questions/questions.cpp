#include "client/currentsession.h"
#include "tuikit/dialogs.h"

// The agent's questions, one at a time. A plan to review is one of them.
namespace graft::tui {
namespace {

constexpr size_t numberedOptions = 9;

class Questions
{
public:
    Questions(Context ctx, Slots &slots, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
        , m_current(current)
    {
        m_ctx.connect(&current, &CurrentSession::changed, [this] { follow(); });
        follow();
    }

    Node render()
    {
        if (m_given.size() >= m_asked.questions.size())
            return {};
        const api::Question &question = m_asked.questions[m_given.size()];
        const std::string count = fill(Tr::tr("%1 of %2"), m_given.size() + 1, m_asked.questions.size());
        const std::string header = question.header.empty() ? fill(Tr::tr("Question")) : question.header;
        const Node detail = detailOf(question);
        Node others{Flow(),
                    {question.multiSelect
                         ? answerButton(
                               Tr::tr("Done"), "Alt+Y", [this] { give({.selected = m_ticked}); }, true)
                         : Node(),
                     answerButton(Tr::tr("Your own answer"), "Alt+M",
                                  [this, title = qs(question.question)] { askForWords(title); }),
                     answerButton(Tr::tr("Skip"), "Alt+N", [this] { give({}); }),
                     detail.isNothing()
                         ? Node()
                         : answerButton(Tr::tr("Read it all"), "Alt+R", [this, header, detail] {
                               m_dialog = showToRead(m_ctx, qs(header), detail);
                           })}};
        return keyed(m_asked.id + count,
                     framed(m_asked.questions.size() > 1 ? header + " · " + count : header, Ink::Accent,
                            {column({{Scroll{0.3}, {detail}},
                                     {Scroll{0.4},
                                      {column({paragraph(question.question, Ink::Text, Style::Bold),
                                               optionsOf(question)})}},
                                     std::move(others)},
                                    1)}));
    }

private:
    void follow()
    {
        const Conversation::Status &status = m_current.conversation().status();
        const bool isOpen = status.isLoaded && status.questions;
        if ((isOpen ? status.questions->id : "") == m_asked.id)
            return;
        m_asked = isOpen ? *status.questions : api::QuestionsAsked();
        m_given.clear();
        m_ticked.clear();
        m_dialog.dispose();
    }

    Node detailOf(const api::Question &question) const
    {
        if (const Contribution view =
                question.intent ? m_slots.find<slot::QuestionViews>(question.intent->kind) : nullptr)
            return renderFor(view, [&] { return valueOf<slot::QuestionViews>(view)(question); });
        return question.detail.empty()
                   ? Node()
                   : fixed("detail", [text = question.detail] { return Node{api::node::Markdown{text}}; });
    }

    Node optionsOf(const api::Question &question)
    {
        Nodes rows;
        for (const auto &[label, description] : question.options) {
            const auto choose = [this, label, ticks = question.multiSelect] {
                if (!ticks)
                    give({.selected = {label}});
                else if (std::erase(m_ticked, label) == 0)
                    m_ticked.push_back(label);
            };
            const char *box = !question.multiSelect                     ? ""
                              : std::ranges::count(m_ticked, label) > 0 ? "☑ "
                                                                        : "☐ ";
            const std::string key = rows.size() < numberedOptions ? fill("Alt+%1", rows.size() + 1) : "";
            rows.push_back(row(
                {answerButton(box + label, key, choose, question.intent && question.intent->approve == label),
                 growing(paragraph(description, Ink::Muted))},
                2));
        }
        return column(std::move(rows));
    }

    void askForWords(const QString &title)
    {
        m_dialog = askForText(m_ctx, title, Tr::tr("Your own answer"), [this](const std::string &words) {
            if (!words.empty())
                give({.selected = m_ticked, .custom = words});
        });
    }

    void give(api::QuestionAnswer answer)
    {
        answer.id = m_asked.questions.at(m_given.size()).id;
        m_ticked.clear();
        m_given.push_back(std::move(answer));
        if (m_given.size() < m_asked.questions.size())
            return;
        // The last one stays until the host has closed them, so that it can be given again after a lost link.
        const api::AnswerQuestionsParams all{m_asked.id, m_given};
        m_given.pop_back();
        m_current.answerQuestions(all);
    }

    Context m_ctx;
    Slots &m_slots;
    CurrentSession &m_current;
    api::QuestionsAsked m_asked;
    api::QuestionAnswers m_given;
    std::vector<std::string> m_ticked;
    Effect m_dialog;
};

CallCard questionCard(const ToolUse &use, bool)
{
    Nodes lines;
    for (const auto &[question, answer] :
         use.report<api::QuestionReport>().value_or(api::QuestionReport()).exchanges) {
        std::vector<std::string> said = answer.selected;
        if (answer.custom)
            said.push_back(*answer.custom);
        lines.push_back({Words{{{question + ' ', Ink::Muted},
                                {answer.isSkipped() ? fill(Tr::tr("Skipped")) : join(said, ", ")}}}});
    }
    return {.verb = Tr::tr("Question"), .body = column(std::move(lines))};
}

// While it waits, the plan is in the question.
CallCard planCard(const ToolUse &use, bool)
{
    return {.verb = Tr::tr("Plan"),
            .body = use.isOver()
                        ? column({fixed(use.callId,
                                        [&use] { return Node{api::node::Markdown{use.argument("plan")}}; }),
                                  paragraph(use.result, Ink::Muted)},
                                 1)
                        : Node()};
}

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    slots.fill<slot::ToolViews>(ctx, "ask_user_question", questionCard);
    slots.fill<slot::ToolViews>(ctx, "exit_plan_mode", planCard);
    slots.fill<slot::ComposerDock>(
        ctx, "questions", std::bind_front(&Questions::render, &ctx.make<Questions>(ctx, slots, current)), 20);
}

GRAFT_PLUGIN("tui-questions", apply)

} // namespace
} // namespace graft::tui
