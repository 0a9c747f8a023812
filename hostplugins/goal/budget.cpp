#include "budget.h"

#include "host/phrases.h"

namespace graft {
namespace {

double amountOf(const std::string &option, const std::string &word, double least, double most)
{
    const double amount = qs(word).toDouble();
    if (amount >= least && amount <= most && (least < 1 || amount == std::floor(amount)))
        return amount;
    throw Error(Tr::tr("%1 needs a number from %2 to %3, not \"%4\"."), option, QString::number(least),
                int64_t(most), firstBytes(word, 80));
}

} // namespace

api::GoalBudget takeBudget(std::string_view &text, api::GoalBudget budget)
{
    while (text.starts_with("--")) {
        std::string option = takeWord(text);
        const size_t equals = option.find('=');
        const std::string value = equals == std::string::npos ? takeWord(text) : option.substr(equals + 1);
        option = option.substr(0, equals);
        if (option == "--rounds")
            budget.rounds = int(amountOf(option, value, 1, 10'000));
        else if (option == "--cost")
            budget.cost = amountOf(option, value, 0.001, 1e6);
        else if (option == "--tokens")
            budget.tokens = int64_t(amountOf(option, value, 1, 1e12));
        else if (option == "--time")
            budget.milliseconds = parseDuration(value).count();
        else
            throw Error(Tr::tr("A goal has no option %1. It has --rounds, --cost, --tokens and --time."),
                        firstBytes(option, 80));
    }
    return budget;
}

std::string whyExhausted(const api::GoalBudget &budget, const api::GoalProgress &spent, bool betweenRounds)
{
    if (budget.cost && spent.cost >= *budget.cost)
        return fill(Tr::tr("The goal has used its budget of %1 US dollars."), QString::number(*budget.cost));
    if (budget.tokens && spent.tokens >= *budget.tokens)
        return fill(Tr::tr("The goal has used its budget of %1 tokens."), *budget.tokens);
    if (budget.milliseconds && spent.milliseconds >= *budget.milliseconds)
        return fill(Tr::tr("The goal has run out of time."));
    if (betweenRounds && spent.rounds >= budget.rounds)
        return fill(Tr::tr("The goal has used all of its rounds."));
    return {};
}

} // namespace graft
