#pragma once

#include "client/slots.h"
#include "tabstrip.h"

#include <QBoxLayout>
#include <QPointer>
#include <QStackedWidget>

// Widgets that draw a slot and keep it up to date.
namespace graft {

/// May run many times, or never. The caller owns the widget.
using WidgetFactory = std::function<QWidget *()>;

/// The value of a list whose entries are shown one at a time.
struct TabEntry
{
    QString title;
    WidgetFactory make;
};

/// The value of a chain. Call Slots::refresh when the answer of `claims` changes.
struct PageClaim
{
    std::function<bool()> claims;
    WidgetFactory make;
};

/// Makes a widget that dies with the contribution at the latest. If `make` throws, it is a label that says
/// so.
QWidget *makeWidget(const Contribution &contribution, const WidgetFactory &make);

/// Shows the widgets of a single or list slot side by side.
class Outlet : public QWidget
{
    Q_OBJECT

public:
    template<class S>
    static Outlet *of(Slots &slots, Qt::Orientation orientation = Qt::Vertical, int spacing = 0)
    {
        auto *outlet = new Outlet(S::name, orientation, spacing);
        slots.declare<S>(outlet, [outlet, &slots] { outlet->draw(slots.list<S>(), valueOf<S>); });
        return outlet;
    }

    /// Shows a list of WidgetFactory whose name is not known until now.
    static Outlet *named(Slots &slots, const std::string &name, Qt::Orientation orientation, int spacing);

    /// Shows the claimant of a chain in place of `usual`, which keeps its state meanwhile.
    template<class S>
    static Outlet *covering(Slots &slots, QWidget *usual)
    {
        auto *outlet = new Outlet(S::name, Qt::Vertical, 0);
        outlet->m_box->addWidget(usual);
        slots.declare<S>(outlet, [outlet, &slots, usual] {
            const Contribution claimant = slots.claimant<S>();
            usual->setVisible(!claimant);
            outlet->draw(claimant ? std::vector{claimant} : std::vector<Contribution>(),
                         [](const Contribution &one) { return valueOf<S>(one).make; });
        });
        return outlet;
    }

private:
    Outlet(std::string_view name, Qt::Orientation orientation, int spacing);
    void draw(const std::vector<Contribution> &wanted,
              const std::function<WidgetFactory(const Contribution &)> &factoryOf);

    QBoxLayout *m_box;
    std::map<Contribution, QPointer<QWidget>> m_widgets;
};

/// Shows one entry of a list of TabEntry at a time, and makes each when it is first chosen.
class TabOutlet : public QStackedWidget
{
    Q_OBJECT

public:
    /// The caller places `strip`, with which the user chooses.
    template<class S>
    static TabOutlet *of(Slots &slots, QTabBar *strip)
    {
        static_assert(std::is_same_v<typename S::Value, TabEntry>);
        auto *outlet = new TabOutlet(S::name, strip);
        slots.declare<S>(outlet, [outlet, &slots] { outlet->draw(slots.list<S>()); });
        connect(&slots, &Slots::chosen, outlet, [outlet](const std::string &slot, const std::string &key) {
            if (slot == S::name)
                outlet->choose(key);
        });
        return outlet;
    }

    size_t tabCount() const { return m_tabs.size(); }
    /// A tab that is not there yet is shown when it comes.
    void choose(const std::string &key);
    /// Empty until one has been chosen.
    const std::string &chosen() const { return m_chosen; }

Q_SIGNALS:
    void tabsChanged();

private:
    TabOutlet(std::string_view name, QTabBar *strip);
    void draw(std::vector<Contribution> tabs);
    void showTab(int index);

    QTabBar *m_strip;
    std::vector<Contribution> m_tabs;
    std::map<Contribution, QPointer<QWidget>> m_pages;
    /// The key of the tab that the user chose; until then the first is shown.
    std::string m_chosen;
};

} // namespace graft
