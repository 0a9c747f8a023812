#pragma once

#include "kernel/fiber.h"
#include "loader/module.h"

namespace graft {

/// One plugin instance as the layers describe it, or a group of them.
struct Row
{
    /// Whether its config or `disabled` has a `!!js` expression.
    bool hasExpressions() const;

    std::string id;
    std::string name;
    /// Set if `name` is a path or an installed package, not a plugin of the catalog.
    std::optional<Module> module;
    Json config;
    bool disabled = false;
    /// From `disabled: !!js`. If it is true, the row is mounted and does nothing.
    std::string disabledIf;
    bool group = false;
    /// The tree does not start, and an edit is not accepted, unless this row becomes active.
    bool essential = false;
    /// Services to wait for, beyond those the plugin names.
    std::vector<std::string> inject;
    Isolation isolate;
    std::vector<Row> children;
    /// "LAYER:LINE" of its insertion, then of each patch to it.
    std::vector<std::string> origins;
};

struct Composition
{
    /// The folder of installed packages, in which rows are looked up.
    Path packages;
    std::vector<Row> rows;
    /// The patches that were skipped, each with its place and the reason.
    std::vector<std::string> warnings;
};

/// Applies the patches of one layer, in order. Throws "LAYER:LINE: problem" if the text is not a list of
/// patches or gives two rows of a group one id; `composition` is then unchanged. Relative names start at the
/// folder of `layer`. `bundle` is as for findModule.
void applyLayer(Composition &composition, const std::string &layer, const std::string &text,
                const Module &bundle = {});

/// The rows as YAML, each with a comment that names its origins.
std::string describeRows(const std::vector<Row> &rows, int indent);

} // namespace graft
