#pragma once

#include "card.h"
#include "client/turnwording.h"
#include "linkbutton.h"
#include "windowslots.h"

namespace graft {

class Expander;
class OutputView;

/// A call as plain text, whatever its card: the tool and its subject, then its diff or output.
QString plainTextOf(const ToolUse &use);

/// The usual shape of a tool's card: a header with a verb, a subject and an outcome, over any output.
class CallCard : public slot::ToolCard
{
protected:
    /// With `slots`, the header also has the buttons of slot::CallActions.
    explicit CallCard(Slots *slots = nullptr);

    void setHeading(const QString &verb, const std::string &subject);
    /// To make it a link.
    LinkButton *subject() const { return m_subject; }
    /// Says that the call waits, runs or failed. `detail` follows, muted. If it was denied or stopped, the
    /// setOutput that follows leaves out what the model was told about that.
    void setOutcome(const ToolUse &use, const QString &detail = {});
    /// Replaces the word for a failure, such as with an exit status.
    void setFailure(const QString &failure);
    /// There is no body while this is empty. If it is only the end, `whole` takes its place when expanded.
    void setOutput(const std::string &output, const std::string &whole = {});
    /// Places a widget after the subject, or in the body.
    void addToHeader(QWidget *widget);
    void addToBody(QWidget *widget);
    /// Adds the result's images to the body, under this accessible name.
    void addImages(const ToolUse &use, const QString &name);

private:
    void showOutput();
    void drawActions();

    Slots *m_slots;
    std::optional<ToolUse> m_finished;
    QBoxLayout *m_actions;
    Card *m_card = new Card;
    Label *m_verb = new Label({}, Label::Strong);
    LinkButton *m_subject = new LinkButton(Label::MutedMono);
    Label *m_failure = new Label({}, Label::Failure);
    Label *m_detail = new Label({}, Label::Muted);
    OutputView *m_view = nullptr;
    Expander *m_expander = nullptr;
    std::optional<std::string> m_outputInstead;
    std::string m_output;
    std::string m_wholeOutput;
    std::string m_shownOutput;
};

} // namespace graft
