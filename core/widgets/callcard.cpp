#include "callcard.h"

#include "callslots.h"
#include "expander.h"
#include "imageview.h"
#include "layouts.h"
#include "outputview.h"
#include "paint.h"

#include <QRegularExpression>

namespace graft {
QString plainTextOf(const ToolUse &use)
{
    std::string subject;
    for (const char *key : {"command", "file_path", "pattern", "query", "url", "name", "description"}) {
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

CallCard::CallCard(Slots *slots)
    : m_slots(slots)
    , m_actions(row({}, 0))
{
    setLayout(column({m_card}));
    m_card->header()->addWidget(m_verb);
    m_card->header()->addWidget(m_subject);
    m_card->header()->addStretch();
    m_card->header()->addWidget(m_failure);
    m_card->header()->addWidget(m_detail);
    m_card->header()->addLayout(m_actions);
    // Only the subject gives way to a narrow column.
    for (Label *label : {m_verb, m_failure, m_detail})
        label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    if (slots)
        slots->declare<slot::CallActions>(this, [this] { drawActions(); });
}

void CallCard::setHeading(const QString &verb, const std::string &subject)
{
    constexpr int longestVerb = 48;
    m_verb->setText(printable(verb.left(longestVerb)));
    m_subject->setLabel(qs(subject));
    setAccessibleName(m_verb->text() + ' ' + m_subject->label());
}

void CallCard::setOutcome(const ToolUse &use, const QString &detail)
{
    const std::optional<Unfinished> unfinished = unfinishedOf(use);
    m_outputInstead = unfinished.transform([](const Unfinished &one) { return one.rest; });
    setFailure(failureWordOf(use));
    showText(m_detail, use.state == ToolUse::State::Queued ? Tr::tr("waiting")
                       : use.isOver()                      ? detail
                                                           : Tr::tr("running"));
    if (m_slots && use.isOver()) {
        m_finished = use;
        drawActions();
    }
}

void CallCard::drawActions()
{
    clearLayout(m_actions);
    if (!m_finished)
        return;
    for (const Contribution &entry : m_slots->list<slot::CallActions>()) {
        const slot::CallAction &action = valueOf<slot::CallActions>(entry);
        bool isOffered = false;
        attempt(entry, [&] { isOffered = action.isOffered(*m_finished); });
        if (!isOffered)
            continue;
        auto *button = new Button(action.text, Button::Flat);
        connect(button, &Button::clicked, this, [this, entry] {
            if (const auto *place = dynamic_cast<slot::CallPlace *>(parentWidget()))
                attempt(entry, [&] { valueOf<slot::CallActions>(entry).run(*m_finished, place->turnStart); });
        });
        entry->value.made->add(button);
        m_actions->addWidget(button);
    }
}

void CallCard::setFailure(const QString &failure)
{
    showText(m_failure, failure);
}

void CallCard::setOutput(const std::string &output, const std::string &whole)
{
    constexpr int shownLines = 10;
    m_output = m_outputInstead.value_or(output);
    if (!m_view && m_output.empty())
        return;
    if (!m_view) {
        m_view = new OutputView;
        m_view->setAccessibleName(Tr::tr("Output"));
        addToBody(m_expander = new Expander(m_view, shownLines));
        connect(m_expander, &Expander::toggled, this, &CallCard::showOutput);
    }
    m_wholeOutput = whole;
    m_expander->setHasMore(!whole.empty());
    m_expander->setHidden(m_output.empty());
    showOutput();
}

void CallCard::showOutput()
{
    const std::string &output = m_expander->isExpanded() && !m_wholeOutput.empty() ? m_wholeOutput : m_output;
    if (!output.starts_with(m_shownOutput))
        m_view->setOutput(output);
    else if (output != m_shownOutput)
        m_view->append(std::string_view(output).substr(m_shownOutput.size()));
    m_shownOutput = output;
}

void CallCard::addToHeader(QWidget *widget)
{
    m_card->header()->insertWidget(m_card->header()->indexOf(m_subject) + 1, widget);
}

void CallCard::addToBody(QWidget *widget)
{
    m_card->body()->addWidget(widget);
}

void CallCard::addImages(const ToolUse &use, const QString &name)
{
    for (const api::ImageBlock &image : use.images) {
        const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(image.data));
        addToBody(holding(row({new ImageView(bytes, name, {480, 280}), stretch}, 0, {12, 10, 12, 10})));
    }
}

} // namespace graft
