#pragma once

#include "loader/patch.h"

namespace graft {

/// What rows wait for if they name a script or have a `!!js` expression.
class ScriptRows
{
public:
    static constexpr std::string_view serviceName = "scriptRows";
    virtual ~ScriptRows() = default;

    /// Runs the row's module for as long as `ctx` lives. It starts in the background, so that the tree does
    /// not wait; if it then fails, the fiber is restarted and this throws why.
    virtual void run(const Context &ctx, const Row &row) = 0;

    /// The row of `ctx` with the values of its expressions in `config` and `disabled`.
    virtual Task<Row> evaluate(Context ctx, Row row) = 0;
};

} // namespace graft
