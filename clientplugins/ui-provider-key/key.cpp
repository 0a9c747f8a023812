#include "client/lifetime.h"
#include "client/machines.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/windowslots.h"

#include <QLineEdit>
#include <QRegularExpression>
#include <QUrl>

namespace graft {
namespace {

/// A provider's id stands before the slash in PROVIDER/ID, so a server is named after its host and port.
std::string idForServer(const QString &address)
{
    static const QRegularExpression others("[^a-z0-9]+");
    const QUrl url(address);
    const QString name = url.host() + (url.port() > 0 ? ' ' + QString::number(url.port()) : "");
    return name.toLower().replace(others, "-").toStdString();
}

struct Wire
{
    const char *id;
    const char *name;
};
constexpr Wire wires[]{{"chat", "Chat Completions"}, {"messages", "Messages"}, {"responses", "Responses"}};

class KeyForm : public Card
{
public:
    KeyForm(Context ctx, const ModelList &models)
        : m_ctx(std::move(ctx))
        , m_models(models)
    {
        m_picker->setAccessibleName(Tr::tr("Provider"));
        m_picker->setDropdown(std::bind_front(&KeyForm::listProviders, this));
        m_address->setAccessibleName(Tr::tr("Server address"));
        m_address->setPlaceholderText(Tr::tr("Its address, such as https://example.com/v1"));
        m_wire->setAccessibleName(Tr::tr("The server's protocol"));
        m_wire->setDropdown([this](QMenu &menu) {
            for (const auto &wire : wires) {
                addChoice(menu, wire.name, m_chosenWire == &wire, [this, &wire] {
                    m_chosenWire = &wire;
                    refresh();
                });
            }
        });
        m_key->setAccessibleName(Tr::tr("API key"));
        m_key->setEchoMode(QLineEdit::Password);
        const QString machine = qs(farMachineOf(m_ctx));
        body()->setContentsMargins(16, 14, 16, 16);
        body()->addLayout(
            column({new Label(Tr::tr("Use an API key"), Label::Title),
                    paragraph(machine.isEmpty()
                                  ? Tr::tr("It is checked with the provider, and kept on this machine.")
                                  : Tr::tr("It is checked with the provider, and kept on %1.").arg(machine)),
                    2, row({{m_address, 1}, m_wire}), row({m_picker, {m_key, 1}, m_save}), m_outcome,
                    row({m_anyway, stretch})}));
        m_anyway->hide();

        connect(m_save, &Button::clicked, this, [this] { save(true); });
        connect(m_anyway, &Button::clicked, this, [this] { save(false); });
        for (QLineEdit *field : {m_address, m_key})
            connect(field, &QLineEdit::returnPressed, m_save, &Button::click);
        connect(&models, &ModelList::changed, this, &KeyForm::refresh);
        refresh();
    }

protected:
    void showEvent(QShowEvent *event) override
    {
        // On a first run, a key is what is wanted next.
        if (!event->spontaneous() && !m_models.catalog().defaultModel)
            m_key->setFocus();
    }

private:
    static bool takesKey(const api::ProviderInfo &provider)
    {
        return provider.custom || provider.key != api::KeySource::NotNeeded;
    }

    /// Null for a server that the catalog lacks.
    const api::ProviderInfo *provider() const
    {
        if (m_chosen)
            return m_models.provider(*m_chosen);
        const auto &providers = m_models.catalog().providers;
        const auto first = std::ranges::find_if(providers, takesKey);
        return first == providers.end() ? nullptr : &*first;
    }

    void listProviders(QMenu &menu)
    {
        const auto choose = [this](const std::string &id) {
            m_chosen = id;
            report(Ink::Muted, {});
            refresh();
            (provider() ? m_key : m_address)->setFocus();
        };
        for (const api::ProviderInfo &one : m_models.catalog().providers) {
            if (takesKey(one))
                addChoice(menu, qs(one.name), &one == provider(), std::bind_front(choose, one.id));
        }
        addChoice(menu, Tr::tr("Another server"), !provider(), std::bind_front(choose, std::string()));
    }

    void refresh()
    {
        m_picker->setText(provider() ? qs(provider()->name) : Tr::tr("Another server"));
        m_address->setHidden(provider());
        m_wire->setHidden(provider());
        m_wire->setText(m_chosenWire->name);
        m_key->setPlaceholderText(provider() ? Tr::tr("API key") : Tr::tr("API key, if it needs one"));
    }

    void save(bool isChecked)
    {
        const QString key = m_key->text().trimmed();
        const QString address = m_address->text().trimmed();
        api::ProviderSettings settings{.id = provider() ? provider()->id : idForServer(address),
                                       .isChecked = isChecked};
        if (!key.isEmpty())
            settings.apiKey = key.toStdString();
        if (!provider()) {
            settings.baseUrl = address.toStdString();
            settings.wire = m_chosenWire->id;
        }
        if (settings.id.empty())
            return report(Ink::Error,
                          Tr::tr("Enter the server's address, beginning with https:// or http://."));
        if (provider() && key.isEmpty())
            return report(Ink::Error, Tr::tr("Paste a key first."));

        report(Ink::Muted, Tr::tr("Checking…"));
        m_save->setEnabled(false);
        callFor<api::SaveProvider>(
            m_ctx, this, settings,
            [this](const api::ProviderInfo &saved) {
                m_key->clear();
                report(Ink::Accent, Tr::tr("%1 is ready.").arg(qs(saved.name)));
            },
            [this](const std::string &message) {
                report(Ink::Error, sentenceOf(message));
                m_anyway->setHidden(provider() && !provider()->custom);
            });
    }

    void report(Ink ink, const QString &text)
    {
        m_save->setEnabled(true);
        m_anyway->hide();
        m_outcome->setInk(ink);
        showText(m_outcome, text);
    }

    Context m_ctx;
    const ModelList &m_models;
    std::optional<std::string> m_chosen;
    Button *m_picker = new Button;
    QLineEdit *m_address = new QLineEdit;
    const Wire *m_chosenWire = wires;
    Button *m_wire = new Button;
    QLineEdit *m_key = new QLineEdit;
    Button *m_save = new Button(Tr::tr("Save"), Button::Primary);
    Label *m_outcome = paragraph();
    Button *m_anyway = new Button(Tr::tr("Add it without checking"));
};

void apply(Context ctx, Slots &slots, ModelList &models, Connection &)
{
    slots.fill<slot::Onboarding>(ctx, "key", [ctx, &models] { return new KeyForm(ctx, models); }, 10);
}

GRAFT_PLUGIN("ui-provider-key", apply)

} // namespace
} // namespace graft
