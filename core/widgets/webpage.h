#pragma once

#include <QDesktopServices>
#include <QUrl>

namespace graft {

/// Opens an http or https address in the browser, and says whether it did. A host may be another machine's,
/// and an address of any other scheme would open a file or start a program on this one.
inline bool openWebPage(const QUrl &url)
{
    return (url.scheme() == "https" || url.scheme() == "http") && QDesktopServices::openUrl(url);
}

} // namespace graft
