#pragma once

#include "pluginlist.h"
#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/stateview.h"

#include <QLineEdit>

namespace graft {

/// The profile's marketplaces, and a search of their plugins.
class MarketView : public QWidget
{
public:
    MarketView(Context ctx, PluginList &list, int columnWidth);

protected:
    /// The command line may have changed them.
    void showEvent(QShowEvent *) override { load(); }

private:
    void load();
    template<class M>
    void change(const std::string &name, const QString &activity);
    void presentMarkets();
    void presentPlugins();
    void presentActivity();
    QWidget *cardOf(const api::MarketPlugin &plugin, const std::string &market);

    Context m_ctx;
    PluginList &m_list;
    std::vector<api::Marketplace> m_markets;
    /// By the source of each plugin on show.
    std::map<std::string, Button *> m_installButtons;
    /// Lives while a marketplace is being changed.
    std::unique_ptr<QObject> m_change;
    QString m_activity;
    std::string m_problem;
    size_t m_shown = 0;

    QLineEdit *m_source = new QLineEdit;
    Button *m_add = new Button(Tr::tr("Add marketplace"), Button::Primary);
    Button *m_cancel = new Button(Tr::tr("Cancel"), Button::Flat);
    Label *m_status = paragraph();
    Label *m_failure = paragraph({}, Label::Failure);
    QBoxLayout *m_marketRows = column({}, 2);
    QLineEdit *m_search = new QLineEdit;
    QBoxLayout *m_cards = column({}, 8);
    QWidget *m_scroll = nullptr;
    StateView *m_state = new StateView({.title = Tr::tr("Loading…")});
};

} // namespace graft
