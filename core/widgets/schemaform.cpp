#include "schemaform.h"

#include "button.h"
#include "card.h"
#include "form/editors.h"
#include "layouts.h"
#include "paint.h"

#include <QLineEdit>

namespace graft {
namespace {

Label *wrapped(const QString &text, Label::Role role)
{
    constexpr int longest = 2000;
    return paragraph(printable(text.left(longest)), role);
}

} // namespace

struct SchemaForm::Field
{
    /// Nothing, after showing why, if what was entered does not fit.
    std::optional<Json> read(bool mustHaveValue) const
    {
        try {
            Json entered = editor.read();
            if (entered.is_null() && mustHaveValue)
                throw Error(Tr::tr("This needs a value."));
            if (const std::string fault = entered.is_null() ? "" : schema::faultOf(schema, entered);
                !fault.empty())
                throw Error("%1", fault);
            error->hide();
            return std::make_optional(std::move(entered));
        } catch (const Error &failure) {
            showText(error, qs(failure.what()));
            return std::nullopt;
        }
    }

    void take(const Json &now)
    {
        value = now;
        if (!isSecret)
            reset->setVisible(!value.empty() || !byDefault.empty() ? value != byDefault : false);
    }

    JsonPath path;
    Json schema;
    Json byDefault;
    bool isRequired = false;
    bool isSecret = false;
    form::Editor editor;
    Button *reset = nullptr;
    Label *error = nullptr;
    /// What the editor holds, apart from typing that is not finished.
    Json value;
    /// What setValues last gave.
    std::optional<Json> given;
};

SchemaForm::SchemaForm(Json schema, QWidget *parent)
    : QWidget(parent)
    , m_schema(std::move(schema))
    , m_card(new Card)
{
    setLayout(column({m_card}));
    if (m_schema.contains("properties"))
        addFields(m_schema, {});
    else
        addField({{}, Tr::tr("Value"), "", m_schema}, {}, false);
    setValues({});
}

SchemaForm::~SchemaForm()
{
    // A field that loses the focus reports its edit, which needs the form whole.
    if (QWidget *focused = focusWidget())
        focused->clearFocus();
    delete m_card;
}

void SchemaForm::addFields(const Json &schema, const JsonPath &outer)
{
    const Json &required = valueAt(schema, {"required"});
    for (const schema::Property &property : schema::propertiesOf(schema)) {
        JsonPath path = outer;
        path.push_back(property.key);
        if (schema::isSecret(property.schema) || schema::propertiesOf(property.schema).empty()) {
            addField(property, std::move(path),
                     std::ranges::find(required, Json(property.key)) != required.end());
            continue;
        }
        addCardLine(m_card, sectionHeading(qs(property.title.value), qs(property.description.value)));
        addFields(property.schema, path);
    }
}

void SchemaForm::addField(const schema::Property &property, JsonPath path, bool isRequired)
{
    const QString title = printable(qs(property.title.value));
    const int indent = path.size() > 1 ? 16 * int(path.size() - 1) : 0;
    Field &field = *m_fields.emplace_back(std::make_unique<Field>());
    field.schema = property.schema;
    field.byDefault = valueAt(schema::withDefaults(m_schema, {}), path);
    field.path = std::move(path);
    field.isRequired = isRequired;
    field.isSecret = schema::isSecret(property.schema);
    field.editor = form::makeEditor(property.schema, title, [this, &field] { commit(field); });
    field.editor.widget->setAccessibleDescription(qs(property.description.value));
    field.error = paragraph({}, Label::Failure);
    field.reset = new Button(field.isSecret ? Tr::tr("Forget") : Tr::tr("Reset"), Button::Flat);
    field.reset->setAccessibleName((field.isSecret ? Tr::tr("Forget %1") : Tr::tr("Reset %1")).arg(title));
    field.reset->hide();
    connect(field.reset, &Button::clicked, this, [this, &field] { reset(field); });

    QBoxLayout *controls = row({field.reset}, 4);
    QBoxLayout *line =
        column({settingLine(title, qs(property.description.value), controls)}, 6, {indent, 0, 0, 0});
    // In pixels, since the page does not widen with the text size.
    constexpr int widestBeside = 300;
    const bool isWide = field.editor.isWide || field.editor.widget->sizeHint().width() > widestBeside;
    (isWide ? line : controls)->addWidget(field.editor.widget);
    line->addWidget(field.error);
    addCardLine(m_card, line);
}

void SchemaForm::setValues(const Json &values, const std::vector<JsonPath> &savedSecrets)
{
    const Json whole = schema::withDefaults(m_schema, values);
    for (const auto &field : m_fields) {
        if (field->isSecret) {
            const bool isSaved = std::ranges::find(savedSecrets, field->path) != savedSecrets.end();
            field->reset->setVisible(isSaved);
            static_cast<QLineEdit *>(field->editor.widget)
                ->setPlaceholderText(isSaved ? Tr::tr("Saved. Type to replace it.") : QString());
            continue;
        }
        const Json &value = valueAt(whole, field->path);
        const bool isFirst = !field->given;
        if (!isFirst && *field->given == value)
            continue;
        field->given.emplace(value);
        if (isFirst || value != field->value) {
            field->editor.show(value);
            field->error->hide();
        }
        field->take(value);
    }
}

std::optional<Json> SchemaForm::submit()
{
    Json whole = Json::object();
    bool fits = true;
    for (const auto &field : m_fields) {
        const std::optional<Json> value = field->read(field->isRequired && field->byDefault.is_null());
        if (value && !value->is_null())
            setValueAt(whole, field->path, *value);
        else if (value && field->value == Json(std::string()))
            setValueAt(whole, field->path, "");
        else if (!value && std::exchange(fits, false))
            field->editor.widget->setFocus();
    }
    return fits ? std::make_optional(schema::withDefaults(m_schema, whole)) : std::nullopt;
}

void SchemaForm::finishEdit(const JsonPath &path, const QString &error)
{
    for (const auto &field : m_fields) {
        if (field->path != path)
            continue;
        showText(field->error, error);
        if (!error.isEmpty())
            field->take(field->given.value_or(Json()));
        else if (field->isSecret)
            field->editor.show({});
    }
}

void SchemaForm::commit(Field &field)
{
    const std::optional<Json> value = field.read(false);
    if (!value || *value == field.value || (value->empty() && field.value.is_null()))
        return;
    // An emptied text is a value of its own where the default is not empty.
    const bool isBlanked =
        value->is_null() && field.byDefault.is_string() && schema::faultOf(field.schema, "").empty();
    if (value->is_null() && !isBlanked)
        return reset(field);
    const Json now = isBlanked ? Json("") : *value;
    if (!field.isSecret)
        field.take(now);
    Q_EMIT edited(field.path, now);
}

void SchemaForm::reset(Field &field)
{
    if (field.reset->hasFocus())
        field.editor.widget->setFocus();
    field.editor.show(field.isSecret ? Json() : field.byDefault);
    field.take(field.isSecret ? Json() : field.byDefault);
    field.error->hide();
    Q_EMIT edited(field.path, Json());
}

QBoxLayout *settingLine(const QString &title, const QString &description, QLayout *controls)
{
    QBoxLayout *words =
        column({stretch, wrapped(title, Label::Strong), wrapped(description, Label::Small), stretch}, 2);
    return row({{words, 1}, controls}, 16);
}

void addCardLine(Card *card, QLayout *line)
{
    if (card->body()->count() > 0) {
        auto *hairline = new Panel(Ink::Line);
        hairline->setFixedHeight(1);
        card->body()->addWidget(hairline);
    }
    card->body()->addLayout(column({line}, 0, {14, 10, 14, 10}));
}

QBoxLayout *sectionHeading(const QString &title, const QString &description)
{
    return column({wrapped(title, Label::Title), wrapped(description, Label::Muted)}, 2);
}

} // namespace graft
