#include "api/models.h"
#include "client/lifetime.h"
#include "client/machines.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/meter.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

#include <QLocale>

namespace graft {
namespace {

class LocalServers : public Card
{
public:
    explicit LocalServers(Context ctx)
        : m_ctx(std::move(ctx))
    {
        const QString machine = qs(farMachineOf(m_ctx));
        const QString title = machine.isEmpty() ? Tr::tr("Use a model on this machine")
                                                : Tr::tr("Use a model on %1").arg(machine);
        body()->setContentsMargins(16, 10, 16, 16);
        body()->addLayout(column(
            {row({new Label(title, Label::Title), stretch, m_again}), m_rows, m_status, m_progress}, 6));
        connect(m_again, &Button::clicked, this, &LocalServers::look);
        look();
    }

private:
    /// Ends whatever was under way, a download included, and returns what the next job lives by.
    QObject *begin(const QString &status)
    {
        m_job = std::make_unique<QObject>();
        clearLayout(m_rows);
        m_progress->hide();
        m_again->setText(Tr::tr("Look again"));
        report(Ink::Muted, status);
        return m_job.get();
    }

    void report(Ink ink, const QString &text)
    {
        m_status->setInk(ink);
        showText(m_status, text);
    }

    OnFailure showFailure()
    {
        return [this](const std::string &message) {
            m_progress->hide();
            m_again->setText(Tr::tr("Look again"));
            report(Ink::Error, sentenceOf(message));
        };
    }

    void look()
    {
        callFor<api::FindLocalServers>(m_ctx, begin(Tr::tr("Looking for Ollama and llama.cpp…")), {},
                                       std::bind_front(&LocalServers::list, this), showFailure());
    }

    void list(const std::vector<api::ProviderInfo> &servers)
    {
        report(Ink::Muted,
               servers.empty()
                   ? Tr::tr("No Ollama or llama.cpp server is running. Start one, then look again.")
                   : QString());
        for (const api::ProviderInfo &server : servers) {
            QStringList names;
            for (const api::ModelInfo &model : server.models)
                names << qs(model.id);
            auto *models = new Label(names.empty() ? Tr::tr("is running, and has no model yet")
                                                   : printable(names.join(", ")),
                                     Label::Muted);
            models->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
            QBoxLayout *line = row({new Label(qs(server.name), Label::Strong), {models, 1}});
            m_rows->addLayout(line);
            if (names.empty() && server.id != "ollama")
                continue;
            auto *button = new Button(names.empty() ? Tr::tr("Download a model")
                                                    : Tr::tr("Use %1").arg(qs(server.name)));
            connect(button, &Button::clicked, this,
                    [this, server] { server.models.empty() ? download(server.id) : use(server.id); });
            line->addWidget(button);
        }
    }

    void use(const std::string &provider)
    {
        const auto done = [this](const api::ProviderInfo &saved) {
            report(Ink::Accent, Tr::tr("%1 is ready.").arg(qs(saved.name)));
        };
        callFor<api::SaveProvider>(m_ctx, begin(Tr::tr("Checking…")), {provider}, done, showFailure());
    }

    void download(const std::string &provider)
    {
        QObject *job = begin(Tr::tr("Starting the download…"));
        m_again->setText(Tr::tr("Cancel"));
        spawnFor(m_ctx, job, "downloading a model", std::bind_front(&LocalServers::pull, this, provider),
                 showFailure());
    }

    Task<> pull(std::string provider, Stop stop)
    {
        const auto onProgress = [this, stop](const api::PullProgress &progress) {
            if (!stop.stop_requested())
                showProgress(progress);
        };
        co_await m_ctx.get<Connection>().stream<api::PullModel>({provider}, onProgress, stop);
        throwIfStopped(stop);
        begin(Tr::tr("The model is ready."));
    }

    void showProgress(const api::PullProgress &progress)
    {
        const auto size = [](int64_t bytes) {
            return QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
        };
        const bool isSized = progress.totalBytes > 0;
        report(Ink::Muted, isSized ? Tr::tr("Downloading %1: %2 of %3")
                                         .arg(qs(progress.model), size(progress.completedBytes),
                                              size(progress.totalBytes))
                                   : Tr::tr("%1: %2").arg(qs(progress.model), qs(progress.status)));
        m_progress->setVisible(isSized);
        m_progress->setShare(isSized ? double(progress.completedBytes) / double(progress.totalBytes) : 0);
    }

    Context m_ctx;
    std::unique_ptr<QObject> m_job;
    Button *m_again = new Button({}, Button::Flat);
    QBoxLayout *m_rows = column({});
    Label *m_status = paragraph();
    Meter *m_progress = new Meter;
};

void apply(Context ctx, Slots &slots, Connection &)
{
    slots.fill<slot::Onboarding>(ctx, "local", [ctx] { return new LocalServers(ctx); }, 20);
}

GRAFT_PLUGIN("ui-provider-local", apply)

} // namespace
} // namespace graft
