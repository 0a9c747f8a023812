#pragma once

#include "api/models.h"

namespace graft::api {

struct ModelForm
{
    /// Its defaults are what holds for the model without the user's settings.
    Json schema;
    /// What the user has set; null if they have no entry for this model.
    Json values;
};
/// Also for a model that the provider does not have yet.
using DescribeModel = Method<"model/describe", ModelSelection, ModelForm>;

struct ModelEdit
{
    ModelSelection model;
    /// Null removes the user's entry, and with it a model that only they had added.
    Json values;
};
using SaveModel = Method<"model/save", ModelEdit>;

/// Sends the model a prompt of a few words, once. Gives the milliseconds that it took, or fails with the
/// provider's own error.
using TestModel = Method<"model/test", ModelSelection, int64_t>;

} // namespace graft::api
