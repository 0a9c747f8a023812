#include "editors.h"

#include "../card.h"
#include "../growingedit.h"
#include "../layouts.h"
#include "../paint.h"
#include "../switch.h"

#include <QComboBox>
#include <QLineEdit>
#include <QStyledItemDelegate>

namespace graft::form {
namespace {

class RoomyItem : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, 12);
    }
};

/// Scrolling a page must not change the choices that pass under the pointer.
class ChoiceBox : public QComboBox
{
protected:
    void wheelEvent(QWheelEvent *event) override { event->ignore(); }
};

class TextArea : public GrowingEdit
{
public:
    TextArea(Face face, Commit commit)
        : GrowingEdit(themeFont(face), 12)
        , m_commit(std::move(commit))
    {}

    Card *frame = new Card;

protected:
    void focusInEvent(QFocusEvent *event) override
    {
        GrowingEdit::focusInEvent(event);
        frame->setBorder(Ink::Accent);
    }
    void focusOutEvent(QFocusEvent *event) override
    {
        GrowingEdit::focusOutEvent(event);
        frame->setBorder(Ink::Line);
        if (document()->isModified()) {
            document()->setModified(false);
            m_commit();
        }
    }

private:
    Commit m_commit;
};

QString textOfValue(const Json &value, int indent)
{
    if (value.is_null())
        return {};
    if (value.is_number_float())
        return QString::number(value.get<double>(), 'g', 15);
    return qs(dumpJson(value, indent));
}

QString textOfValue(const Json &value, bool isText, int indent = -1)
{
    return isText && value.is_string() ? qs(value.get_ref<const std::string &>())
                                       : textOfValue(value, indent);
}

Json valueOfText(const QString &text, const std::string &type)
{
    if (type == "string")
        return text.isEmpty() ? Json() : Json(text.toStdString());
    if (text.trimmed().isEmpty())
        return {};
    if (type != "number" && type != "integer") {
        try {
            return parseJson(text.toStdString());
        } catch (const Error &error) {
            throw Error(Tr::tr("This is not valid JSON: %1"), error.what());
        }
    }
    bool isNumber = false;
    double number = text.toDouble(&isNumber);
    if (!isNumber)
        number = QLocale().toDouble(text, &isNumber);
    if (!isNumber || !std::isfinite(number))
        throw Error(Tr::tr("It must be a number."));
    return std::trunc(number) == number && std::abs(number) < 0x1p53 ? Json(int64_t(number)) : Json(number);
}

Editor lineEditor(const Json &schema, const Commit &commit)
{
    const std::string type = schema::typeOf(schema);
    const bool isSecret = schema::isSecret(schema);
    const bool isWide = isSecret || type == "string";
    auto *edit = new QLineEdit;
    if (isSecret)
        edit->setEchoMode(QLineEdit::Password);
    if (!isWide) {
        edit->setAlignment(Qt::AlignRight);
        edit->setFixedWidth(120);
    }
    if (const Json &examples = valueAt(schema, {"examples"}); examples.is_array() && !examples.empty())
        edit->setPlaceholderText(printable(textOfValue(examples.front(), true)));
    edit->setMaxLength(1 << 20);
    QObject::connect(edit, &QLineEdit::editingFinished, edit, [edit, commit] {
        if (edit->isModified()) {
            edit->setModified(false);
            commit();
        }
    });
    return {edit, [edit, type](const Json &value) { edit->setText(textOfValue(value, type == "string")); },
            [edit, type] { return valueOfText(edit->text(), type); }, isWide};
}

Editor areaEditor(const std::string &type, const Commit &commit)
{
    auto *area = new TextArea(type == "string" ? Face::Body : Face::Mono, commit);
    if (type != "string")
        area->setPlaceholderText("JSON");
    area->frame->body()->setContentsMargins(8, 6, 8, 6);
    area->frame->body()->addWidget(area);
    area->frame->setFocusProxy(area);
    return {area->frame,
            [area, type](const Json &value) { area->setPlainText(textOfValue(value, type == "string", 2)); },
            [area, type] { return valueOfText(area->toPlainText(), type); }, true};
}

Editor choiceEditor(const std::vector<schema::Option> &options, const Commit &commit)
{
    auto *box = new ChoiceBox;
    box->setItemDelegate(new RoomyItem(box));
    box->setPlaceholderText(Tr::tr("Choose…"));
    box->setFocusPolicy(Qt::StrongFocus);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumWidth(120);
    box->setMaximumWidth(26 * box->fontMetrics().height());
    for (const schema::Option &option : options)
        box->addItem(printable(qs(option.title.value)));
    QObject::connect(box, &QComboBox::activated, box, commit);
    return {box,
            [box, options](const Json &value) {
                const auto found = std::ranges::find(options, value, &schema::Option::value);
                box->setCurrentIndex(found == options.end() ? -1 : int(found - options.begin()));
            },
            [box, options] {
                return box->currentIndex() < 0 ? Json() : options[size_t(box->currentIndex())].value;
            }};
}

Editor flagEditor(const Commit &commit)
{
    auto *toggle = new Switch({});
    QObject::connect(toggle, &Switch::clicked, toggle, commit);
    return {toggle, [toggle](const Json &value) { toggle->setChecked(value == true); },
            [toggle] { return Json(toggle->isChecked()); }};
}

Editor ticksEditor(const Json &schema, const Commit &commit)
{
    QBoxLayout *lines = column({}, 4);
    QWidget *widget = holding(lines);
    std::vector<std::pair<Json, QCheckBox *>> ticks;
    for (const schema::Option &option : schema::optionsOf(schema["items"])) {
        auto *tick = new QCheckBox(printable(qs(option.title.value)).replace('&', "&&"));
        QObject::connect(tick, &QCheckBox::clicked, tick, commit);
        lines->addWidget(tick);
        ticks.emplace_back(option.value, tick);
    }
    widget->setFocusProxy(ticks.front().second);
    return {widget,
            [ticks](const Json &value) {
                for (const auto &[option, tick] : ticks)
                    tick->setChecked(std::ranges::find(value, option) != value.end());
            },
            // With a default, no ticks is a choice of its own.
            [ticks, none = schema.contains("default") ? Json::array() : Json()] {
                Json value = none;
                for (const auto &[option, tick] : ticks) {
                    if (tick->isChecked())
                        value.push_back(option);
                }
                return value;
            },
            true};
}

/// An object that is an entry of a list or map. It keeps the keys that its schema does not name.
Editor objectEditor(const Json &schema, const Commit &commit)
{
    auto *card = new Card;
    card->body()->setContentsMargins(12, 10, 12, 10);
    card->body()->setSpacing(8);
    std::map<std::string, Editor> editors;
    for (const schema::Property &property : schema::propertiesOf(schema)) {
        const QString title = printable(qs(property.title.value));
        const Editor &editor = editors[property.key] = makeEditor(property.schema, title, commit);
        editor.widget->setToolTip(plainToolTip(qs(property.description.value)));
        card->body()->addLayout(row({{new Label(title), 1}, {editor.widget, editor.isWide ? 2 : 0}}));
        if (!card->focusProxy())
            card->setFocusProxy(editor.widget);
    }
    const auto shown = std::make_shared<Json>();
    return {card,
            [editors, shown](const Json &value) {
                *shown = value.is_object() ? value : Json();
                for (const auto &[key, editor] : editors)
                    editor.show(valueAt(value, {key}));
            },
            [editors, shown] {
                Json value = *shown;
                for (const auto &[key, editor] : editors)
                    setValueAt(value, {key}, editor.read());
                return value.empty() ? Json() : value;
            },
            true};
}

Editor editorFor(const Json &schema, const QString &name, const Commit &commit)
{
    const std::string type = schema::typeOf(schema);
    if (schema::isSecret(schema))
        return lineEditor(schema, commit);
    if (const auto options = schema::optionsOf(schema); !options.empty())
        return choiceEditor(options, commit);
    if (type == "boolean")
        return flagEditor(commit);
    if (type == "number" || type == "integer"
        || (type == "string" && schema::wordOf(schema, "format") != "textarea"))
        return lineEditor(schema, commit);
    if (!schema::propertiesOf(schema).empty())
        return objectEditor(schema, commit);
    if (valueAt(schema, {"uniqueItems"}) == true && !schema::optionsOf(valueAt(schema, {"items"})).empty())
        return ticksEditor(schema, commit);
    if ((type == "array" || type == "object")
        && valueAt(schema, {type == "array" ? "items" : "additionalProperties"}).is_object())
        return makeCollectionEditor(schema, name, commit);
    return areaEditor(type, commit);
}

} // namespace

Editor makeEditor(const Json &schema, const QString &name, const Commit &commit)
{
    Editor editor = editorFor(schema, name, commit);
    QWidget *area = editor.widget->inherits("graft::Card")
                        ? qobject_cast<GrowingEdit *>(editor.widget->focusProxy())
                        : nullptr;
    (area ? area : editor.widget)->setAccessibleName(name);
    return editor;
}

} // namespace graft::form
