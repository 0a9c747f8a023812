#pragma once

#include "kernel/savefile.h"
#include "loader/loader.h"
#include "loader/uipreset.h"

namespace graft::uipreset {

inline QString titleOf(const std::string &name)
{
    if (name == usual)
        return Tr::tr("Default");
    return name == "focus" ? Tr::tr("Focus") : qs(name);
}

/// Saves the choice and has the loader apply it. One that the loader refuses is taken back, or the next
/// client would start with it; then this throws. `ctx` has injected Launch and Loader.
inline Task<> choose(Context ctx, std::string name, Stop stop)
{
    auto &loader = ctx.get<Loader>();
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the profile may change meanwhile
    const Launch launch = ctx.get<Launch>();
    const std::string before = co_await offThread([&] { return chosen(launch); });
    const std::vector<std::string> known = loader.problems();
    std::optional<std::string> refusal;
    for (const std::string &wanted : {name, before}) {
        co_await offThread([&] { saveFile(choiceFile(launch), wanted + '\n'); });
        loader.reload();
        co_await loader.ready(stop);
        if (refusal)
            throw Error("%1", *refusal);
        for (const std::string &problem : loader.problems()) {
            if (!refusal && std::ranges::count(known, problem) == 0)
                refusal = problem;
        }
        if (!refusal)
            break;
    }
}

} // namespace graft::uipreset
