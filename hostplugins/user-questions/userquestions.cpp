#include "host/userquestions.h"

#include "host/lineage.h"
#include "host/turnstile.h"
#include "kernel/plugin.h"

namespace graft {
namespace {

constexpr size_t maxQuestions = 9;
// Each has a digit for its key.
constexpr size_t maxOptions = 9;
constexpr size_t maxTextBytes = 2000;
constexpr size_t maxDetailBytes = 256 << 10;

template<class Item>
bool hasDistinct(const std::vector<Item> &items, std::string Item::*name)
{
    std::set<std::string_view> seen{""};
    return std::ranges::all_of(items,
                               [&](const Item &item) { return seen.insert(trimmed(item.*name)).second; });
}

void check(const api::Question &question)
{
    if (trimmed(question.question).empty())
        throw Error("A question is empty.");
    if (question.options.size() > maxOptions || !hasDistinct(question.options, &api::QuestionOption::label))
        throw Error("A question takes up to %1 options, each with a label of its own.", maxOptions);
    size_t longest = std::max({question.id.size(), question.question.size(), question.header.size()});
    for (const api::QuestionOption &option : question.options)
        longest = std::max({longest, option.label.size(), option.description.size()});
    if (longest > maxTextBytes)
        throw Error("A question or an option is longer than %1 bytes. Shorten it.", maxTextBytes);
    if (question.detail.size() > maxDetailBytes)
        throw Error("The text to review is longer than %1 KiB. Shorten it.", maxDetailBytes >> 10);
}

void nameAsker(api::QuestionsAsked &asked, const std::string &name)
{
    asked.asker = name;
    const std::string heading = fill(Tr::tr("Asked by %1"), name);
    for (api::Question &question : asked.questions)
        question.header = question.header.empty() ? heading : fill("%1 · %2", heading, question.header);
}

class QuestionService final : public UserQuestions
{
public:
    explicit QuestionService(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Task<std::optional<api::QuestionAnswers>> ask(AgentPtr asker, std::vector<api::Question> questions,
                                                  Stop stop) override
    {
        if (questions.empty() || questions.size() > maxQuestions
            || !hasDistinct(questions, &api::Question::id))
            throw Error("Ask 1 to %1 questions, each with an id of its own.", maxQuestions);
        std::ranges::for_each(questions, check);
        const Work work(m_ctx, "question", stop);
        const AgentPtr agent = rootOf(asker);
        const Turnstile::Pass pass = co_await m_asking.enter(agent->id(), work.stop());
        if (!asker->isRunning())
            throw Error("The user can be asked only during a turn.");

        api::QuestionsAsked asked{api::newId(), std::move(questions)};
        if (asker != agent)
            nameAsker(asked, nameOfSubagent(*asker));
        api::QuestionsClosed closed{asked.id};
        agent->session().append(asked);
        const auto close = qScopeGuard([&] { agent->session().append(closed); });
        std::optional<Aside> aside;
        if (asked.asker)
            aside.emplace(m_ctx, asker, asked.type, toJson(asked));
        const auto given = co_await agent->context().waterfall<QuestionRequest>(
            agent, asked, answering(std::optional<api::QuestionAnswers>()), work.stop());
        if (given)
            closed.answers = api::fitAnswers(asked.questions, *given);
        co_return auto(closed.answers);
    }

private:
    Context m_ctx;
    Turnstile m_asking;
};

void apply(Context ctx)
{
    ctx.provide<UserQuestions>(ctx.make<QuestionService>(ctx));
}

GRAFT_PLUGIN("user-questions", apply)

} // namespace
} // namespace graft
