#include "api/mcp.h"
#include "client/currentsession.h"
#include "kernel/installation.h"
#include "kernel/plugin.h"
#include "surface.h"
#include "widgets/callslots.h"
#include "widgets/card.h"
#include "widgets/expander.h"
#include "widgets/layouts.h"
#include "widgets/outputview.h"
#include "widgets/paint.h"
#include "widgets/resultslots.h"

namespace graft {
namespace {

constexpr int collapsedLines = 12;

struct Config
{
    /// Where there is no such program, calls keep their ordinary cards.
    std::string viewer = privateFile("graft-app-viewer");
};

/// The apps that have a card, a page or a run, and the one that is full screen.
class Apps
{
public:
    Apps(Context ctx, Path viewer, Slots &slots, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_viewer(std::move(viewer))
        , m_slots(slots)
        , m_current(current)
    {
        m_ctx.connect(&current.conversation(), &Conversation::began, [this] { leaveFullScreen(); });
    }

    AppPtr of(int64_t turnStart, const std::string &callId, const QString &name)
    {
        const api::AppRef ref{m_current.id(), turnStart, callId};
        auto &[memory, known] = m_apps[ref];
        if (AppPtr app = known.lock())
            return app;
        const auto app = std::make_shared<App>(m_ctx, m_viewer, ref, name, memory);
        m_ctx.connect(app.get(), &App::changed, [this, one = app.get()] { followMode(*one); });
        known = app;
        return app;
    }

    bool hasFullScreen() const { return m_fullScreen != nullptr; }
    void leaveFullScreen()
    {
        if (const AppPtr app = m_fullScreen)
            app->setFullScreen(false);
    }

    /// It covers the transcript alone, so approvals and the composer stay in reach.
    QWidget *makePage()
    {
        auto *back = new Button(Tr::tr("Back to the chat"), Button::Flat);
        back->setIcon(themeIcon("close"));
        m_ctx.connect(back, &Button::clicked, [this] { leaveFullScreen(); });
        auto *surface = new AppSurface(m_fullScreen, true);
        QWidget *bar = holding(row({new Label(Tr::tr("App"), Label::Strong),
                                    {new Label(m_fullScreen->name, Label::MutedMono), 1},
                                    back},
                                   8, {16, 4, 8, 4}),
                               new Panel(Ink::Raised, Qt::BottomEdge));
        return holding(column({bar, {surface, 1}}, 0, {0, 0, 0, 8}));
    }

private:
    struct Known
    {
        App::Memory memory;
        std::weak_ptr<App> app;
    };

    void followMode(App &app)
    {
        if (app.isFullScreen() == (m_fullScreen.get() == &app))
            return;
        if (app.isFullScreen())
            leaveFullScreen();
        // The keyboard goes along, unless the user is typing elsewhere.
        const QWidget *focus = QApplication::focusWidget();
        app.takesFocus = !focus || dynamic_cast<const AppSurface *>(focus)
                         || !focus->testAttribute(Qt::WA_InputMethodEnabled);
        m_fullScreen = app.isFullScreen() ? app.shared_from_this() : nullptr;
        m_slots.refresh<slot::SessionPage>();
    }

    Context m_ctx;
    Path m_viewer;
    Slots &m_slots;
    CurrentSession &m_current;
    std::map<api::AppRef, Known> m_apps;
    AppPtr m_fullScreen;
};

std::optional<api::McpCall> callWithApp(const ToolUse &use)
{
    const auto meta = use.report<api::McpResultMeta>();
    return meta && meta->mcp && meta->mcp->app && !meta->mcp->app->result.is_null() ? meta->mcp
                                                                                    : std::nullopt;
}

class AppCard : public slot::ToolCard
{
public:
    explicit AppCard(Apps &apps)
        : m_apps(apps)
    {}

    void present(const ToolUse &use) override
    {
        const auto call = callWithApp(use);
        if (m_app || !call)
            return;
        const auto *place = dynamic_cast<slot::CallPlace *>(parentWidget());
        m_app = m_apps.of(place ? place->turnStart : 0, use.callId,
                          printable(qs(firstBytes(call->server + '/' + call->tool, 100))).simplified());
        m_surface = new AppSurface(m_app, false);
        auto *output = new OutputView;
        output->setAccessibleName(Tr::tr("Output"));
        output->setOutput(use.result);
        m_text = new Expander(output, collapsedLines);

        auto *card = new Card;
        card->header()->addWidget(new Label(Tr::tr("App"), Label::Strong));
        card->header()->addWidget(new Label(m_app->name, Label::MutedMono), 1);
        if (use.state == ToolUse::State::Failed)
            card->header()->addWidget(new Label(Tr::tr("failed"), Label::Failure));
        card->header()->addWidget(m_enlarge);
        card->header()->addWidget(m_switch);
        card->body()->setSpacing(0);
        card->body()->addWidget(m_surface);
        card->body()->addWidget(m_text);
        setLayout(column({card}));

        connect(m_enlarge, &Button::clicked, this, [this] { m_app->setFullScreen(true); });
        connect(m_switch, &Button::clicked, this, [this] { m_app->setShowsText(!m_app->memory.showsText); });
        connect(m_app.get(), &App::changed, this, &AppCard::refresh);
        refresh();
    }

private:
    void refresh()
    {
        const bool showsText = m_app->memory.showsText;
        m_surface->setHidden(showsText);
        m_text->setVisible(showsText || !m_app->problem().isEmpty());
        m_enlarge->setVisible(!showsText && m_app->scene.offersFullScreen);
        m_switch->setText(showsText ? Tr::tr("Show app") : Tr::tr("Show text"));
    }

    Apps &m_apps;
    AppPtr m_app;
    AppSurface *m_surface = nullptr;
    QWidget *m_text = nullptr;
    Button *m_enlarge = new Button(Tr::tr("Full screen"), Button::Flat, this);
    Button *m_switch = new Button({}, Button::Flat, this);
};

void apply(Context ctx, const Config &config, Slots &slots, CurrentSession &current, Connection &)
{
    auto &apps = ctx.make<Apps>(ctx, config.viewer, slots, current);
    const auto claims = [viewer = qs(config.viewer)](const ToolUse &use) {
        return callWithApp(use) && QFile::exists(viewer);
    };
    slots.fill<slot::ResultViews>(ctx, "mcp-apps", {claims, [&apps] { return new AppCard(apps); }}, -10);
    slots.fill<slot::SessionPage>(
        ctx, "mcp-apps", {[&apps] { return apps.hasFullScreen(); }, [&apps] { return apps.makePage(); }});
}

GRAFT_PLUGIN("ui-mcp-apps", apply)

} // namespace
} // namespace graft
