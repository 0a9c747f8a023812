#pragma once

#include "client/scriptentry.h"
#include "widgets/nodebox.h"

namespace graft {

class Button;
class Label;
class StateView;

/// Shows a script's view, with the mark that says whose it is, or else why it cannot be shown. Whatever the
/// view holds, the panel asks for no minimum size.
class ScriptPanel : public QWidget
{
public:
    enum Fit {
        /// It takes the room that it is given.
        Page,
        /// As large as its content, within reason, and hidden while it has none.
        Inline,
        /// The same for a host that gives it margins and a width.
        Body,
    };

    ScriptPanel(ScriptViewPtr view, Fit fit);

    QSize minimumSizeHint() const override { return {0, 0}; }

protected:
    void showEvent(QShowEvent *event) override;

private:
    void build();
    void review();
    void draw();
    void showState(const QString &fault, bool hasNodes);
    std::string problem() const;

    const ScriptViewPtr m_view;
    const Fit m_fit;
    ScriptLink &m_link;
    QWidget *m_content = nullptr;
    NodeBox *m_nodes = nullptr;
    /// A page has the first, and the others the rest.
    StateView *m_state = nullptr;
    Label *m_problem = nullptr;
    Button *m_restart = nullptr;
    int64_t m_drawnFrame = 0;
    /// Its frame is from before the script stopped.
    bool m_wasStopped = false;
    QTimer m_due;
};

} // namespace graft
