#include "client/wording.h"
#include "panes.h"
#include "widgets/button.h"
#include "widgets/elicitationcard.h"
#include "widgets/layouts.h"
#include "widgets/linkbutton.h"
#include "widgets/outputview.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"
#include "widgets/terminalview.h"
#include "widgets/webpage.h"

#include <QUrl>

namespace graft {
namespace {

using Phase = api::AcpSignIn::Phase;

constexpr int outputLines = 8;
constexpr int terminalLines = 16;

QString progressOf(const api::AcpSignIn &state)
{
    switch (state.phase) {
    case Phase::Starting:
        return Tr::tr("Starting the agent…");
    case Phase::Choosing:
        return Tr::tr("Choose how to sign in.");
    case Phase::Waiting:
        return state.terminalId.empty() ? Tr::tr("Waiting for the agent. Stay on this page until it is done.")
                                        : Tr::tr("Follow the steps in the terminal.");
    default:
        return Tr::tr("Checking that it worked…");
    }
}

class SignInPane : public QWidget
{
public:
    SignInPane(Context ctx, QString name, api::AcpSignInParams params,
               std::function<void(const QString &)> done)
        : m_ctx(std::move(ctx))
        , m_name(std::move(name))
        , m_params(std::move(params))
        , m_done(std::move(done))
    {
        auto *cancel = new Button(Tr::tr("Cancel"));
        cancel->setAccessibleName(Tr::tr("Cancel the sign-in"));
        connect(cancel, &Button::clicked, this, [this] {
            m_running.reset();
            m_done({});
        });
        connect(m_again, &Button::clicked, this, &SignInPane::start);
        m_output->setAccessibleName(Tr::tr("What %1 has printed").arg(m_name));
        m_output->setMaximumLines(outputLines);
        m_outputCard->body()->addWidget(m_output);
        setLayout(column({row({{sectionHeading(Tr::tr("Sign in to %1").arg(m_name)), 1}, m_again, cancel}),
                          m_progress, m_failure, m_question, m_pages, m_outputCard, m_methods, m_terminal}));
        setFocusProxy(cancel);
        start();
    }

private:
    void start()
    {
        setFocus();
        m_again->hide();
        present({});
        m_running = std::make_unique<QObject>();
        streamFor<api::SignInToAcpAgent>(m_ctx, m_running.get(), m_params,
                                         std::bind_front(&SignInPane::present, this),
                                         [this](const std::string &message) {
                                             present({.failure = message});
                                             m_progress->hide();
                                             m_again->show();
                                         });
    }

    void present(api::AcpSignIn state)
    {
        if (state.phase == Phase::Done || state.phase == Phase::NotNeeded)
            return m_done(state.phase == Phase::Done ? Tr::tr("You are signed in.")
                                                     : Tr::tr("You were signed in already."));
        const api::AcpSignIn before = std::exchange(m_state, std::move(state));
        showText(m_progress, progressOf(m_state));
        showFailure(m_state.failure);
        if (m_state.phase != before.phase)
            presentMethods();
        if (m_state.terminalId != before.terminalId)
            presentTerminal();
        const auto idOf = [](const api::AcpSignIn &one) { return one.question ? one.question->id : ""; };
        if (idOf(m_state) != idOf(before))
            presentQuestion();
        if (m_state.pages != before.pages || m_state.phase != before.phase)
            presentPages();
        if (m_state.output != before.output)
            m_output->setOutput(m_state.output);
        m_outputCard->setVisible(!m_state.output.empty());
    }

    void showFailure(const std::string &message)
    {
        showText(m_failure, message.empty() ? QString() : printable(sentenceOf(message)));
    }

    void presentMethods()
    {
        clearLayout(m_methods);
        if (m_state.phase != Phase::Choosing)
            return;
        for (const api::AcpSignInMethod &method : m_state.methods)
            m_methods->addWidget(cardFor(method));
    }

    QWidget *cardFor(const api::AcpSignInMethod &method)
    {
        const QString name = printable(qs(method.name));
        auto *form = method.form.is_null() ? nullptr : new SchemaForm(method.form);
        auto *use = new Button(Tr::tr("Continue"));
        use->setAccessibleName(Tr::tr("Continue with %1").arg(name));
        connect(use, &Button::clicked, this, [this, form, id = method.id] {
            if (const auto values = form ? form->submit() : std::make_optional(Json::object())) {
                setFocus();
                callFor<api::ChooseAcpSignIn>(
                    m_ctx, this, {m_params.id, id, fromJson<std::map<std::string, std::string>>(*values)}, {},
                    std::bind_front(&SignInPane::showFailure, this));
            }
        });
        auto *link = new LinkButton(Label::Small);
        link->setWebAddress(qs(method.link));
        QLayout *words =
            column({new Label(name, Label::Strong), paragraph(printable(qs(method.description)))}, 2);
        auto *card = new Card;
        addCardLine(card, form ? column({words, form, row({link, stretch, use})})
                               : row({{words, 1}, link, use}, 16));
        link->setLabel(method.link.empty() ? QString() : Tr::tr("Where to get this"));
        return card;
    }

    void presentTerminal()
    {
        clearLayout(m_terminal);
        if (m_state.terminalId.empty())
            return;
        auto *view = new TerminalView(m_ctx, m_state.terminalId);
        view->setAccessibleName(Tr::tr("Sign-in terminal"));
        view->setMinimumHeight(terminalLines * QFontMetrics(themeFont(Face::Mono)).lineSpacing());
        auto *frame = new Card;
        frame->body()->addLayout(column({view}, 0, {4, 4, 4, 4}));
        m_terminal->addWidget(frame);
        frame->show();
        view->setFocus();
    }

    void presentQuestion()
    {
        clearLayout(m_question);
        if (!m_state.question)
            return;
        const auto send = [this](api::ElicitationAnswer answer, OnFailure failed) {
            callFor<api::AnswerAcpSignIn>(m_ctx, this, std::move(answer), {}, std::move(failed));
        };
        const QString title =
            m_state.question->url ? Tr::tr("%1 asks you to open a page") : Tr::tr("%1 asks you");
        auto *card = new ElicitationCard(title.arg(m_name), *m_state.question, send);
        m_question->addWidget(card);
        card->show();
        card->focusFirstField();
    }

    void presentPages()
    {
        clearLayout(m_pages);
        if (m_state.phase != Phase::Waiting)
            return;
        for (const std::string &page : m_state.pages) {
            const QUrl url(qs(page));
            const QString host = url.host(QUrl::FullyEncoded);
            auto *open = new Button(Tr::tr("Open in browser"), Button::Primary);
            open->setAccessibleName(Tr::tr("Open the page on %1").arg(host));
            connect(open, &Button::clicked, this, [this, url] {
                if (!openWebPage(url))
                    showText(m_failure, Tr::tr("No browser could be opened."));
            });
            QLayout *words = column({new Label(Tr::tr("The page is on %1").arg(host), Label::Strong),
                                     new Label(printable(qs(page)), Label::MutedMono)},
                                    2);
            auto *card = new Card;
            card->setBorder(Ink::Accent);
            addCardLine(card, row({{words, 1}, open}, 16));
            m_pages->addWidget(card);
        }
    }

    Context m_ctx;
    QString m_name;
    api::AcpSignInParams m_params;
    std::function<void(const QString &)> m_done;
    api::AcpSignIn m_state;
    /// Deleting it ends the sign-in.
    std::unique_ptr<QObject> m_running;
    Button *m_again = new Button(Tr::tr("Try again"), Button::Primary);
    Label *m_progress = paragraph();
    Label *m_failure = paragraph({}, Label::Failure);
    OutputView *m_output = new OutputView;
    Card *m_outputCard = new Card;
    QBoxLayout *m_question = column({});
    QBoxLayout *m_pages = column({});
    QBoxLayout *m_terminal = column({});
    QBoxLayout *m_methods = column({});
};

} // namespace

QWidget *makeSignInPane(const Context &ctx, const QString &name, api::AcpSignInParams params,
                        std::function<void(const QString &)> done)
{
    return new SignInPane(ctx, name, std::move(params), std::move(done));
}

} // namespace graft
