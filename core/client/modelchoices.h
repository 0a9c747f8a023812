#pragma once

#include "api/acpagents.h"
#include "client/currentsession.h"
#include "client/listrow.h"
#include "client/modellist.h"
#include "client/modelslots.h"

namespace graft {

QString effortText(const std::optional<std::string> &effort);

/// What a model picker offers. `ctx` has injected Slots and SessionList. The rows borrow from this.
struct ModelChoices
{
    /// A sub-agent follows its parent.
    bool isOwn() const;
    std::optional<api::ModelSelection> chosen() const;
    ListRow rowFor(const api::ModelSelection &selection, QString title, QString detail, bool isInUse) const;
    std::vector<slot::ModelOption> contributed() const;
    /// From the slot, or else from the catalog.
    slot::ModelOption describe(const api::ModelSelection &selection) const;
    /// The one in use comes first.
    std::vector<ListRow> modelRows() const;
    /// None if the model has no such control.
    std::vector<ListRow> effortRows() const;

    Context ctx;
    CurrentSession &current;
    const ModelList &models;
};

QString nameOf(const api::AcpChoice &choice);
/// One for each model of each external agent. `discover` asks for the models of one that has never run.
std::vector<slot::ModelOption> agentOptions(const std::vector<api::AcpAgentOffer> &offers,
                                            const CurrentSession &current,
                                            const std::function<void(const std::string &id)> &discover);

} // namespace graft
