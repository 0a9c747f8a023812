#pragma once

#include "kernel/text.h"

#include <functional>
#include <map>

// A target gives any bytes to a parser, and throws if the parser breaks a promise. Its first inputs are the
// files in seeds/NAME.
namespace graft::fuzz {

using Target = void (*)(const std::string &input);

std::map<std::string, Target> &targets();
bool addTargets(std::map<std::string, Target> more);

void require(bool isKept, const char *promise);
/// The message of the Error that `action` throws; empty if none. Any other exception is a fault.
std::string refusalOf(const std::function<void()> &action);
/// The text in pieces, none of them empty. The same text is always cut in the same places.
std::vector<std::string> piecesOf(const std::string &text);
/// The first line, and the rest.
std::pair<std::string, std::string> headAndRest(const std::string &text);
std::string asUtf8(const std::string &bytes);

} // namespace graft::fuzz
