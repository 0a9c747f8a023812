#include "scriptpanel.h"
#include "shapes.h"
#include "widgets/callcard.h"
#include "widgets/callslots.h"
#include "widgets/layouts.h"
#include "widgets/messageslots.h"
#include "widgets/resultslots.h"
#include "widgets/subagentslots.h"

namespace graft {
namespace {

constexpr QMargins cardMargins(12, 10, 12, 10);

/// The header is Graft's, so that no script can hide or misname a call.
class ScriptCard : public CallCard
{
public:
    ScriptCard(ScriptEntryPtr entry, bool keepsOutput)
        : CallCard(&entry->link->slots)
        , m_entry(std::move(entry))
        , m_keepsOutput(keepsOutput)
    {}

    void present(const ToolUse &use) override
    {
        setHeading(qs(use.name), use.arguments);
        setOutcome(use);
        if (m_keepsOutput)
            setOutput(use.result);
        if (m_view)
            return m_view->setProps(propsOf(use));
        m_view = std::make_shared<ScriptView>(m_entry, propsOf(use));
        addToBody(new ScriptPanel(m_view, ScriptPanel::Inline));
    }

private:
    ScriptEntryPtr m_entry;
    bool m_keepsOutput;
    ScriptViewPtr m_view;
};

slot::ToolView adaptCard(const ScriptEntryPtr &entry)
{
    return {[entry] { return new ScriptCard(entry, false); }};
}

// It can take the place of any tool's card, so what the model was told stays on show.
slot::ResultView adaptResultCard(const ScriptEntryPtr &entry)
{
    return {toolFilterOf(*entry), [entry] { return new ScriptCard(entry, true); }};
}

slot::CallAction adaptCallAction(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry), toolFilterOf(*entry),
            [entry](const ToolUse &use, int64_t) { entry->run(propsOf(use)); }};
}

slot::MessageAction adaptMessageAction(const ScriptEntryPtr &entry)
{
    const auto role = roleOf(*entry);
    return {titleOf(*entry), {}, role, [entry, role](const slot::ShownMessage &shown) {
                entry->run(propsOf(shown.seq, role, shown.message));
            }};
}

slot::CallSubagents::Value adaptCallPanel(const ScriptEntryPtr &entry)
{
    return [entry](const std::string &callId) {
        return new ScriptPanel(std::make_shared<ScriptView>(entry, Json{{"callId", callId}}),
                               ScriptPanel::Inline);
    };
}

slot::NoticeView::Value adaptNotice(const ScriptEntryPtr &entry)
{
    return [entry](const Notice &notice) {
        return new ScriptPanel(std::make_shared<ScriptView>(entry, Json{{"notice", toJson(notice)}}),
                               ScriptPanel::Body);
    };
}

// The question and its answers are Graft's, and only the user can press one.
slot::QuestionViews::Value adaptQuestion(const ScriptEntryPtr &entry)
{
    return [entry](const api::Question &question, const slot::AnswerQuestion &answer) {
        QBoxLayout *answers = row({stretch}, 6);
        const auto offer = [&](const QString &text, std::vector<std::string> selected) {
            auto *button = new Button(text);
            answers->addWidget(button);
            QObject::connect(button, &Button::clicked, button,
                             std::bind_front(answer, api::QuestionAnswer{question.id, std::move(selected)}));
        };
        offer(Tr::tr("Skip"), {});
        for (const api::QuestionOption &option : question.options)
            offer(qs(option.label), {option.label});
        const auto view = std::make_shared<ScriptView>(entry, Json{{"question", toJson(question)}});
        auto *card = new Card;
        card->body()->addLayout(column({paragraph(qs(question.question), Label::Title),
                                        new ScriptPanel(view, ScriptPanel::Body), answers},
                                       8, cardMargins));
        return card;
    };
}

} // namespace

void addConversationShapes(const Context &ctx)
{
    addShape(ctx, shapes::card, adaptCard);
    addShape(ctx, shapes::resultCard, adaptResultCard);
    addShape(ctx, shapes::callAction, adaptCallAction);
    addShape(ctx, shapes::messageAction, adaptMessageAction);
    addShape(ctx, shapes::callPanel, adaptCallPanel);
    addShape(ctx, shapes::notice, adaptNotice);
    addShape(ctx, shapes::question, adaptQuestion);
}

} // namespace graft
