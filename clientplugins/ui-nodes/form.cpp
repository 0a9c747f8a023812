#include "kinds.h"
#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

#include <QLineEdit>

namespace graft {
namespace {

class FormNode : public QWidget
{
public:
    explicit FormNode(const NodePlace &place)
        : m_send(place.send)
    {
        // So that it cannot pass for one of Graft's own, such as the one for a key.
        Label *note =
            paragraph(Tr::tr("What you enter goes to the plugin %1.").arg(place.author), Label::Small);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        setLayout(column({row({{note, 1}, m_submit})}));
        connect(m_submit, &Button::clicked, this, &FormNode::submit);
    }

    // A field that loses the focus as it dies would report its edit.
    ~FormNode() override
    {
        if (m_form)
            m_form->disconnect(this);
    }

    void present(node::Form shown)
    {
        const node::Form before = std::exchange(m_shown, std::move(shown));
        if (!m_form || before.schema != m_shown.schema)
            rebuild();
        if (before.values != m_shown.values) {
            for (const auto &[key, value] : m_shown.values.items()) {
                if (valueAt(before.values, {key}) != value)
                    m_values[key] = value;
            }
            m_form->setValues(m_values);
        }
        m_submit->setText(m_shown.submit.empty() ? Tr::tr("Submit")
                                                 : printable(qs(m_shown.submit).simplified()));
        m_submit->setHidden(m_shown.onSubmit.empty());
    }

private:
    void rebuild()
    {
        const QWidget *focused = m_form && m_form->isAncestorOf(QApplication::focusWidget())
                                     ? QApplication::focusWidget()
                                     : nullptr;
        const QString name = focused ? focused->accessibleName() : QString();
        const auto *field = qobject_cast<const QLineEdit *>(focused);
        const std::optional<std::pair<QString, int>> typed =
            field ? std::optional(std::pair(field->text(), field->cursorPosition())) : std::nullopt;
        if (focused)
            setFocus();
        delete m_form;

        m_form = new SchemaForm(m_shown.schema);
        m_form->setValues(m_values);
        static_cast<QBoxLayout *>(layout())->insertWidget(0, m_form);
        m_form->show();
        connect(m_form, &SchemaForm::edited, this, [this](const JsonPath &path, const Json &value) {
            setValueAt(m_values, path, value);
            m_send(m_shown.onChange, schema::withDefaults(m_shown.schema, m_values));
        });
        for (QWidget *widget : m_form->findChildren<QWidget *>()) {
            auto *line = qobject_cast<QLineEdit *>(widget);
            if (line)
                connect(line, &QLineEdit::returnPressed, this, &FormNode::submit);
            if (name.isEmpty() || widget->accessibleName() != name || widget->focusPolicy() == Qt::NoFocus)
                continue;
            widget->setFocus();
            if (line && typed) {
                line->setText(typed->first);
                line->setCursorPosition(typed->second);
            }
        }
    }

    void submit()
    {
        if (const std::optional<Json> values = m_shown.onSubmit.empty() ? std::nullopt : m_form->submit())
            m_send(m_shown.onSubmit, *values);
    }

    decltype(NodePlace::send) m_send;
    node::Form m_shown;
    /// Those of the node, under the user's edits.
    Json m_values = Json::object();
    SchemaForm *m_form = nullptr;
    Button *m_submit = new Button({}, Button::Primary);
};

} // namespace

NodeWidget makeForm(const NodePlace &place)
{
    return presenting<node::Form>(new FormNode(place));
}

} // namespace graft
