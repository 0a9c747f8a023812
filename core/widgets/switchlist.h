#pragma once

#include <QWidget>
#include <functional>
#include <map>

class QBoxLayout;
class QLineEdit;

namespace graft {

class Switch;

/// Things with a switch each. Of many, it shows the first few that match a filter.
class SwitchList : public QWidget
{
public:
    struct Item
    {
        bool operator==(const Item &) const = default;

        std::string name;
        std::string title;
        /// A word or two after the title.
        QString tag;
        std::string description;
        std::string problem;
        bool isOn = true;
    };

    SwitchList(const QString &filterName, std::function<void(const std::string &name, bool isOn)> flip);

    void present(std::vector<Item> items);

protected:
    void showEvent(QShowEvent *) override { list(); }

private:
    void list();

    std::function<void(const std::string &, bool)> m_flip;
    QLineEdit *m_filter;
    QBoxLayout *m_rows;
    std::vector<Item> m_items;
    std::map<std::string, Switch *> m_switches;
};

} // namespace graft
