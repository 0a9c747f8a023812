#include "questioncard.h"

#include "widgets/boundedscroll.h"
#include "widgets/card.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

#include <QLineEdit>
#include <QShortcut>

namespace graft {
namespace {

constexpr int detailLines = 12;

class QuestionCard : public Card
{
public:
    QuestionCard(api::Question question, const QString &place, slot::AnswerQuestion answer,
                 const std::function<void()> &goBack)
        : m_question(std::move(question))
        , m_answer(std::move(answer))
    {
        setAccessibleName(printable(qs(m_question.question)));
        setBorder(Ink::Accent);
        body()->setContentsMargins(13, 12, 13, 12);
        if (!m_question.header.empty() || !place.isEmpty())
            body()->addLayout(row({{new Label(printable(qs(m_question.header)), Label::Small), 1},
                                   new Label(place, Label::Small)}));
        body()->addWidget(new BoundedScroll(holding(content(), new Panel(Ink::Background))));

        m_words->setAccessibleName(Tr::tr("Your answer"));
        m_words->setPlaceholderText(m_question.options.empty() ? Tr::tr("Your answer (Alt+M)")
                                                               : Tr::tr("Or your own answer (Alt+M)"));
        new QShortcut(Qt::ALT | Qt::Key_M, this, m_words, qOverload<>(&QWidget::setFocus));
        auto *skip = new Button(Tr::tr("Skip"));
        skip->setKey(Qt::ALT | Qt::Key_N);
        m_send->setKey(Qt::ALT | Qt::Key_Y);
        m_send->setEnabled(false);
        QBoxLayout *answers = row({{m_words, 1}, skip, m_send});
        if (goBack) {
            auto *back = new Button(Tr::tr("Back"));
            back->setKey(Qt::ALT | Qt::Key_B);
            connect(back, &Button::clicked, this, goBack);
            answers->insertWidget(1, back);
        }
        body()->addLayout(answers);
        setFocusProxy(m_words);

        connect(skip, &Button::clicked, this, [this] { m_answer({m_question.id}); });
        connect(m_send, &Button::clicked, this, [this] { m_answer(chosen()); });
        connect(m_words, &QLineEdit::returnPressed, m_send, &Button::click);
        connect(m_words, &QLineEdit::textChanged, this,
                [this] { m_send->setEnabled(!chosen().isSkipped()); });
    }

private:
    QLayout *content()
    {
        QBoxLayout *content = column({paragraph(printable(qs(m_question.question)), Label::Title)}, 4);
        if (!m_question.detail.empty()) {
            auto *detail = new GrowingEdit(themeFont(Face::Body), detailLines);
            detail->setAccessibleName(Tr::tr("Detail"));
            detail->setReadOnly(true);
            detail->setPlainText(printable(qs(m_question.detail)));
            content->addWidget(detail);
        }
        if (m_question.multiSelect && !m_question.options.empty())
            content->addWidget(new Label(Tr::tr("Choose all that apply."), Label::Small));
        content->addSpacing(2);
        for (int number = 1; const api::QuestionOption &option : m_question.options)
            content->addWidget(buttonFor(option, number++));
        return content;
    }

    Button *buttonFor(const api::QuestionOption &option, int number)
    {
        auto *button = new Button;
        button->setAccessibleName(qs(option.label));
        button->setAccessibleDescription(qs(option.description));
        button->setKey(Qt::ALT | Qt::Key(Qt::Key_0 + number));
        button->setCheckable(m_question.multiSelect);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        QBoxLayout *text = column({}, 1, {m_question.multiSelect ? 34 : 13, 7, 60, 7});
        for (const auto &[words, role] :
             {std::pair(option.label, Label::Strong), {option.description, Label::Muted}}) {
            if (words.empty())
                continue;
            auto *label = new Label(printable(qs(words)), role);
            label->setWordWrap(true);
            label->setForegroundRole(QPalette::WindowText);
            label->setAttribute(Qt::WA_TransparentForMouseEvents);
            text->addWidget(label);
        }
        button->setLayout(text);
        button->setMinimumHeight(button->sizeHint().height());
        if (m_question.multiSelect)
            button->setIcon(themeIcon("square"));
        connect(button, &Button::clicked, this, [this, button, label = option.label](bool isOn) {
            if (!m_question.multiSelect)
                return m_answer({m_question.id, {label}});
            button->setIcon(isOn ? themeIcon("check", Ink::Accent) : themeIcon("square"));
            if (std::erase(m_selected, label) == 0)
                m_selected.push_back(label);
            m_send->setEnabled(!chosen().isSkipped());
        });
        return button;
    }

    api::QuestionAnswer chosen() const
    {
        const std::string words = m_words->text().trimmed().toStdString();
        return {m_question.id, m_selected, words.empty() ? std::nullopt : std::optional(words)};
    }

    api::Question m_question;
    slot::AnswerQuestion m_answer;
    std::vector<std::string> m_selected;
    QLineEdit *m_words = new QLineEdit;
    Button *m_send = new Button(Tr::tr("Answer"), Button::Primary);
};

} // namespace

QWidget *makeQuestionCard(const api::Question &question, const QString &place, slot::AnswerQuestion answer,
                          const std::function<void()> &goBack)
{
    return new QuestionCard(question, place, std::move(answer), goBack);
}

} // namespace graft
