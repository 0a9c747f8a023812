#pragma once

#include <QRegularExpression>

namespace graft {

/// In one pass, so that a replacement is never searched.
QString replaceMatches(const QString &text, const QRegularExpression &pattern, const auto &replacementOf)
{
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &match : pattern.globalMatch(text)) {
        result += text.mid(done, match.capturedStart() - done) + replacementOf(match);
        done = match.capturedEnd();
    }
    return result + text.mid(done);
}

} // namespace graft
