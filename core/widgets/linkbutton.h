#pragma once

#include "label.h"

#include <QAbstractButton>

namespace graft {

/// A line of text that opens something. With nothing to open, it is only text.
class LinkButton : public QAbstractButton
{
    Q_OBJECT

public:
    explicit LinkButton(Label::Role role);

    /// It is hidden while the text is empty. Where there is no room, a path loses its middle.
    void setLabel(const QString &text);
    QString label() const;
    void setOpener(std::function<void()> open);
    /// Opens a web address outside Graft, and shows it as the tooltip. Any other address opens nothing.
    void setWebAddress(const QString &address);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void rename();

    Label *m_label;
    std::function<void()> m_open;
};

} // namespace graft
