#include "shown.h"
#include "widgets/button.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QSignalSpy>
#include <random>

using namespace graft;
using namespace graft::test;

class TranscriptViewTest : public QObject
{
    Q_OBJECT

public Q_SLOTS:
    void open(const QUrl &url) { m_opened.append(url.toString()); }

private Q_SLOTS:
    void init() { Theme::builtIn("light").apply(); }

    void keepsItemsInOrderThroughEdits()
    {
        Shown view;
        view.append("b", Item::markdown("**b**"));
        view.insert("a", Item::bubble("**a**"), "b");
        view.append("c", Item::reasoning("c"));
        view.appendText("b", " more");
        QCOMPARE(view.plainText(), "**a**\n\nb more\n\nc");
        view.append("a", Item::markdown("1. x\n2. y"));
        view.setText("b", "new");
        view.remove("c");
        view.appendText("unknown", "ignored");
        QCOMPARE(view.plainText(), "1. x\n2. y\n\nnew");
        view.clear();
        QVERIFY(!view.contains("a") && view.plainText().isEmpty());
    }

    void showsManyDeltasInOneFrame()
    {
        Shown view;
        view.append("a", Item::markdown());
        for (int delta = 0; delta < 100; ++delta)
            view.appendText("a", "word ");
        QCOMPARE(view.layoutCount(), 0);
        QVERIFY(eventually([&] { return view.layoutCount() > 0; }));
        QCOMPARE(view.layoutCount(), 1);
    }

    void layoutsPerDeltaDoNotGrowWithTheHistory()
    {
        const auto layoutsWith = [](int rows) {
            Shown view;
            view.addMessages(rows);
            view.append("live", Item::markdown("```\n"));
            for (int delta = 0; delta < 200; ++delta) {
                view.appendText("live", delta == 100 ? "```\n" : "words\n\n");
                view.frame();
            }
            return view.layoutCount();
        };
        const qint64 few = layoutsWith(100);
        QVERIFY(few < 250);
        QCOMPARE(layoutsWith(100'000), few);
    }

    void followsTheTailOnlyFromTheBottom()
    {
        Shown view;
        view.addMessages(100);
        view.append("live", Item::markdown("a\n\nb\n\nc"));
        view.frame();
        const QScrollBar *bar = view.verticalScrollBar();
        auto *jump = view.findChild<Button *>();
        QVERIFY(view.isFollowing() && bar->value() == bar->maximum() && !jump->isVisible());

        QTest::keyClick(&view, Qt::Key_PageUp);
        const QImage before = view.picture();
        view.appendText("live", "\n\nd\n\ne");
        view.finish("live");
        view.addMessages(50, "later");
        QVERIFY(!view.isFollowing() && jump->isVisible());
        QCOMPARE(view.picture(), before);

        QTest::mouseClick(jump, Qt::LeftButton);
        view.addMessages(5, "last");
        QVERIFY(view.isFollowing() && bar->value() == bar->maximum() && !jump->isVisible());
    }

    void holdsItsPlaceWhenThingsAboveChange()
    {
        Shown view;
        view.addMessages(200);
        view.append("m100", labelCard("here"));
        view.scrollTo("m100");
        const int y = view.cardWidget("m100")->y();
        view.insert("old", Item::markdown(std::string(9000, 'x')), "m0");
        view.remove("m50");
        view.setText("m99", "now\n\nmuch\n\nlonger");
        view.resize(500, 300);
        QCOMPARE(view.cardWidget("m100")->y(), y);

        QTest::keyClick(&view, Qt::Key_Up);
        QTest::keyClick(&view, Qt::Key_Up);
        QCOMPARE(view.cardWidget("m100")->y(), y + 2 * view.verticalScrollBar()->singleStep());
    }

    void saysWhenTheTopIsReached()
    {
        Shown view;
        const QSignalSpy reached(&view, &TranscriptView::reachedTop);
        view.addMessages(200);
        QTest::keyClick(&view, Qt::Key_Home);
        QVERIFY(eventually([&] { return reached.count() == 1; }));
        QCOMPARE(view.verticalScrollBar()->value(), 0);
    }

    void makesCardsOnlyNearTheViewport()
    {
        Shown view;
        for (int number = 0; number < 1000; ++number)
            view.append(fill("c%1", number), labelCard("card"));
        view.frame();
        const QPointer<QWidget> last = view.cardWidget("c999");
        QVERIFY(last && !view.cardWidget("c0"));
        for (int page = 0; page < 10; ++page)
            QTest::keyClick(&view, Qt::Key_PageUp);
        QVERIFY(eventually([&] { return !last; }));
        QVERIFY(view.findChildren<Label *>().size() < 60);
    }

    void cardsMayGrowAndRemakeThemselves()
    {
        Shown view;
        int made = 0;
        view.append("a", Item::card([&] {
                        auto *button = new Button(QString::number(++made));
                        connect(button, &Button::clicked, [&] { view.remakeCard("a"); });
                        return button;
                    }));
        view.append("b", labelCard("b"));
        view.append("c", labelCard("c"));
        view.frame();
        const int y = view.cardWidget("c")->y();
        view.cardWidget("b")->setContentsMargins(0, 50, 0, 0);
        QVERIFY(eventually([&] { return view.cardWidget("c")->y() == y + 50; }));
        QTest::mouseClick(view.cardWidget("a"), Qt::LeftButton);
        QVERIFY(eventually([&] { return made == 2; }));
    }

    void showsWhyACardFailed()
    {
        Shown view;
        view.append("a", Item::card([]() -> QWidget * { throw Error("no such field"); }));
        view.frame();
        QVERIFY(view.findChild<Label *>()->text().contains("no such field"));
    }

    void selectsAcrossMessagesAndKeepsItOutOfSight()
    {
        Shown view;
        view.append("a", Item::markdown("first *one*"));
        view.append("b", labelCard("not text"));
        view.append("c", Item::markdown("| x | y |\n|-|-|\n| 1 | 2 |\n\n- last"));
        view.frame();
        QCOMPARE(view.pixelsOf(Ink::Selection), 0);
        view.drag({700, 390}, {0, Shown::firstLine});
        const QString expected = "first one\n\nx\ty\n1\t2\n• last";
        QCOMPARE(view.selectedText(), expected);
        QVERIFY(view.pixelsOf(Ink::Selection) > 0);

        view.addMessages(500);
        for (int page = 0; page < 10; ++page)
            QTest::keyClick(&view, Qt::Key_PageUp);
        QTest::keyClick(&view, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), expected);
        QTest::keyClick(&view, Qt::Key_A, Qt::ControlModifier);
        QVERIFY(view.selectedText().startsWith(expected) && view.selectedText().endsWith("Message 499"));
    }

    void doubleClickSelectsAWord()
    {
        Shown view;
        view.append("a", Item::markdown("naïve words"));
        view.frame();
        QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, {Shown::left + 10, Shown::firstLine});
        QCOMPARE(view.selectedText(), "naïve");
        view.setText("a", "| a | b |\n|-|-|\n| one | two |");
        view.frame();
        QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, {Shown::left + 390, Shown::firstLine + 40});
        QCOMPARE(view.selectedText(), "two");
    }

    void copiesAWholeFenceAndColoursItAcrossRows()
    {
        Shown view;
        const std::string code = "/*\n" + join(std::vector<std::string>(150, "return ██████;"), "\n");
        view.append("a", Item::markdown("```cpp\n" + code + "\n```"));
        QVERIFY(eventually([&] { return view.pixelsOf(Ink::Comment) > 1000; }));
        QCOMPARE(view.pixelsOf(Ink::Text), 0);
        QTest::keyClick(&view, Qt::Key_Home);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, {Shown::left + 720, Shown::firstLine});
        QCOMPARE(QApplication::clipboard()->text(), qs(code));
    }

    void opensOnlyWebAndMailLinks()
    {
        Shown view;
        for (const char *url :
             {"https://a.test/", "file:///etc/passwd", "mailto:a@a.test", "custom:run", "HTTP://b.test/"}) {
            QDesktopServices::setUrlHandler(QUrl(url).scheme(), this, "open");
            view.append("a", Item::markdown(fill("[some link](%1)", url)));
            view.frame();
            QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, {Shown::left + 10, Shown::firstLine});
            QDesktopServices::unsetUrlHandler(QUrl(url).scheme());
        }
        QCOMPARE(m_opened, QStringList({"https://a.test/", "mailto:a@a.test", "http://b.test/"}));
    }

    void takesANewThemeWhileShown()
    {
        Shown view;
        view.append("a", Item::markdown("████"));
        view.frame();
        Theme::builtIn("dark").apply();
        QVERIFY(eventually(
            [&] { return view.pixelsOf(Ink::Text) > 100 && view.pixelsOf(Ink::Background) > 100'000; }));
    }

    void survivesAnyOrderOfEditsScrollingAndSelection()
    {
        Shown view;
        std::mt19937 random(1);
        const std::string texts[] = {"",
                                     "word ",
                                     "\n\n",
                                     "```js\n",
                                     "a|b\n-|-\n",
                                     "a|b|c|d|e|f|g|h\n-|-|-|-|-|-|-|-\n"
                                         + join(std::vector(8, std::string(20, 'o')), "|") + "\n",
                                     "- x\n",
                                     "> ",
                                     "`c` \x1b\u2029\r",
                                     "\n---\n",
                                     std::string(60, '\n') + "x",
                                     std::string(4000, 'y')};
        const auto id = [&] { return std::to_string(random() % 8); };
        const auto text = [&] { return texts[random() % std::size(texts)]; };
        const auto point = [&] { return QPoint(int(random() % 800), int(random() % 500) - 50); };
        const std::function<void()> actions[] = {
            [&] { view.insert(id(), Item{Item::Kind(random() % 3), text()}, id()); },
            [&] { view.append(id(), labelCard("card")); },
            [&] { view.appendText(id(), text() + text() + text()); },
            [&] { view.appendText(id(), text()); },
            [&] { view.setText(id(), text()); },
            [&] { view.finish(id()); },
            [&] { random() % 20 ? view.remove(id()) : view.clear(); },
            [&] { view.scrollTo(id()); },
            [&] { view.verticalScrollBar()->setValue(int(random() % 3000)); },
            [&] { view.drag(point(), point()); },
            [&] { QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, point()); },
            [&] { view.setHighlight(random() % 2 ? "o" : "yy"); },
            [&] { view.showMatch(id(), int(random() % 900)); },
            [&] { view.setActions(id(), [] { return std::vector<Item::Action>{{"note"}}; }); },
            [&] {
                QTest::keyClick(&view, Qt::Key(Qt::Key_Left + random() % 4),
                                random() % 2 ? Qt::ShiftModifier : Qt::ControlModifier);
            },
            [&] { view.picture(); }};
        for (int step = 1; step <= 3000; ++step) {
            actions[random() % std::size(actions)]();
            if (step % 25 != 0)
                continue;
            view.selectedText();
            view.selectAll();
            QCOMPARE(view.selectedText(), view.plainText());
            QCOMPARE(view.isFollowing(),
                     view.verticalScrollBar()->value() == view.verticalScrollBar()->maximum());
        }
    }

private:
    QStringList m_opened;
};

QTEST_MAIN(TranscriptViewTest)
#include "transcriptview_test.moc"
