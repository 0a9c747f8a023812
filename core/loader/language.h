#pragma once

#include "kernel/events.h"

namespace graft {

/// "en", or the name of a catalog in translations/, such as "zh_CN".
using LanguageCode = std::string;

/// Those that Graft has a catalog for.
std::vector<LanguageCode> languages();
/// The first of the user's languages that Graft has; else English.
LanguageCode systemLanguage();

/// Has Tr::tr, dates and numbers follow it in this process. One that Graft lacks gives English.
void useLanguage(const LanguageCode &language);

/// A client has changed the language of the host.
using LanguageChange = Emit<"language/change">;

} // namespace graft
