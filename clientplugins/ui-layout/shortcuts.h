#pragma once

#include "widgets/banner.h"
#include "widgets/frameslots.h"

#include <QShortcut>

namespace graft {

/// Gives each entry of slot::Actions its key. A key runs the first action that is available, unless a visible
/// widget has a shortcut of its own for it. Two that want a key at once are named in `clashes`.
class Shortcuts : public QObject
{
public:
    Shortcuts(Slots &slots, QWidget *content, Banner *clashes);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    struct Binding
    {
        QShortcut *shortcut = nullptr;
        std::vector<Contribution> actions;
    };

    void bind(const std::vector<Contribution> &actions);
    void prepareFor(const QKeySequence &pressed);
    void press(const QKeySequence &key);

    QWidget *m_content;
    Banner *m_clashes;
    std::map<QKeySequence, Binding> m_bindings;
};

} // namespace graft
