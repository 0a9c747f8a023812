#include "api/schema.h"
#include "painter.h"

// A form is laid out as buttons and editors. A value that has no control of its own is typed as JSON.
namespace graft::tui {
namespace {

struct FormField
{
    Node toggle(const std::string &mark, const Text &title, Json next) const
    {
        return {Button{mark + ' ' + title.value, {}, std::bind_front(set, std::move(next))}};
    }

    Node choices(const std::vector<schema::Option> &options, bool takesSeveral) const
    {
        Nodes buttons;
        for (const auto &[option, title] : options) {
            Json::array_t chosen = value.is_array() ? value.get<Json::array_t>() : Json::array_t();
            const bool isOn = takesSeveral ? std::erase(chosen, option) > 0 : value == option;
            if (!isOn)
                chosen.push_back(option);
            buttons.push_back(takesSeveral ? toggle(isOn ? "☑" : "☐", title, chosen)
                                           : toggle(isOn ? "●" : "○", title, option));
        }
        return {Flow(), std::move(buttons)};
    }

    Json value;
    std::function<void(const Json &)> set;
};

Json valueTyped(const TextBuffer &field, bool isText)
{
    const std::string text = field.text.toStdString();
    const Json parsed = isText ? Json(text) : Json::parse(text, nullptr, false);
    return text.empty() ? Json() : parsed.is_discarded() ? Json(text) : parsed;
}

QString textTyped(const Json &value)
{
    return value.is_null() ? QString() : qs(value.is_string() ? value.get<std::string>() : dumpJson(value));
}

} // namespace

Lines Painter::draw(const api::node::Form &form, const Node &node, const Place &place)
{
    State &state = stateOf(place.id);
    const Json given = schema::withDefaults(form.schema, form.values);
    const Json before = std::exchange(state.given, given);
    if (!state.values.is_object())
        state.values = Json::object();
    const auto report = [&state, send = node.send, rules = form.schema](const std::string &handler) {
        state.fault = handler.empty() ? "" : schema::faultOf(rules, state.values);
        if (state.fault.empty() && !handler.empty())
            send(handler, state.values);
    };

    Nodes parts;
    for (const schema::Property &property : schema::propertiesOf(form.schema)) {
        const std::string &key = property.key;
        const auto store = [&state, key](const Json &value) { setValueAt(state.values, {key}, value); };
        State &typed = stateOf(place.id + '#' + key);
        // What the user has entered stays until the node gives another value.
        if (valueAt(before, {key}) != valueAt(given, {key})) {
            store(valueAt(given, {key}));
            typed.field.reset();
        }
        const FormField field{valueAt(state.values, {key}),
                              [store, report, handler = form.onChange](const Json &value) {
                                  store(value);
                                  report(handler);
                              }};
        const std::string type = schema::typeOf(property.schema);
        const auto options =
            schema::optionsOf(type == "array" ? valueAt(property.schema, {"items"}) : property.schema);
        Node control;
        if (type == "boolean") {
            control = field.toggle(field.value == true ? "☑" : "☐", property.title, field.value != true);
        } else if (!options.empty()) {
            control = field.choices(options, type == "array");
        } else {
            if (!typed.field)
                typed.field.emplace(TextBuffer{.isMultiline = true}).setText(textTyped(field.value));
            const auto onKey = [this, &typed, store, report, type,
                                handler = form.onChange](const Key &pressed) {
                if (typed.field->edit(pressed)) {
                    store(valueTyped(*typed.field, type == "string"));
                    typed.isEdited = true;
                    return true;
                }
                if (std::exchange(typed.isEdited, false))
                    report(handler);
                if (pressed.name == "Enter")
                    moveFocus(1);
                return pressed.name == "Enter";
            };
            control = indented(
                {"› ", Ink::Accent}, {"  "},
                withKeys(onKey, {Editor{&*typed.field, "", false, schema::isSecret(property.schema)}}));
        }
        parts.push_back(
            keyed(key, column({type == "boolean" ? Node() : paragraph(property.title, Ink::Text, Style::Bold),
                               std::move(control), paragraph(property.description, Ink::Muted)})));
    }
    parts.push_back(paragraph(state.fault, Ink::Error));
    if (!form.onSubmit.empty())
        parts.push_back({Button{form.submit.empty() ? Text(Tr::tr("Submit")) : Text(form.submit),
                                {},
                                std::bind_front(report, form.onSubmit),
                                api::node::Button::Style::Primary}});
    return layOut(column(std::move(parts)), place);
}

} // namespace graft::tui
