#include "modeleditor.h"

#include "client/lifetime.h"
#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/overlay.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

namespace graft {

void editModel(const Context &ctx, const api::ModelSelection &model, const api::ModelForm &form)
{
    constexpr int cardWidth = 560;
    constexpr int tallest = 560;
    const QString title = printable(qs(model.provider + "/" + model.model));
    auto *overlay = new Overlay(ctx, title, cardWidth);
    auto *fields = new SchemaForm(form.schema);
    fields->setValues(form.values);
    QWidget *area = scrolling(holding(column({fields, stretch})));
    area->setFixedHeight(std::min(tallest, mainWindow().height() * 3 / 5));
    Label *failure = paragraph({}, Label::Failure);
    auto *forget = new Button(Tr::tr("Forget my settings"), Button::Flat);
    auto *cancel = new Button(Tr::tr("Cancel"));
    auto *save = new Button(Tr::tr("Save model"), Button::Primary);
    overlay->body()->addLayout(
        column({new Label(title, Label::Title), area, failure, row({forget, stretch, cancel, save})}, 12,
               {16, 16, 16, 16}));
    forget->setVisible(!form.values.is_null());
    fields->findChild<QLineEdit *>()->setFocus();

    const auto send = [=](const Json &values) {
        callFor<api::SaveModel>(
            ctx, overlay, {model, values}, [overlay](Nothing) { overlay->dismiss(); },
            [failure](const std::string &message) { showText(failure, sentenceOf(message)); });
    };
    QObject::connect(cancel, &Button::clicked, overlay, &Overlay::dismiss);
    QObject::connect(forget, &Button::clicked, overlay, [send] { send(Json()); });
    QObject::connect(save, &Button::clicked, overlay, [send, fields] {
        if (const auto values = fields->submit())
            send(*values);
    });
}

} // namespace graft
