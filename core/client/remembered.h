#pragma once

#include "client/savedstate.h"
#include "kernel/context.h"

namespace graft {

/// State that is read from the file now, and written back, if it has changed, when the plugin unloads.
template<class State>
State &rememberedIn(const Context &ctx, const Path &file)
{
    auto &state = ctx.make<State>(loadState<State>(file));
    ctx.defer("remembering", [&state, file, before = toJson(state)] {
        if (toJson(state) != before)
            saveState(file, toJson(state));
    });
    return state;
}

} // namespace graft
