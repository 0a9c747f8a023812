#pragma once

#include "api/schema.h"

#include <QBoxLayout>
#include <QWidget>

namespace graft {

class Card;

/// A card with a field for each property of an object's JSON Schema. What it has no control for is edited as
/// JSON. The schema's words are shown as plain text; its own title is the caller's to show.
class SchemaForm : public QWidget
{
    Q_OBJECT

public:
    explicit SchemaForm(Json schema, QWidget *parent = nullptr);
    ~SchemaForm() override;

    /// Defaults stand for what is absent. A field whose value is as before is left alone, with whatever the
    /// user is typing in it.
    void setValues(const Json &values, const std::vector<JsonPath> &savedSecrets = {});
    /// For a form with a button that submits it: the whole object, or nothing after showing what is wrong.
    std::optional<Json> submit();
    /// Shows how saving an edit ended: with this message, or well if it is empty, which clears a typed
    /// secret.
    void finishEdit(const JsonPath &path, const QString &error);

Q_SIGNALS:
    /// The user finished a change that fits. Null stands for the default, or for forgetting a secret.
    void edited(const JsonPath &path, const Json &value);

private:
    struct Field;

    void addFields(const Json &schema, const JsonPath &outer);
    void addField(const schema::Property &property, JsonPath path, bool isRequired);
    void commit(Field &field);
    void reset(Field &field);

    Json m_schema;
    Card *m_card;
    std::vector<std::unique_ptr<Field>> m_fields;
};

/// A title and a description with `controls` beside them, laid out as a form's fields are.
QBoxLayout *settingLine(const QString &title, const QString &description, QLayout *controls);
/// Adds a padded line to a card, with a hairline above any but the first.
void addCardLine(Card *card, QLayout *line);
/// The title and description that stand above a card.
QBoxLayout *sectionHeading(const QString &title, const QString &description = {});

} // namespace graft
