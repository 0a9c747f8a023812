#include "scripted.h"
#include "widgets/diffview.h"
#include "widgets/imageview.h"
#include "widgets/meter.h"
#include "widgets/sourceview.h"
#include "widgets/subagentslots.h"
#include "widgets/windowslots.h"

#include <QClipboard>
#include <QMenu>
#include <QScrollBar>

using namespace graft;
using namespace graft::test;

namespace {

void addGallery(const Scratch &user)
{
    user.write(user.profilePatch, "- { id: client, insert: [{ id: view, name: " GRAFT_SOURCE_DIR
                                  "/tests/clientplugins/gallery.mjs }] }");
}

template<class Widget>
Widget *theOnly()
{
    for (QWidget *widget : Desktop::window()->findChildren<QWidget *>()) {
        if (widget->isVisible() && dynamic_cast<Widget *>(widget))
            return dynamic_cast<Widget *>(widget);
    }
    throw Error("there is none on show");
}

QLabel *labelWith(const QString &start)
{
    for (QLabel *label : Desktop::window()->findChildren<QLabel *>()) {
        if (label->isVisible() && label->text().startsWith(start))
            return label;
    }
    throw Error("no label %1", start);
}

} // namespace

class NodesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void everyKindIsShownAndReportsWhatTheUserDoes()
    {
        Scratch user({say("Hello.")});
        addGallery(user);
        const Desktop desktop(user);
        QCOMPARE(problemOf(desktop), "");
        Desktop::send("Hi");
        QVERIFY(desktop.finishes("Hello."));
        showTabOf(desktop, "view", 0);
        showTabOf(desktop, "view", 1);

        QVERIFY(Desktop::shows("Plain <b>text</b> wraps"));
        QCOMPARE(labelWith("Plain")->textFormat(), Qt::PlainText);
        QWidget *markdown = Desktop::get("Notes\nSome bold, code and a link.\none\ntwo");
        QTest::keyClick(markdown, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(markdown, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), markdown->accessibleName());
        QCOMPARE(theOnly<SourceView>()->rowCount(), 2);
        QCOMPARE(theOnly<DiffView>()->text(), "def total():\n    return 1\n    return 2");
        QCOMPARE(Desktop::get<Meter>("Running 31 of 50")->accessibleDescription(), "62%");
        QVERIFY(eventually([] { return theOnly<ImageView>()->picture().size() == QSize(32, 32); }));
        QCOMPARE(Desktop::get("Chart")->accessibleDescription(), "Latest values: Cold 29, Warm 8");
        QVERIFY(Desktop::shows("From another entry"));
        QVERIFY(!Desktop::find<QAbstractButton>("Skip")->isEnabled());

        Desktop::click("Again");
        QVERIFY(Desktop::shows("clicked null"));
        clickLine("Jobs", "web");
        QVERIFY(Desktop::shows(R"(job {"text":"web","detail":"2 errors")"));
        clickLine("Sources", "net");
        QVERIFY(comesToList("Sources", {"src, expanded", "main.c", "net, expanded", "tcp.c"}));
        Desktop::press(Qt::Key_Down);
        Desktop::press(Qt::Key_Return);
        QVERIFY(Desktop::shows(R"(source "tcp.c")"));
        clickLine("Sizes", "File style.css");
        QVERIFY(Desktop::shows(R"(size ["style.css",38])"));

        Desktop::click("Deploy");
        QVERIFY(Desktop::shows("This needs a value."));
        QVERIFY(Desktop::shows("What you enter goes to the plugin gallery.mjs."));
        Desktop::send("web");
        QVERIFY(Desktop::shows(R"(submitted {"copies":2,)"));
        QVERIFY(Desktop::shows(R"("name":"web"})"));

        for (const char *row : {"ui-nodes", "ui-script-slots", "client-scripts"}) {
            const QPointer button = Desktop::get("Again");
            desktop.tree.loader.fiberOf(row)->restart();
            QVERIFY2(eventually([&] { return !button; }), row);
            Desktop::click("Again");
            QVERIFY2(Desktop::shows("clicked null"), row);
        }
    }

    void aFormReportsEditsAndLinksOpenFromTheKeyboard()
    {
        const Scratch user;
        addClientScript(user, R"(
            let draft
            ctx.slots.fill('details', { title: 'Edit', render: () => [
              { type: 'form', onChange: values => draft = values,
                schema: { properties: { note: { type: 'string', title: 'Note' } } } },
              { type: 'markdown', label: 'Plain', text: 'No link' },
              { type: 'markdown', label: 'Links', text: '[One](https://example.org/?a&b), [a file](file:///etc/passwd)' },
              draft && `Draft ${draft.note}`,
            ] })
        )");
        const Desktop desktop(user);
        showTabOf(desktop);
        Desktop::get<QLineEdit>("Note")->setFocus();
        Desktop::type("abc");
        Desktop::press(Qt::Key_Tab);
        QVERIFY(Desktop::shows("Draft abc"));

        QVERIFY(Desktop::get("Links")->hasFocus());
        Desktop::press(Qt::Key_Return);
        const QList<QAction *> offered = theOnly<QMenu>()->actions();
        QCOMPARE(offered.size(), 1);
        QCOMPARE(offered.first()->text(), "Open https://example.org/?a&&b");
    }

    void aTextIsAsTallAsItsLinesAfterAnyChange()
    {
        const Scratch user;
        addClientScript(user, R"(
            let words = 1
            ctx.commands.register({ title: 'More', shortcut: 'Ctrl+Alt+S', run: () => words += 60 })
            ctx.slots.fill('details', { title: 'Text', render: () => ({ type: 'card', children: `Words ${words}${' word'.repeat(words)}` }) })
        )");
        const Desktop desktop(user);
        showTabOf(desktop, "view", 1);
        const auto fits = [](const QString &start) {
            return Desktop::shows(start) && eventually([label = labelWith(start)] {
                       return label->height() == label->QLabel::heightForWidth(label->width());
                   });
        };
        QVERIFY(fits("Words 1 "));
        Desktop::press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        QVERIFY(fits("Words 61 "));
        const QFont before = labelWith("Words")->font();
        Desktop::press(Qt::Key_Equal, Qt::ControlModifier);
        QVERIFY(eventually([&] { return labelWith("Words")->font() != before; }));
        QVERIFY(fits("Words 61 "));
    }

    void aScriptCanDrawTheSubagentsOfACall()
    {
        const Scratch user;
        addClientScript(
            user,
            "ctx.slots.fill('tool.call.subagents', { render: ({ callId }) => `Children of ${callId}` })",
            "- { id: ui-subagents, disabled: true }");
        const Desktop desktop(user);
        QCOMPARE(problemOf(desktop), "");
        Slots &slots = desktop.tree.service<Slots>();
        slots.fill<slot::Banner>(desktop.tree.loader.fiberOf("view")->context(), "call",
                                 [&slots] { return slot::subagentsOfCall(slots, "call-7"); });
        QVERIFY(Desktop::shows("Children of call-7"));
    }

    void updatesKeepFocusTypingSelectionAndScroll()
    {
        const Scratch user;
        addClientScript(user, R"(
            let step = 0
            ctx.commands.register({ title: 'Step', shortcut: 'Ctrl+Alt+S', run: () => ++step })
            const lines = first => Array.from({ length: 3000 }, (_, n) => `line ${first + n}`)
            ctx.slots.fill('details', { title: 'Busy', render: () => [
              step % 2 === 1 && { type: 'button', text: 'Comes and goes', onClick() {} },
              `Step ${step}`,
              { type: 'form', schema: { properties: {
                note: { type: 'string', title: 'Note' },
                ...step > 1 && { more: { type: 'boolean' } },
              } } },
              { type: 'list', label: 'Lines', items: lines(10 - step) },
              { type: 'code', text: lines(0).join('\n') + step },
            ] })
        )");
        const Desktop desktop(user);
        showTabOf(desktop, "view", 1);
        QVERIFY(eventually([] { return Desktop::get("Lines")->height() > 300; }));
        clickLine("Lines", "line 500");
        auto *list = Desktop::get<QListView>("Lines");
        const QRect place = list->visualRect(list->currentIndex());
        auto *code = theOnly<SourceView>();
        code->verticalScrollBar()->setValue(900);
        QTest::mouseDClick(code->viewport(), Qt::LeftButton, {}, {70, 20});
        const QString selected = code->selectedText();
        QVERIFY(!selected.isEmpty());
        labelWith("Step 0")->setSelection(0, 4);
        Desktop::get<QLineEdit>("Note")->setFocus();
        Desktop::type("abd");
        Desktop::press(Qt::Key_Left);

        for (const char *step : {"Step 1", "Step 2"}) {
            Desktop::press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
            QVERIFY(Desktop::shows(step));
            QVERIFY(Desktop::get<QLineEdit>("Note")->hasFocus());
            QCOMPARE(list->currentIndex().data().toString(), "line 500");
            QCOMPARE(list->visualRect(list->currentIndex()).top(), place.top());
            QCOMPARE(code->verticalScrollBar()->value(), 900);
            QCOMPARE(code->selectedText(), selected);
            QCOMPARE(labelWith(step)->selectedText(), "Step");
        }
        Desktop::type("c");
        QCOMPARE(Desktop::get<QLineEdit>("Note")->text(), "abcd");
        QVERIFY(list->findChildren<QWidget *>().size() < 10);
    }

    void aBadNodeOrOnePastALimitIsNamedUntilTheNextGoodOne()
    {
        const std::vector<std::pair<std::string, std::string>> cases{
            {"[{ type: 'txt' }]", "children[0] (txt): a node's type is one of button, card, "},
            {"['a', { type: 'row', children: [{ type: 'text', colour: 'red' }] }]",
             "children[1].children[0] (text): "},
            {"{ type: 'text', tone: 'pink' }", "tone"},
            {"{ type: 'text', children: ['a'] }", "children"},
            {"{ type: 'button', text: 'a' }", "it needs \"onClick\""},
            {"{ type: 'button', text: 'a', onClick: 'b' }", "onClick must be a function"},
            {"[Promise.resolve()]", "children[0] is a function or a promise"},
            {"{ type: 'image', data: 'https://example.org/a.png' }", "not an address"},
            {"{ type: 'diff', text: 'a' }", "not a unified diff"},
            {"{ type: 'slot', name: 'conversation.composer.dock' }", "must have a slash"},
            {"{ type: 'form', schema: { properties: { a: { format: 'password' } } } }",
             "cannot ask for a secret"},
            {"{ type: 'form', schema: { properties: { a: { pattern: '(a+)+b' } } } }",
             "cannot have a \"pattern\""},
            {"{ type: 'form', schema: { properties: { ...many(100, {}) } } }", "at most 500 nodes"},
            {"{ type: 'table', columns: ['a'], rows: [[1, 2]] }", "more cells than the 1 columns"},
            {"{ type: 'table', columns: many(21, 'a') }", "at most 20 columns"},
            {"many(500, 'a')", "children[499] (text): a view has at most 500 nodes"},
            {"{ type: 'markdown', text: 'a\\n'.repeat(500) }", "at most 500 nodes"},
            {"many(20, { type: 'image', data: 'AAAA' })", "at most 500 nodes"},
            {"(node => (node.children = [node], node))({ type: 'row' })", "at most 16 levels"},
            {"'a'.repeat(4001)", "at most 4000 bytes"},
            {"many(9, 'a'.repeat(4000))", "at most 32768 bytes"},
            {"{ type: 'code', text: 'a'.repeat(1 << 20) }", "at most 1 MiB"},
            {"{ type: 'list', items: many(10001, 'a') }", "at most 10000 items"},
            {"{ type: 'chart', series: many(7, { values: [] }) }", "at most 6 series"},
            {"{ type: 'chart', series: [{ values: many(1001, 1) }] }", "at most 1000 values"},
            {"new Promise(() => {})", "render took more than 10 s"}};
        std::string views;
        for (const auto &[view, problem] : cases)
            views += "() => (" + view + "),\n";
        const Scratch user;
        addClientScript(user, R"(
            const many = (count, one) => Array(count).fill(one)
            const views = [)" + views
                                  + R"(]
            let step = 0
            ctx.commands.register({ title: 'Step', shortcut: 'Ctrl+Alt+S', run: () => ++step })
            ctx.slots.fill('details', { title: 'Bad', render: () => step % 2 ? views[step >> 1]() : [`Good ${step}`, many(498, '.')] })
        )");
        const Desktop desktop(user);
        showTabOf(desktop, "view", 1);
        for (int step = 0; const auto &[view, problem] : cases) {
            Desktop::press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
            QVERIFY2(Desktop::shows("This plugin's view cannot be shown"), view.c_str());
            VERIFY_CONTAINS(problemOf(desktop), problem);
            Desktop::press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
            QVERIFY(Desktop::shows(qs(fill("Good %1\n", step += 2))));
            QCOMPARE(problemOf(desktop), "");
        }
    }

    void neitherManyViewsNorSlotsThatHoldEachOtherGrowWithoutEnd()
    {
        const Scratch user;
        addClientScript(user, R"(
            ctx.slots.fill('details', { title: 'Loop', render: () => ({ type: 'slot', name: 'loop/a' }) })
            ctx.slots.fill('loop/a', { render: () => ['In a', { type: 'slot', name: 'loop/b' }, { type: 'slot', name: 'loop/b' }] })
            ctx.slots.fill('loop/b', { render: () => ['In b', { type: 'slot', name: 'loop/a' }] })
            for (const n of [1, 2, 3])
              ctx.slots.fill(n > 1 ? `deep/${n}` : 'loop/a', { render: () => [`Depth ${n}`, { type: 'slot', name: `deep/${n + 1}` }] })
            ctx.slots.fill('deep/4', { render: () => 'Depth 4' })
            for (let n = 0; n < 11; ++n) ctx.slots.fill('loop/unseen', { render: () => Array(490).fill('a') })
        )");
        const Desktop desktop(user);
        showTabOf(desktop);
        VERIFY_CONTAINS(problemOf(desktop), "at most 5000 nodes together");
        QVERIFY(Desktop::shows("In b"));
        QVERIFY(Desktop::shows("Depth 3"));
        letHostCatchUp(desktop);
        QVERIFY(!Desktop::text().contains("Depth 4"));
        QCOMPARE(Desktop::text().count("In a"), 1);
        QCOMPARE(Desktop::text().count("In b"), 1);
    }

    void panelsGiveWayToAnApproval()
    {
        const Scratch user({callTool("write", {{"file_path", "/etc/elsewhere"}, {"content", "x"}})});
        addClientScript(user, R"(
            const wide = Array(9).fill('Wide'.repeat(200))
            const render = () => ({ type: 'row', children: [wide, { type: 'code', text: 'a\n'.repeat(99) }] })
            for (const slot of ['shell.banner', 'conversation.input.right', 'conversation.composer.dock'])
              for (let n = 0; n < 16; ++n) ctx.slots.fill(slot, { render })
        )");
        const Desktop desktop(user);
        Desktop::window()->resize(900, 600);
        QCOMPARE(problemOf(desktop), "");
        Desktop::send("Write");
        const QWidget *deny = Desktop::get<QAbstractButton>("Deny");
        QVERIFY(eventually([&] {
            return deny->height() >= deny->sizeHint().height()
                   && deny->visibleRegion().boundingRect() == deny->rect();
        }));
        QCOMPARE(Desktop::window()->size(), QSize(900, 600));
    }

    void aFloodOfUpdatesIsSkippedAndTheLastOneShows()
    {
        const Scratch user;
        addClientScript(user, R"(
            let count = 0, renders = 0
            const next = () => {
              ctx.slots.refresh()
              if (++count < 100_000) setImmediate(next)
              else ctx.slots.refresh()
            }
            const start = performance.now()
            next()
            ctx.slots.fill('shell.banner', { render: () => `${count} updates, ${++renders <= 2 + (performance.now() - start) / 30 ? 'paced' : 'too fast'}` })
        )");
        const Desktop desktop(user);
        QVERIFY(Desktop::shows("100000 updates, paced"));
    }
};

QTEST_MAIN(NodesTest)
#include "nodes_test.moc"
