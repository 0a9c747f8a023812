#pragma once

#include "api/models.h"
#include "kernel/context.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/layouts.h"

#include <QLineEdit>

namespace graft {

/// A provider that is set up: its state, what can be done with it, and on demand its models.
class ProviderCard : public Card
{
public:
    explicit ProviderCard(Context ctx);

    void present(const api::ProviderInfo &provider, const std::optional<api::ModelSelection> &defaultModel);

private:
    template<class M>
    void ask(typename M::Params params, const QString &meanwhile,
             std::function<void(typename M::Result)> done);
    void report(Ink ink, const QString &text);
    void listModels();
    void test();
    void fetch();
    void remove();
    void addModel();
    void edit(const std::string &model);

    Context m_ctx;
    api::ProviderInfo m_provider;
    std::string m_modelToTest;
    /// Replaced by each request, which ends the one before.
    std::unique_ptr<QObject> m_request;
    Label *m_name = new Label({}, Label::Strong);
    Label *m_state = new Label({}, Label::Small);
    Label *m_address = new Label({}, Label::Small);
    Button *m_test = new Button(Tr::tr("Test"), Button::Flat);
    Button *m_remove = new Button(Tr::tr("Remove"), Button::Flat);
    Button *m_unfold = new Button({}, Button::Flat);
    Label *m_outcome = paragraph();
    QWidget *m_models = new QWidget;
    QLineEdit *m_filter = new QLineEdit;
    Button *m_fetch = new Button(Tr::tr("Fetch the list"));
    Button *m_add = new Button(Tr::tr("Add a model"));
    QBoxLayout *m_rows = column({}, 0);
};

} // namespace graft
