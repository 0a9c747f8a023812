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

QWidget *makePage(const std::shared_ptr<ScriptPage> &self)
{
    auto *done = new Button({}, Button::Flat);
    done->setIcon(themeIcon("close"));
    done->setAccessibleName(Tr::tr("Close %1").arg(self->title()));
    QObject::connect(done, &Button::clicked, self.get(), &ScriptPage::close);
    new QShortcut(Qt::Key_Escape, done, done, &Button::click);
    QWidget *header =
        holding(row({new Label(self->title(), Label::Title), stretch, done}, 16, {20, 7, 12, 7}),
                new Panel(Ink::Background, Qt::BottomEdge));
    return holding(column({header, {new ScriptPanel(self, ScriptPanel::Page), 1}}, 0));
}

PageClaim adaptPage(const ScriptEntryPtr &entry)
{
    const auto page = std::make_shared<ScriptPage>(entry);
    return {[page] { return page->claims(); }, [page] { return makePage(page); }};
}

slot::OverlayEntry adaptOverlay(const ScriptEntryPtr &entry)
{
    return {titleOf(*entry), panelsOf(std::make_shared<ScriptView>(entry), ScriptPanel::Body),
            [entry] { tellClosed(*entry); }};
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
    addShape(ctx, shapes::panel, adaptPanel);
    addShape(ctx, shapes::tab, adaptTab);
    addShape(ctx, shapes::page, adaptPage);
    addShape(ctx, shapes::overlay, adaptOverlay);
    addShape(ctx, shapes::theme, adaptTheme);
}

} // namespace graft
