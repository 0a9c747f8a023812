#pragma once

#include "kernel/text.h"

namespace graft::api {

/// Stands for a saved secret in a form. Sent back under the same name, it keeps that.
inline constexpr std::string_view secretMask = "••••••••";

/// Whether what a form sends for `name` keeps the saved secret. Throws for a mask that was typed into, or
/// that stands for nothing.
inline bool keepsSecret(const std::string &name, const std::string &sent, bool isSaved)
{
    const bool keeps = isSaved && sent == secretMask;
    if (!keeps && sent.contains("•"))
        throw Error(Tr::tr("Type the whole value of %1 again."), name);
    return keeps;
}

} // namespace graft::api
