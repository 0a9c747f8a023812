#include "client/wording.h"
#include "kernel/cut.h"
#include "panes.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

#include <QLineEdit>

namespace graft {
namespace {

constexpr int mostListings = 60;
constexpr size_t descriptionBytes = 400;

class RegistryPane : public QWidget
{
public:
    RegistryPane(Context ctx, std::optional<api::AcpAgentConfig> updated, PaneExits exits)
        : m_ctx(std::move(ctx))
        , m_updated(std::move(updated))
        , m_exits(std::move(exits))
    {
        auto *back = new Button(Tr::tr("Back"));
        connect(back, &Button::clicked, this, m_exits.close);
        connect(m_refresh, &Button::clicked, this, [this] { read(true); });
        m_search->setPlaceholderText(Tr::tr("Search"));
        m_search->setAccessibleName(Tr::tr("Search the Registry"));
        connect(m_search, &QLineEdit::textChanged, this, &RegistryPane::list);
        QLayout *heading =
            sectionHeading(Tr::tr("ACP Registry"),
                           Tr::tr("Agents by other makers. Nothing runs until you have seen what will."));
        m_browser = holding(column({row({{heading, 1}, m_refresh, back}), m_search, m_problem, m_rows}));
        setLayout(column({m_browser, m_chosen}, 0));
        setFocusProxy(m_search);
        read(m_updated.has_value());
    }

private:
    void read(bool isAfresh)
    {
        m_refresh->setEnabled(false);
        m_problem->setInk(Ink::Muted);
        showText(m_problem, Tr::tr("Loading…"));
        const auto take = [this](api::AcpRegistry registry) {
            m_refresh->setEnabled(true);
            m_problem->setInk(Ink::Warning);
            showText(m_problem, registry.problem.empty()
                                    ? QString()
                                    : Tr::tr("This is an older copy. %1").arg(sentenceOf(registry.problem)));
            m_listings = std::move(registry.agents);
            if (m_updated)
                std::erase_if(*m_listings, [this](const api::AcpListing &listing) {
                    return listing.distributions.empty()
                           || listing.distributions.front().origin.id != m_updated->registry->id;
                });
            list();
        };
        callFor<api::ReadAcpRegistry>(m_ctx, this, isAfresh, take, [this](const std::string &message) {
            m_refresh->setEnabled(true);
            m_problem->setInk(Ink::Error);
            showText(m_problem, Tr::tr("The Registry cannot be read. %1 Choose Refresh to try again.")
                                    .arg(sentenceOf(message)));
        });
    }

    void list()
    {
        if (!m_listings)
            return;
        clearLayout(m_rows);
        auto *card = new Card;
        m_rows->addWidget(card);
        const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
        int matches = 0;
        for (const api::AcpListing &listing : *m_listings) {
            const QString text =
                qs(join({listing.name, listing.description, join(listing.authors, " ")}, " "));
            const auto isInText = [&](const QString &word) {
                return text.contains(word, Qt::CaseInsensitive);
            };
            if (std::ranges::all_of(words, isInText) && ++matches <= mostListings)
                addCardLine(card, lineFor(listing));
        }
        if (matches == 0)
            addCardLine(card, column({paragraph(Tr::tr("No agent matches."))}));
        if (matches > mostListings)
            addCardLine(card,
                        column({paragraph(
                            Tr::tr("%1 more match. Filter to find them.").arg(matches - mostListings))}));
    }

    QLayout *lineFor(const api::AcpListing &listing)
    {
        const QString name = printable(qs(listing.name));
        auto *choose = new Button(listing.distributions.empty() ? Tr::tr("Not for this system")
                                  : m_updated                   ? Tr::tr("Update…")
                                                                : Tr::tr("Add…"));
        choose->setAccessibleName(Tr::tr("Choose %1").arg(name));
        choose->setEnabled(!listing.distributions.empty());
        connect(choose, &Button::clicked, this, [this, listing] { open(listing); });
        QLayout *words = column(
            {row({new Label(name, Label::Strong), new Label(qs(listing.version), Label::Small), stretch}),
             paragraph(printable(startOnOneLine(listing.description, descriptionBytes)))},
            2);
        return row({{words, 1}, choose}, 16);
    }

    void open(const api::AcpListing &listing)
    {
        const auto back = [this] {
            m_browser->show();
            m_search->setFocus();
            clearLayout(m_chosen);
        };
        QWidget *pane = makeInstallPane(m_ctx, listing, m_updated ? m_updated->id : "", back, m_exits);
        m_chosen->addWidget(pane);
        pane->show();
        pane->setFocus();
        m_browser->hide();
    }

    Context m_ctx;
    std::optional<api::AcpAgentConfig> m_updated;
    PaneExits m_exits;
    std::optional<std::vector<api::AcpListing>> m_listings;
    Button *m_refresh = new Button(Tr::tr("Refresh"));
    QLineEdit *m_search = new QLineEdit;
    Label *m_problem = paragraph();
    QBoxLayout *m_rows = column({});
    QBoxLayout *m_chosen = column({});
    QWidget *m_browser = nullptr;
};

} // namespace

QWidget *makeRegistryPane(const Context &ctx, std::optional<api::AcpAgentConfig> updated, PaneExits exits)
{
    return new RegistryPane(ctx, std::move(updated), std::move(exits));
}

} // namespace graft
