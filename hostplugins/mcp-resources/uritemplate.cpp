#include "uritemplate.h"

#include <QRegularExpression>
#include <QUrl>

namespace graft {

std::optional<TemplatePlace> TemplatePlace::of(const QString &uriTemplate, const QString &typed)
{
    static const QRegularExpression optional(R"(\{[?&#;][^{}]*+\})");
    static const QRegularExpression expression(R"(\{(?<kind>[+/.]?)(?<name>[^{}*:,]++)(?<rest>[^{}]*+)\})");
    const QString pattern = QString(uriTemplate).remove(optional);
    const auto fixedBefore = [&](const QRegularExpressionMatch &next, qsizetype from) {
        return next.hasMatch()
                   ? pattern.mid(from, next.capturedStart() - from) + next.captured("kind").remove('+')
                   : pattern.mid(from);
    };
    QRegularExpressionMatch current = expression.match(pattern);
    TemplatePlace place{.before = fixedBefore(current, 0)};
    if (!typed.startsWith(place.before) && !place.before.startsWith(typed))
        return std::nullopt;
    for (place.isLast = true; current.hasMatch();) {
        const QRegularExpressionMatch next = expression.match(pattern, current.capturedEnd());
        QString rest = typed.mid(place.before.size());
        place.variable = current.captured("name");
        place.after = fixedBefore(next, current.capturedEnd());
        place.isLast = !next.hasMatch();
        place.keepsSlashes = current.captured("kind") == "+" || current.captured("rest") == "*";
        const qsizetype end = place.after.isEmpty() ? -1 : rest.indexOf(place.after);
        if (end >= 0)
            rest.truncate(end);
        place.value = QUrl::fromPercentEncoding(rest.toUtf8());
        if (place.isLast || end < 0)
            break;
        place.earlier[place.variable.toStdString()] = place.value.toStdString();
        place.before += rest + place.after;
        current = next;
    }
    return place;
}

QString TemplatePlace::with(const QString &chosen) const
{
    return before + QUrl::toPercentEncoding(chosen, keepsSlashes ? ":/@" : "") + after;
}

} // namespace graft
