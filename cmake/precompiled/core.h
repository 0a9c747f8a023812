#pragma once

#include "../prelude-core.h"
#include "kernel/files.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "kernel/registry.h"

#include <QDir>
#include <QRegularExpression>
#include <QUrl>
#include <deque>
#include <ranges>

// Nothing calls these functions. They instantiate, once, the templates that most files would.
namespace graft::precompiled {

inline Json json(Json value, std::string text, const std::vector<std::string> &texts)
{
    value["key"] = {{"text", text}, {"number", 1}, {"flag", true}, {"literal", ""}, {"value", value}};
    value[text] = {std::string(), std::as_const(text), std::as_const(value), size_t(), int64_t(), texts};
    value.push_back(value.at("key").get<std::string>());
    for (const auto &[key, item] : std::as_const(value).items())
        text += key + item.value("text", "") + item[0].get<std::string>() + item.find(text)->dump();
    for (Json &item : value)
        item.erase(text);
    return value == value.at(0) || value.contains("key") || value.contains(text) ? value : Json::array();
}

struct Fields
{
    std::string text;
    bool flag = false;
    int number = 0;
    int64_t large = 0;
    Json value;
    std::filesystem::path path;
    std::optional<std::string> maybe;
    std::vector<std::string> texts;
    std::vector<Json> values;
    std::map<std::string, std::string> named;
};

inline Json containers(Fields fields, std::set<std::string> names, QStringList list)
{
    fields = fromJson<Fields>(fields.value);
    fields.texts.push_back(fields.text);
    fields.texts = {fields.named[fields.text], fields.named["key"], std::to_string(fields.number)};
    fields.values.push_back(fields.value);
    names.insert(fields.text);
    list << QString::fromStdString(fields.text) << list.front();
    const Fields copy = fields;
    fields = copy;
    return toJson(copy);
}

inline Task<> tasks(Promise<> done, Promise<Json> value, Task<std::string> text, Task<bool> flag, Stop stop)
{
    std::stop_source source;
    const Timeout timeout(Milliseconds(1), source.get_token());
    source.request_stop();
    done.resolve();
    value.resolve(co_await std::move(text));
    co_await done.wait(stop);
    co_await value.wait(stop);
    co_await std::move(flag);
    co_await ready(std::string());
    co_await ready(true);
}

inline Plugin plugin()
{
    return makePlugin("", [](Context) {});
}

} // namespace graft::precompiled
