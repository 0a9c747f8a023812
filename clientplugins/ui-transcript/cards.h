#pragma once

#include "widgets/callslots.h"
#include "widgets/windowslots.h"

#include <QAbstractButton>

namespace graft {

/// A line with a chevron, checked while what it heads is unfolded.
class FoldButton : public QAbstractButton
{
public:
    FoldButton(QString heading, QString detail, bool isOpen);

    QSize sizeHint() const override { return {0, fontMetrics().height() + 4}; }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QString m_heading;
    QString m_detail;
};

/// Holds the card that is registered for a call's tool, or a plain one if there is none or it throws.
class ToolHolder : public QWidget, public slot::CallPlace
{
public:
    ToolHolder(const Slots &slots, const ToolUse &use, CallPlace place = {});

    void present(const ToolUse &use);

private:
    Contribution m_view;
    QPointer<slot::ToolCard> m_card;
};

struct Lookup
{
    const ToolUse *use;
    slot::ToolView::Lookup kind;
};

/// "Explored 3 files, 2 searches", which unfolds into their cards.
QWidget *makeExplored(const Slots &slots, const std::function<std::vector<Lookup>()> &lookups, bool isOpen,
                      const std::function<void(bool)> &toggled);

/// Empty if nothing fills the slot.
QWidget *makeNotice(const Slots &slots, const Notice &notice);

QWidget *makeTurnEnd(const api::TurnEndReason &reason);

} // namespace graft
