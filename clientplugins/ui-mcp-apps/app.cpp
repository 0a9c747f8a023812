#include "app.h"

#include "apprun.h"
#include "client/wording.h"
#include "hostcontext.h"
#include "widgets/paint.h"

#include <QScopeGuard>

namespace graft {
namespace {

constexpr int minHeight = 40;
constexpr int gestureLifeMs = 10'000;

} // namespace

App::App(Context ctx, Path viewerProgram, api::AppRef ref, QString name, Memory &memory)
    : ctx(std::move(ctx))
    , viewerProgram(std::move(viewerProgram))
    , ref(std::move(ref))
    , name(std::move(name))
    , memory(memory)
{}

void App::setWanted(bool isWanted)
{
    m_isWanted = isWanted;
    takesFocus &= isWanted;
    if (m_run && !isWanted)
        m_run->tearDown();
    else if (!m_run && isWanted && m_problem.isEmpty())
        ctx.spawn("an app", std::bind_front(&App::runWhileWanted, shared_from_this()));
}

void App::reload()
{
    m_problem.clear();
    setWanted(true);
}

bool App::isWaiting() const
{
    return m_run && m_run->isWaiting();
}

Task<> App::runWhileWanted(Stop stop)
{
    try {
        while (m_isWanted) {
            AppRun run(*this);
            m_run = &run;
            const auto forget = qScopeGuard([this] { m_run = nullptr; });
            Q_EMIT changed();
            co_await run.run(stop);
        }
    } catch (const Error &error) {
        m_problem = printable(sentenceOf(error.what()).left(1000));
        scene.picture = {};
    }
    scene = {.picture = scene.picture};
    Q_EMIT changed();
}

void App::setRoom(QSize size, double pixelRatio)
{
    m_room = size;
    m_pixelRatio = pixelRatio;
    if (m_run)
        m_run->followWindow();
}

viewer::Look App::look() const
{
    const QSize size =
        (m_room * m_pixelRatio).expandedTo({1, 1}).boundedTo({viewer::maxSide, viewer::maxSide});
    return {size.width(), size.height(), m_pixelRatio * appZoom(), isDarkTheme(),
            themeColor(Ink::Background).rgb()};
}

Json App::hostContext() const
{
    return changingContext(m_room / appZoom(), m_isFullScreen);
}

void App::tell(const viewer::Input &input)
{
    if (m_run)
        m_run->tell(input);
}

void App::setHeight(int height)
{
    height = std::clamp(height, minHeight, maxInlineHeight);
    if (!m_isFullScreen && std::exchange(memory.height, height) != height)
        Q_EMIT changed();
}

void App::setShowsText(bool showsText)
{
    memory.showsText = showsText;
    setFullScreen(false);
    setWanted(!showsText);
    Q_EMIT changed();
}

void App::setFullScreen(bool isFullScreen)
{
    if (std::exchange(m_isFullScreen, isFullScreen) != isFullScreen)
        Q_EMIT changed();
}

void App::noteGesture()
{
    m_gesture.setRemainingTime(gestureLifeMs);
}

bool App::spendGesture()
{
    return !std::exchange(m_gesture, {}).hasExpired();
}

} // namespace graft
