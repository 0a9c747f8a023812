#include "filelink.h"

#include <QRegularExpression>
#include <QUrl>

namespace graft::markdown {

std::optional<FileLocation> linkedFile(std::string_view address)
{
    static const QRegularExpression location(
        R"(^(?:file://)?(?!//)([^:#?\n]+)(?:(?::|#L)(\d{1,9})(?:[-:]L?\d+)?|#[^:]*)?$)");
    const QRegularExpressionMatch match = location.match(qs(address));
    if (!match.hasMatch())
        return {};
    return FileLocation{QUrl::fromPercentEncoding(match.captured(1).toUtf8()).toStdString(),
                        match.captured(2).toInt()};
}

bool looksLikeFile(std::string_view code)
{
    constexpr size_t longestPath = 300;
    static const QRegularExpression path(
        R"(^(?:(?:[\w.@+-]*/)+[\w.@+-]*\.[a-zA-Z]\w{0,7}|[\w.+-]+\.)"
        R"((?:c|cc|cpp|h|hpp|cs|go|rs|py|rb|java|kt|swift|php|lua|sh|[cm]?[jt]sx?|vue|s?css|html|sql|)"
        R"(md|txt|csv|json|ya?ml|toml|xml|ini|cmake))(?:(?::|#L)\d{1,9}(?:[-:]L?\d+)?)?$)",
        QRegularExpression::UseUnicodePropertiesOption);
    return code.size() <= longestPath && code.contains('.') && path.match(qs(code)).hasMatch();
}

} // namespace graft::markdown
