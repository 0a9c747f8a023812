#include "callcard.h"

#include "layouts.h"
#include "outputview.h"
#include "paint.h"

#include <QRegularExpression>

namespace graft {

QString plainTextOf(const ToolUse &use)
{
    std::string subject;
    for (const char *key : {"command", "file_path", "pattern", "query", "url", "name"}) {
        if (subject.empty())
            subject = use.argument(key);
    }
    const std::string heading = use.name + ' ' + (subject.empty() ? use.arguments : subject);
    if (const std::optional<api::FileDiff> diff = use.diff()) {
        std::vector<std::string> lines{heading};
        for (const api::DiffHunk &hunk : diff->hunks)
            lines.insert(lines.end(), hunk.lines.begin(), hunk.lines.end());
        return qs(join(lines, "\n"));
    }
    const auto report = use.name == "bash" ? use.report<api::CommandReport>() : std::nullopt;
    const std::string &output = report ? report->output : use.isOver() ? use.result : use.output;
    static const QRegularExpression terminalCode(R"(\e\[[0-?]*[ -/]*[@-~]|\r(?=\n))");
    return printable(qs(heading + '\n' + output).remove(terminalCode).trimmed());
}

CallCard::CallCard()
{
    setLayout(column({m_card}));
    m_card->header()->addWidget(m_verb);
    m_card->header()->addWidget(m_subject);
    m_card->header()->addStretch();
    m_card->header()->addWidget(m_failure);
    m_card->header()->addWidget(m_detail);
    // Only the subject gives way to a narrow column.
    for (Label *label : {m_verb, m_failure, m_detail})
        label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
}

void CallCard::setHeading(const QString &verb, const std::string &subject)
{
    constexpr int longestVerb = 48;
    m_verb->setText(printable(verb.left(longestVerb)));
    showText(m_subject, qs(subject));
    setAccessibleName(m_verb->text() + ' ' + m_subject->text());
}

void CallCard::setOutcome(const ToolUse &use, const QString &detail)
{
    setFailure(use.isDenied                          ? Tr::tr("denied")
               : use.state == ToolUse::State::Failed ? Tr::tr("failed")
                                                     : QString());
    showText(m_detail, use.state == ToolUse::State::Queued ? Tr::tr("waiting")
                       : use.isOver()                      ? detail
                                                           : Tr::tr("running"));
}

void CallCard::setFailure(const QString &failure)
{
    showText(m_failure, failure);
}

void CallCard::setOutput(const std::string &output)
{
    constexpr int shownLines = 10;
    if (output == m_shownOutput)
        return;
    if (!m_output) {
        m_output = new OutputView;
        m_output->setAccessibleName(Tr::tr("Output"));
        m_output->setMaximumLines(shownLines);
        addToBody(m_output);
    }
    if (output.starts_with(m_shownOutput))
        m_output->append(std::string_view(output).substr(m_shownOutput.size()));
    else
        m_output->setOutput(output);
    m_shownOutput = output;
    m_output->setHidden(output.empty());
}

void CallCard::addToHeader(QWidget *widget)
{
    m_card->header()->insertWidget(m_card->header()->indexOf(m_subject) + 1, widget);
}

void CallCard::addToBody(QWidget *widget)
{
    m_card->body()->addWidget(widget);
}

} // namespace graft
