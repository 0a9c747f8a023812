#include "api/modelsettings.h"

#include "host/llm.h"
#include "host/providers.h"
#include "host/settings.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

#include <QElapsedTimer>

// Lets a client add a model, set its limits and try it.
namespace graft {
namespace {

constexpr int64_t mostTokens = 1'000'000'000;
constexpr double highestPrice = 100'000;
constexpr int64_t testTokens = 16;
constexpr std::chrono::seconds testTime(120);

Json schemaOf(const ModelSpec &usual)
{
    const Json dollars = schema::number(0, 0, highestPrice);
    const Json price = schema::object("", "",
                                      {{"input", Tr::tr("Input"), "", dollars},
                                       {"output", Tr::tr("Output"), "", dollars},
                                       {"cacheRead", Tr::tr("Read from the cache"), "", dollars},
                                       {"cacheWrite", Tr::tr("Written to the cache"), "", dollars},
                                       {"aboveTokens", Tr::tr("For prompts above this many tokens"), "",
                                        schema::integer(0, 0, mostTokens)}});
    Json prices = schema::list(price);
    prices["default"] = toJson(usual.prices);
    Json efforts = schema::list(schema::text());
    efforts["default"] = usual.efforts;
    efforts["uniqueItems"] = true;
    return schema::object(
        usual.id, "",
        {{"name", Tr::tr("Name"), "", schema::text(usual.name)},
         {"contextWindow", Tr::tr("Context window"),
          Tr::tr("In tokens. A session is compacted as it nears this."),
          schema::integer(usual.contextWindow, 1, mostTokens)},
         {"maxTokens", Tr::tr("Output limit"), Tr::tr("The most tokens in one reply."),
          schema::integer(usual.maxTokens, 1, mostTokens)},
         {"takesImages", Tr::tr("Takes images"), "", schema::flag(usual.takesImages)},
         {"efforts", Tr::tr("Efforts"),
          Tr::tr("The levels of reasoning to offer, such as off, low and high."), efforts},
         {"prices", Tr::tr("Prices"), Tr::tr("In US dollars for a million tokens."), prices}});
}

JsonPath placeOf(const api::ModelSelection &model)
{
    if (trimmed(model.model).empty())
        throw Error(Tr::tr("the model's id is empty"));
    return {"models", "providers", model.provider, "models", model.model};
}

struct ModelSettings
{
    api::ModelForm describe(const api::ModelSelection &model) const
    {
        const JsonPath place = placeOf(model);
        return {schemaOf(providers.usualSpec(model)),
                valueAt(settings.get(place.front()), {place.begin() + 1, place.end()})};
    }

    Task<> save(api::ModelEdit edit, Stop stop) const
    {
        auto [form, own] = describe(edit.model);
        if (edit.values.is_null())
            co_return co_await settings.set(placeOf(edit.model), Json(), stop);
        if (const std::string fault = schema::faultOf(form, edit.values); !fault.empty())
            throw Error("%1", fault);
        // Only what differs is kept, so that the rest follows the catalog.
        own = own.is_object() ? own : Json::object();
        for (const schema::Property &property : schema::propertiesOf(form)) {
            const Json &value = valueAt(edit.values, {property.key});
            setValueAt(own, {property.key}, value == property.schema["default"] ? Json() : value);
        }
        auto prices = fromJson<ModelSpec>(own, UnknownKeys::Refuse).prices;
        std::ranges::sort(prices, {}, &Price::aboveTokens);
        if (!prices.empty())
            own["prices"] = toJson(prices);
        co_await settings.set(placeOf(edit.model), own, stop);
    }

    Task<int64_t> test(api::ModelSelection model, Stop stop) const
    {
        const auto request = std::make_shared<LlmRequest>(model, std::make_shared<api::RequestPrefix>());
        request->messages.push_back(
            std::make_shared<HistoryItem>(0, api::userMessage("Reply with the word OK.")));
        request->maxTokens = testTokens;
        const Timeout limit(testTime, stop);
        QElapsedTimer clock;
        clock.start();
        try {
            co_await llm.stream(request, [](DeltaKind, std::string_view) {}, limit.stop());
        } catch (const LlmError &error) {
            // A model that reasons may spend so few tokens before it says anything.
            if (error.failure.code != api::FailureCode::EmptyReply)
                throw;
        } catch (const Cancelled &) {
            throwIfStopped(stop);
            throw Error(Tr::tr("%1 did not answer within %2 seconds."), model.model, testTime.count());
        }
        co_return clock.elapsed();
    }

    Providers &providers;
    Settings &settings;
    Llm &llm;
};

void apply(const Context &ctx, Providers &providers, Settings &settings, Llm &llm, Remote &remote)
{
    const auto *models = &ctx.make<ModelSettings>(providers, settings, llm);
    remote.handle<api::DescribeModel>(ctx, std::bind_front(&ModelSettings::describe, models));
    remote.handle<api::SaveModel>(ctx, std::bind_front(&ModelSettings::save, models));
    remote.handle<api::TestModel>(ctx, std::bind_front(&ModelSettings::test, models));
}

GRAFT_PLUGIN("llm-settings", apply)

} // namespace
} // namespace graft
