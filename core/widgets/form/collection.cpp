#include "../button.h"
#include "../layouts.h"
#include "../paint.h"
#include "editors.h"

#include <QLineEdit>

namespace graft::form {
namespace {

class Collection : public QWidget
{
public:
    Collection(const Json &schema, QString name, Commit commit)
        : m_isMap(schema::typeOf(schema) == "object")
        , m_entrySchema(schema[m_isMap ? "additionalProperties" : "items"])
        , m_name(std::move(name))
        , m_commit(std::move(commit))
    {
        m_add->setIcon(themeIcon("plus"));
        m_add->setAccessibleName(Tr::tr("Add to %1").arg(m_name));
        connect(m_add, &Button::clicked, this, [this] {
            add({}, schema::withDefaults(m_entrySchema, {}));
            const Entry &entry = m_entries.back();
            (m_isMap ? entry.key : entry.value.widget)->setFocus();
        });
        setLayout(column({m_rows, row({m_add, stretch})}, 4));
    }

    void present(const Json &value)
    {
        clearLayout(m_rows);
        m_entries.clear();
        if (m_isMap ? value.is_object() : value.is_array()) {
            for (const auto &entry : value.items())
                add(entry.key(), entry.value());
        }
    }

    Json read() const
    {
        Json all = m_isMap ? Json::object() : Json::array();
        for (const Entry &entry : m_entries) {
            const Json value = entry.value.read();
            const std::string key = m_isMap ? entry.key->text().trimmed().toStdString() : "";
            // An entry that is still being filled in.
            if (value.is_null() || (m_isMap && key.empty()))
                continue;
            if (!m_isMap)
                all.push_back(value);
            else if (!all.emplace(key, value).second)
                throw Error(Tr::tr("The name %1 is there twice."), key);
        }
        return all;
    }

private:
    struct Entry
    {
        QWidget *line = nullptr;
        QLineEdit *key = nullptr;
        Editor value;
    };

    void add(const std::string &key, const Json &value)
    {
        const QString name = Tr::tr("%1, entry %2").arg(m_name, QString::number(m_entries.size() + 1));
        Entry entry{.value = makeEditor(m_entrySchema, name, m_commit)};
        entry.value.show(value);
        QBoxLayout *line = row({}, 4);
        if (m_isMap) {
            entry.key = new QLineEdit(qs(key));
            entry.key->setPlaceholderText(Tr::tr("Name"));
            entry.key->setAccessibleName(Tr::tr("Name of %1").arg(name));
            connect(entry.key, &QLineEdit::editingFinished, this, m_commit);
            line->addWidget(entry.key, 1, Qt::AlignTop);
        }
        auto *remove = new Button({}, Button::Flat);
        remove->setIcon(themeIcon("close"));
        remove->setAccessibleName(Tr::tr("Remove %1").arg(name));
        line->addWidget(entry.value.widget, entry.value.isWide ? 2 : 0);
        line->addWidget(remove, 0, Qt::AlignTop | Qt::AlignLeft);
        m_rows->addWidget(entry.line = holding(line));
        entry.line->show();
        connect(remove, &Button::clicked, this, [this, gone = entry.line] {
            m_add->setFocus();
            std::erase_if(m_entries, [gone](const Entry &one) { return one.line == gone; });
            gone->hide();
            gone->deleteLater();
            m_commit();
        });

        // A widget that is made later would otherwise come last in the window.
        QWidget *last = m_add;
        for (QWidget *part : entry.line->findChildren<QWidget *>()) {
            if (part->focusPolicy() & Qt::TabFocus)
                setTabOrder(std::exchange(last, part), part);
        }
        setTabOrder(last, m_add);
        m_entries.push_back(std::move(entry));
    }

    bool m_isMap;
    Json m_entrySchema;
    QString m_name;
    Commit m_commit;
    QBoxLayout *m_rows = column({}, 4);
    Button *m_add = new Button(Tr::tr("Add"), Button::Flat);
    std::vector<Entry> m_entries;
};

} // namespace

Editor makeCollectionEditor(const Json &schema, const QString &name, const Commit &commit)
{
    auto *collection = new Collection(schema, name, commit);
    return {collection, std::bind_front(&Collection::present, collection),
            std::bind_front(&Collection::read, collection), true};
}

} // namespace graft::form
