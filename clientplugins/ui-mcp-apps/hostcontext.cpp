#include "hostcontext.h"

#include "mcp/protocol.h"
#include "widgets/paint.h"

#include <QTimeZone>

namespace graft {
namespace {

std::string cssColor(Ink ink, int alpha = 100)
{
    const QColor color = themeColor(ink);
    return alpha == 100 ? color.name().toStdString()
                        : fill("rgba(%1, %2, %3, %4%)", color.red(), color.green(), color.blue(), alpha);
}

/// Plain colours, since Chromium 102 has no light-dark().
Json styleVariables()
{
    using enum Ink;
    Json variables{
        {"--color-background-primary", cssColor(Background)},
        {"--color-background-secondary", cssColor(Raised)},
        {"--color-background-tertiary", cssColor(Selected)},
        {"--color-background-inverse", cssColor(Text)},
        {"--color-background-ghost", cssColor(Background, 0)},
        {"--color-background-disabled", cssColor(Selected, 50)},
        {"--color-text-primary", cssColor(Text)},
        {"--color-text-secondary", cssColor(Muted)},
        {"--color-text-tertiary", cssColor(Muted)},
        {"--color-text-inverse", cssColor(Background)},
        {"--color-text-ghost", cssColor(Muted, 50)},
        {"--color-text-disabled", cssColor(Text, 50)},
        {"--color-border-primary", cssColor(Muted, 40)},
        {"--color-border-secondary", cssColor(Line)},
        {"--color-border-tertiary", cssColor(Line)},
        {"--color-border-inverse", cssColor(Background, 30)},
        {"--color-border-ghost", cssColor(Line, 0)},
        {"--color-border-disabled", cssColor(Line, 50)},
        {"--color-ring-primary", cssColor(Accent)},
        {"--color-ring-secondary", cssColor(Muted)},
        {"--color-ring-inverse", cssColor(Background)},
        {"--font-sans", dumpJson(themeFont(Face::Body).family().toStdString()) + ", sans-serif"},
        {"--font-mono", dumpJson(themeFont(Face::Mono).family().toStdString()) + ", monospace"},
        {"--border-radius-md", fill("%1px", controlRadius)},
        {"--border-radius-lg", fill("%1px", cardRadius)},
    };
    for (const auto &[meaning, ink] :
         {std::pair{"info", Function}, {"danger", Error}, {"success", Accent}, {"warning", Warning}}) {
        variables[fill("--color-background-%1", meaning)] = cssColor(ink, 14);
        for (const char *part : {"text", "border", "ring"})
            variables[fill("--color-%1-%2", part, meaning)] = cssColor(ink);
    }
    return variables;
}

} // namespace

bool isDarkTheme()
{
    return themeColor(Ink::Background).lightness() < themeColor(Ink::Text).lightness();
}

double appZoom()
{
    return double(themeFont(Face::Body).pixelSize()) / usualTextSize;
}

Json changingContext(QSize size, bool isFullScreen)
{
    return {{"theme", isDarkTheme() ? "dark" : "light"},
            {"styles", {{"variables", styleVariables()}}},
            {"displayMode", isFullScreen ? "fullscreen" : "inline"},
            {"containerDimensions",
             {{"width", size.width()},
              {isFullScreen ? "height" : "maxHeight", isFullScreen ? size.height() : maxInlineHeight}}}};
}

Json greetingFor(const api::OpenedApp &app, const api::AppCsp &granted, const Json &changing)
{
    Json context{{"availableDisplayModes", Json::array({"inline", "fullscreen"})},
                 {"locale", QLocale().bcp47Name().toStdString()},
                 {"timeZone", QTimeZone::systemTimeZoneId().toStdString()},
                 {"userAgent", "Graft/" GRAFT_VERSION},
                 {"platform", "desktop"},
                 {"deviceCapabilities", {{"touch", false}, {"hover", true}}},
                 {"viewState", app.viewState}};
    context.update(changing);
    if (app.tool.is_object())
        context["toolInfo"] = {{"tool", app.tool}};
    const Json yes = Json::object();
    return {{"protocolVersion", "2026-01-26"},
            {"hostInfo", mcp::implementation()},
            {"hostContext", context},
            {"hostCapabilities",
             {{"openLinks", yes},
              {"downloadFile", yes},
              {"serverTools", yes},
              {"serverResources", yes},
              {"sandbox", {{"permissions", yes}, {"csp", toJson(granted)}}},
              {"updateModelContext", {{"text", yes}, {"structuredContent", yes}}},
              {"message", {{"text", yes}}},
              {"viewState", {{"maxBytes", api::maxViewStateBytes}}}}}};
}

} // namespace graft
