#include "client/wording.h"
#include "panes.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"
#include "widgets/linkbutton.h"
#include "widgets/menus.h"
#include "widgets/meter.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

#include <QCheckBox>

namespace graft {
namespace {

constexpr int factLines = 8;

QString wayOf(const api::AcpDistribution &distribution)
{
    return distribution.origin.distribution == "binary" ? Tr::tr("As a download")
                                                        : Tr::tr("Through %1").arg(qs(distribution.command));
}

void addFact(Card *card, const QString &title, const QString &value)
{
    auto *text = new GrowingEdit(themeFont(Face::Mono), factLines);
    text->setAccessibleName(title);
    text->setReadOnly(true);
    text->setTabChangesFocus(true);
    text->setPlainText(printable(value));
    addCardLine(card, column({new Label(title, Label::Small), text}, 2));
}

/// Shows what will run, and installs it if the user agrees.
class InstallPane : public QWidget
{
public:
    InstallPane(Context ctx, api::AcpListing listing, std::string updatedId, std::function<void()> back,
                PaneExits exits)
        : m_ctx(std::move(ctx))
        , m_listing(std::move(listing))
        , m_exits(std::move(exits))
        , m_params{.id = std::move(updatedId)}
        , m_install(new Button(m_params.id.empty() ? Tr::tr("Add and start") : Tr::tr("Update and start"),
                               Button::Primary))
    {
        m_way->setAccessibleName(Tr::tr("How to run it"));
        m_way->setDropdown([this](QMenu &menu) {
            for (const api::AcpDistribution &one : m_listing.distributions)
                addChoice(menu, wayOf(one), one == m_params.distribution, [this, one] { choose(one); });
        });
        auto *cancel = new Button(Tr::tr("Cancel"));
        connect(cancel, &Button::clicked, this, [this, back = std::move(back)] {
            m_running.reset();
            back();
        });
        connect(m_install, &Button::clicked, this, &InstallPane::install);
        connect(m_accept, &QCheckBox::toggled, this, &InstallPane::enable);
        auto *licence = new LinkButton(Label::Small);
        licence->setWebAddress(qs(m_listing.licenseUrl));
        const QString makers = printable(qs(join(m_listing.authors, ", ")));
        QLayout *heading = sectionHeading(printable(qs(m_listing.name + ' ' + m_listing.version)),
                                          makers.isEmpty() ? QString() : Tr::tr("By %1").arg(makers));
        setLayout(column(
            {row({{heading, 1}, m_way}), m_facts,
             paragraph(Tr::tr("It runs in a sandbox, but can read most of your files and has the network. "
                              "Add it only if you trust its makers.")),
             m_accept, m_meter, m_status, row({licence, stretch, cancel, m_install})}));
        licence->setLabel(m_listing.licenseUrl.empty() ? QString() : Tr::tr("Licence and terms"));
        m_way->setVisible(m_listing.distributions.size() > 1);
        m_meter->hide();
        setFocusProxy(cancel);
        choose(m_listing.distributions.front());
    }

private:
    void choose(const api::AcpDistribution &distribution)
    {
        m_params.distribution = distribution;
        m_way->setText(wayOf(distribution));
        clearLayout(m_facts);
        auto *card = new Card;
        m_facts->addWidget(card);
        const bool isBinary = distribution.origin.distribution == "binary";
        if (isBinary)
            addFact(card, Tr::tr("Downloads"), qs(distribution.archive));
        if (!distribution.sha256.empty())
            addFact(card, Tr::tr("SHA-256, which is checked"), qs(distribution.sha256));
        addFact(card, Tr::tr("Runs"), commandText(distribution.command, distribution.args));
        QStringList variables;
        for (const auto &[name, value] : distribution.env)
            variables << qs(name + '=' + value);
        if (!variables.isEmpty())
            addFact(card, Tr::tr("Variables"), variables.join('\n'));
        m_accept->setVisible(isBinary && distribution.sha256.empty());
        m_accept->setChecked(false);
        say(Ink::Warning, qs(distribution.missing));
        enable();
    }

    void enable()
    {
        m_params.acceptsNoChecksum = m_accept->isChecked();
        m_way->setEnabled(!m_running);
        m_install->setEnabled(!m_running && m_params.distribution.missing.empty()
                              && (m_accept->isHidden() || m_accept->isChecked()));
    }

    void install()
    {
        setFocus();
        m_running = std::make_unique<QObject>();
        enable();
        say(Ink::Muted, Tr::tr("Installing…"));
        const auto take = [this](const api::AcpInstallProgress &progress) {
            if (!progress.id.empty()) {
                m_exits.check({progress.id});
                return m_exits.close();
            }
            m_meter->setVisible(progress.total > 0);
            m_meter->setShare(
                std::min(1.0, double(progress.bytes) / double(std::max<int64_t>(progress.total, 1))));
            say(Ink::Muted, progress.bytes == progress.total
                                ? Tr::tr("Checking and unpacking…")
                                : Tr::tr("Downloaded %1…").arg(QLocale().formattedDataSize(progress.bytes)));
        };
        streamFor<api::InstallAcpAgent>(m_ctx, m_running.get(), m_params, take,
                                        [this](const std::string &message) {
                                            m_meter->hide();
                                            say(Ink::Error, sentenceOf(message));
                                            m_running.reset();
                                            enable();
                                        });
    }

    void say(Ink ink, const QString &text)
    {
        m_status->setInk(ink);
        showText(m_status, text);
    }

    Context m_ctx;
    api::AcpListing m_listing;
    PaneExits m_exits;
    api::InstallAcpAgentParams m_params;
    /// Deleting it ends the install.
    std::unique_ptr<QObject> m_running;
    Button *m_install;
    Button *m_way = new Button;
    QBoxLayout *m_facts = column({});
    QCheckBox *m_accept = new QCheckBox(Tr::tr("Install it although it has no checksum to verify"));
    Meter *m_meter = new Meter;
    Label *m_status = paragraph();
};

} // namespace

QWidget *makeInstallPane(const Context &ctx, api::AcpListing listing, std::string updatedId,
                         std::function<void()> back, PaneExits exits)
{
    return new InstallPane(ctx, std::move(listing), std::move(updatedId), std::move(back), std::move(exits));
}

} // namespace graft
