#include "client/elicitationwording.h"

#include "api/schema.h"
#include "client/printable.h"

#include <QUrl>

namespace graft {
namespace {

QString hostOfPage(const std::string &url)
{
    return QUrl(qs(url)).host(QUrl::FullyEncoded);
}

} // namespace

QString titleOf(const api::Elicitation &request)
{
    const QString ofServer = request.url ? Tr::tr("The MCP server %1 asks you to open a page")
                                         : Tr::tr("The MCP server %1 asks you");
    const QString ofAgent =
        request.url ? Tr::tr("The agent %1 asks you to open a page") : Tr::tr("The agent %1 asks you");
    return (request.isFromAgent ? ofAgent : ofServer).arg(printable(qs(request.server)));
}

Json withRequiredMarked(Json form)
{
    const Json required = valueAt(form, {"required"});
    for (const schema::Property &property : schema::propertiesOf(form)) {
        if (std::ranges::find(required, Json(property.key)) != required.end())
            form["properties"][property.key]["title"] = fill(Tr::tr("%1 (required)"), property.title);
    }
    return form;
}

QString warningOnForms()
{
    return Tr::tr("Never type a password or key here.");
}

QString placeOfPage(const std::string &url)
{
    return Tr::tr("The page is on %1").arg(hostOfPage(url));
}

QString warningOnPage(const std::string &url)
{
    return hostOfPage(url).contains("xn--") ? Tr::tr("That name has letters that may imitate another site's.")
                                            : QString();
}

} // namespace graft
