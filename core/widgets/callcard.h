#pragma once

#include "card.h"
#include "label.h"
#include "windowslots.h"

namespace graft {

class OutputView;

/// A call as plain text, whatever its card: the tool and its subject, then its diff or output.
QString plainTextOf(const ToolUse &use);

/// The usual shape of a tool's card: a header with a verb, a subject and an outcome, over any output.
class CallCard : public slot::ToolCard
{
protected:
    CallCard();

    void setHeading(const QString &verb, const std::string &subject);
    /// Says that the call waits, runs or failed. `detail` follows, muted.
    void setOutcome(const ToolUse &use, const QString &detail = {});
    /// Replaces the word for a failure, such as with an exit status.
    void setFailure(const QString &failure);
    /// There is no body while this is empty.
    void setOutput(const std::string &output);
    /// Places a widget after the subject, or in the body.
    void addToHeader(QWidget *widget);
    void addToBody(QWidget *widget);

private:
    Card *m_card = new Card;
    Label *m_verb = new Label({}, Label::Strong);
    Label *m_subject = new Label({}, Label::MutedMono);
    Label *m_failure = new Label({}, Label::Failure);
    Label *m_detail = new Label({}, Label::Muted);
    OutputView *m_output = nullptr;
    std::string m_shownOutput;
};

} // namespace graft
