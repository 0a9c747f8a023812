#pragma once

#include "kernel/text.h"

#include <QDateTime>

// How times, amounts and names are written for people.
namespace graft {

/// "now", "4 min", "2 h", "Mon", "18 Dec" or "Dec 2024".
QString ageText(const QDateTime &then, const QDateTime &now);
/// "0.8 s", "12 s" or "3:05".
QString durationText(int64_t milliseconds);
/// "$0.03", or "<$0.01".
QString costText(double dollars);
/// The last part of a path on the host.
QString baseName(const std::string &path);
/// An error's message, which may be a clause, as a sentence of its own.
QString sentenceOf(const std::string &message);
/// The title, or what stands for one that is still empty.
QString titleText(const std::string &title);
/// The first few of a client's problems and its host's, a line each.
QString summaryOfProblems(std::vector<std::string> problems, const std::vector<std::string> &hostProblems);

} // namespace graft
