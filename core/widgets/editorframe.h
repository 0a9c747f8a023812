#pragma once

#include "button.h"
#include "client/lifetime.h"
#include "client/wording.h"
#include "layouts.h"

namespace graft {

/// Puts Cancel and Save under `fields`. Save sends what `read` gives, and shows a failure; `saved` then runs
/// before `close`.
template<class Save>
QWidget *editorAround(const Context &ctx, QLayout *heading, QWidget *fields,
                      std::function<std::optional<typename Save::Params>()> read, std::function<void()> close,
                      std::function<void(typename Save::Result)> saved = {})
{
    Label *failure = paragraph({}, Label::Failure);
    auto *cancel = new Button(Tr::tr("Cancel"));
    auto *save = new Button(Tr::tr("Save"), Button::Primary);
    QObject::connect(cancel, &Button::clicked, cancel, close);
    QObject::connect(save, &Button::clicked, save, [=] {
        if (const auto params = read())
            callFor<Save>(
                ctx, save, *params,
                [close, saved](typename Save::Result result) {
                    if (saved)
                        saved(std::move(result));
                    close();
                },
                [failure](const std::string &message) { showText(failure, sentenceOf(message)); });
    });
    QWidget *editor = holding(column({heading, fields, failure, row({stretch, cancel, save})}));
    editor->setFocusProxy(fields);
    return editor;
}

} // namespace graft
