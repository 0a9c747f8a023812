#pragma once

#include <QString>
#include <map>
#include <optional>

namespace graft {

/// How far a URI that is being typed has come through a template (RFC 6570). Optional parts, such as a query,
/// count as part of the last value.
struct TemplatePlace
{
    /// Nothing if the text is not the start of such a URI. One that ends before the first variable stands at
    /// that.
    static std::optional<TemplatePlace> of(const QString &uriTemplate, const QString &typed);

    /// The URI with this value for the variable, up to the next one.
    QString with(const QString &value) const;

    /// The URI up to the variable.
    QString before;
    QString variable;
    /// What is typed of it, decoded.
    QString value;
    /// The fixed text after it.
    QString after;
    bool isLast = false;
    bool keepsSlashes = false;
    std::map<std::string, std::string> earlier;
};

} // namespace graft
