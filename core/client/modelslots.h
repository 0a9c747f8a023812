#pragma once

#include "api/models.h"
#include "client/slots.h"

namespace graft::slot {

/// A further row of the model picker, which does the choosing.
struct ModelOption
{
    struct Effort
    {
        std::string value;
        QString name;
    };

    std::string provider;
    std::string model;
    QString name;
    /// Empty if it has no such control.
    std::vector<Effort> efforts;
    /// The name of the effort that it has when none is chosen, if that is known.
    QString usualEffort;
    /// Runs after it is chosen.
    std::function<void()> chosen;
};
/// Call Slots::refresh when its answer changes.
using ModelOptions =
    Slot<"conversation.input.model.options", SlotKind::List, std::function<std::vector<ModelOption>()>>;

} // namespace graft::slot
