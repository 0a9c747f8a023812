#include "api/schema.h"
#include "client/navigation.h"
#include "scriptpanel.h"
#include "shapes.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/shellslots.h"

#include <QShortcut>

namespace graft {
namespace {

// Its view is open before any widget is made, so that a bad one is known at once and a good one shows at
// once.
WidgetFactory panelsOf(const ScriptViewPtr &view, ScriptPanel::Fit fit)
{
    return [view, fit] { return new ScriptPanel(view, fit); };
}

void redrawSlot(const ScriptEntry &entry)
{
    if (entry.link->ctx.isLive())
        Q_EMIT entry.link->slots.changed(entry.described.slot);
}

void tellClosed(const ScriptEntry &entry)
{
    if (entry.described.id != 0)
        entry.tell("close", {});
}

WidgetFactory adaptPanel(const ScriptEntryPtr &entry)
{
    return panelsOf(std::make_shared<ScriptView>(entry),
                    api::isScriptSlot(entry->described.slot) ? ScriptPanel::Body : ScriptPanel::Inline);
}

TabEntry adaptTab(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry).replace('&', "&&"),
            panelsOf(std::make_shared<ScriptView>(entry), ScriptPanel::Page)};
}

/// A page covers what the user needs, so they can always close it, and only they can bring it back.
class ScriptPage : public ScriptView
{
public:
    explicit ScriptPage(const ScriptEntryPtr &entry)
        : ScriptView(entry)
        , m_title(titleOf(*entry))
    {
        connect(this, &ScriptView::changed, this, &ScriptPage::reviewClaim);
        connect(entry->link.get(), &ScriptLink::used, this, [this] {
            m_isClosed = false;
            reviewClaim();
        });
        listen<ClosePages>(entry->link->ctx, this, [this] { close(); });
    }

    bool claims() const { return m_claims; }

    QWidget *make(const ScriptViewPtr &self)
    {
        auto *done = new Button({}, Button::Flat);
        done->setIcon(themeIcon("close"));
        done->setAccessibleName(Tr::tr("Close %1").arg(m_title));
        connect(done, &Button::clicked, this, &ScriptPage::close);
        new QShortcut(Qt::Key_Escape, done, done, &Button::click);
        QWidget *header = holding(row({new Label(m_title, Label::Title), stretch, done}, 16, {20, 7, 12, 7}),
                                  new Panel(Ink::Background, Qt::BottomEdge));
        return holding(column({header, {new ScriptPanel(self, ScriptPanel::Page), 1}}, 0));
    }

private:
    void close()
    {
        if (!m_claims)
            return;
        m_isClosed = true;
        tellClosed(entry());
        reviewClaim();
    }

    void reviewClaim()
    {
        if (std::exchange(m_claims, frame().isOffered && !m_isClosed) != m_claims)
            redrawSlot(entry());
    }

    QString m_title;
    bool m_isClosed = false;
    bool m_claims = false;
};

PageClaim adaptPage(const ScriptEntryPtr &entry)
{
    const auto page = std::make_shared<ScriptPage>(entry);
    return {[page] { return page->claims(); }, [page] { return page->make(page); }};
}

slot::OverlayEntry adaptOverlay(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry), panelsOf(std::make_shared<ScriptView>(entry), ScriptPanel::Body),
            [entry] { tellClosed(*entry); }};
}

std::function<QString()> adaptTitle(const ScriptEntryPtr &entry)
{
    const auto view = std::make_shared<ScriptView>(entry);
    QObject::connect(view.get(), &ScriptView::changed, view.get(), [entry] { redrawSlot(*entry); });
    return [view] { return printable(qs(schema::wordOf(view->frame().node, "text")).simplified()); };
}

slot::ThemeEntry adaptTheme(const ScriptEntryPtr &entry)
{
    return {
        titleOf(*entry),
        Theme::builtIn(entry->word("base")).with(dumpJson(entry->described.fields.value("colors", Json())))};
}

} // namespace

void addViewShapes(const Context &ctx)
{
    addShape(ctx, {"panel", {"render"}}, adaptPanel);
    addShape(ctx, {"tab", {"title", "render"}}, adaptTab);
    addShape(ctx,
             {.name = "page",
              .needs = {"title", "when", "render"},
              .allows = {"onClose"},
              .firstOrder = afterGraftsOwn},
             adaptPage);
    addShape(ctx,
             {.name = "overlay", .needs = {"title", "render"}, .allows = {"onClose"}, .needsGesture = true},
             adaptOverlay);
    addShape(ctx, {"title", {"render"}}, adaptTitle);
    addShape(ctx, {"theme", {"title", "base", "colors"}}, adaptTheme);
}

} // namespace graft
