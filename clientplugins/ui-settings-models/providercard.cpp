#include "providercard.h"

#include "client/lifetime.h"
#include "client/wording.h"
#include "modeleditor.h"
#include "widgets/dialog.h"
#include "widgets/paint.h"

#include <QLocale>

namespace graft {
namespace {

QString stateOf(const api::ProviderInfo &provider)
{
    switch (provider.key) {
    case api::KeySource::Environment:
        return Tr::tr("key from the environment");
    case api::KeySource::Stored:
        return Tr::tr("key saved");
    case api::KeySource::NotNeeded:
        return Tr::tr("no key needed");
    case api::KeySource::None:
        break;
    }
    return Tr::tr("needs a key");
}

} // namespace

ProviderCard::ProviderCard(Context ctx)
    : m_ctx(std::move(ctx))
{
    m_filter->setPlaceholderText(Tr::tr("Filter"));
    m_models->setLayout(column({row({{m_filter, 1}, m_fetch, m_add}), m_rows}, 8, {0, 4, 0, 0}));
    m_models->hide();
    body()->addLayout(column(
        {row({{column({row({m_name, m_state, stretch}), m_address}, 2), 1}, m_unfold, m_test, m_remove}, 2),
         m_outcome, m_models},
        6, {14, 10, 10, 10}));
    m_unfold->setIcon(themeIcon("chevron-right"));
    connect(m_unfold, &Button::clicked, this, [this] {
        m_models->setVisible(m_models->isHidden());
        m_unfold->setIcon(themeIcon(m_models->isHidden() ? "chevron-right" : "chevron-down"));
        listModels();
    });
    connect(m_filter, &QLineEdit::textChanged, this, &ProviderCard::listModels);
    connect(m_test, &Button::clicked, this, &ProviderCard::test);
    connect(m_fetch, &Button::clicked, this, &ProviderCard::fetch);
    connect(m_remove, &Button::clicked, this, &ProviderCard::remove);
    connect(m_add, &Button::clicked, this, &ProviderCard::addModel);
}

void ProviderCard::present(const api::ProviderInfo &provider,
                           const std::optional<api::ModelSelection> &defaultModel)
{
    m_provider = provider;
    m_modelToTest = defaultModel && defaultModel->provider == provider.id ? defaultModel->model
                    : provider.models.empty()                             ? ""
                                                                          : provider.models.front().id;
    const QString name = printable(qs(provider.name));
    m_name->setText(name);
    m_state->setText(stateOf(provider));
    m_state->setInk(provider.ready ? Ink::Accent : Ink::Warning);
    m_address->setText(printable(qs(provider.baseUrl)));
    m_unfold->setText(Tr::tr("%n model(s)", nullptr, int(provider.models.size())));
    m_unfold->setAccessibleName(Tr::tr("Models of %1").arg(name));
    m_test->setAccessibleName(Tr::tr("Test %1").arg(name));
    m_test->setToolTip(Tr::tr("Sends one short prompt"));
    m_filter->setAccessibleName(Tr::tr("Filter the models of %1").arg(name));
    m_remove->setAccessibleName(Tr::tr("Remove %1").arg(name));
    m_remove->setVisible(provider.custom || provider.key != api::KeySource::Environment);
    listModels();
}

template<class M>
void ProviderCard::ask(typename M::Params params, const QString &meanwhile,
                       std::function<void(typename M::Result)> done)
{
    m_request = std::make_unique<QObject>();
    report(Ink::Muted, meanwhile);
    callFor<M>(m_ctx, m_request.get(), std::move(params), std::move(done),
               [this](const std::string &message) { report(Ink::Error, sentenceOf(message)); });
}

void ProviderCard::report(Ink ink, const QString &text)
{
    m_outcome->setInk(ink);
    showText(m_outcome, text);
}

void ProviderCard::listModels()
{
    constexpr int mostShown = 20;
    clearLayout(m_rows);
    if (m_models->isHidden())
        return;
    int matches = 0;
    for (const api::ModelInfo &model : m_provider.models) {
        if (!qs(model.id + " " + model.name).contains(m_filter->text().trimmed(), Qt::CaseInsensitive)
            || ++matches > mostShown)
            continue;
        auto *change = new Button(Tr::tr("Edit"), Button::Flat);
        change->setAccessibleName(Tr::tr("Edit %1").arg(qs(model.id)));
        connect(change, &Button::clicked, this, [this, id = model.id] { edit(id); });
        m_rows->addLayout(
            row({new Label(printable(qs(model.name))),
                 new Label(model.name == model.id ? "" : printable(qs(model.id)), Label::Small), stretch,
                 new Label(Tr::tr("%1 tokens").arg(QLocale().toString(qint64(model.contextWindow))),
                           Label::Small),
                 change}));
    }
    if (matches == 0)
        m_rows->addWidget(paragraph(m_provider.models.empty()
                                        ? Tr::tr("It has no model yet. Fetch its list, or add one.")
                                        : Tr::tr("No model matches.")));
    if (matches > mostShown)
        m_rows->addWidget(paragraph(Tr::tr("%1 more match. Filter to find them.").arg(matches - mostShown)));
}

void ProviderCard::test()
{
    if (m_modelToTest.empty())
        return report(Ink::Error, Tr::tr("It has no model yet. Fetch its list, or add one."));
    const QString model = qs(m_modelToTest);
    ask<api::TestModel>(
        {m_provider.id, m_modelToTest}, Tr::tr("Asking %1…").arg(model), [this, model](int64_t milliseconds) {
            report(Ink::Accent, Tr::tr("%1 answered in %2.").arg(model, durationText(milliseconds)));
        });
}

void ProviderCard::fetch()
{
    ask<api::SaveProvider>({m_provider.id}, Tr::tr("Checking…"), [this](const api::ProviderInfo &) {
        report(Ink::Accent, Tr::tr("The list is up to date."));
    });
}

void ProviderCard::remove()
{
    askToConfirm(m_ctx,
                 {Tr::tr("Remove %1?").arg(m_name->text()),
                  Tr::tr("Its key and your settings for its models are forgotten. Your sessions stay."),
                  Tr::tr("Remove provider")},
                 [card = QPointer(this)] {
                     if (card)
                         card->ask<api::RemoveProvider>({card->m_provider.id}, {}, {});
                 });
}

void ProviderCard::addModel()
{
    askForText(
        m_ctx,
        {Tr::tr("Add a model"), Tr::tr("Its id, exactly as the provider spells it."), Tr::tr("Continue")}, {},
        [card = QPointer(this)](const QString &id) {
            if (card)
                card->edit(id.toStdString());
        });
}

void ProviderCard::edit(const std::string &model)
{
    const api::ModelSelection selection{m_provider.id, model};
    ask<api::DescribeModel>(selection, {}, std::bind_front(editModel, m_ctx, selection));
}

} // namespace graft
