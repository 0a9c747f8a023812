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

/// The message of an error as it would have been in English, for a model. Many failures can reach either the
/// user or the model, and where they are thrown it is not known which.
std::string inEnglish(const std::string &message);

} // namespace graft
