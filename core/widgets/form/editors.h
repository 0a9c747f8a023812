#pragma once

#include "api/schema.h"

#include <QWidget>

namespace graft::form {

/// The control for one value. Its functions are valid while its widget lives.
struct Editor
{
    QWidget *widget = nullptr;
    std::function<void(const Json &)> show;
    /// Null while it is empty. Throws an Error if what was typed cannot be read.
    std::function<Json()> read;
    /// It goes below its title rather than beside it.
    bool isWide = false;
};

/// Called when the user has finished a change.
using Commit = std::function<void()>;

Editor makeEditor(const Json &schema, const QString &name, const Commit &commit);
/// For an array, or for an object whose keys the user chooses.
Editor makeCollectionEditor(const Json &schema, const QString &name, const Commit &commit);

} // namespace graft::form
