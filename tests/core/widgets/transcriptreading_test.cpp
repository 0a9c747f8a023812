#include "shown.h"
#include "widgets/button.h"
#include "widgets/expander.h"
#include "widgets/imageview.h"
#include "widgets/outputview.h"

#include <QAccessible>
#include <QBuffer>
#include <QClipboard>
#include <QSignalSpy>

using namespace graft;
using namespace graft::test;

namespace {

QByteArray pngOf(QSize size)
{
    QImage image(size, QImage::Format_Mono);
    image.fill(0);
    QBuffer buffer;
    image.save(&buffer, "png");
    return buffer.data();
}

Item describedCard(const QString &text)
{
    return Item::card([text] { return new Label(text); }, [text] { return text; });
}

std::string numberedLines(int count)
{
    std::string lines;
    for (int line = 0; line < count; ++line)
        lines += fill("line %1\n", line);
    return lines;
}

/// The smallest rectangle around what differs.
QRect difference(const QImage &one, const QImage &other)
{
    QRect around;
    for (int y = 0; y < one.height(); ++y) {
        for (int x = 0; x < one.width(); ++x) {
            if (one.pixel(x, y) != other.pixel(x, y))
                around |= QRect(x, y, 1, 1);
        }
    }
    return around;
}

} // namespace

/// Finding, reaching and hearing what a transcript holds.
class TranscriptReadingTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void init() { Theme::builtIn("light").apply(); }

    void marksMatchesInAnyCaseAndGoesToOne()
    {
        Shown view;
        view.append("a", Item::markdown("Nee**dle**\n\n```\n" + numberedLines(500) + "NEEDLE\n```"));
        view.append("b", describedCard("a needle"));
        view.addMessages(100);
        view.setHighlight("needle");
        QCOMPARE(view.matchCount("a"), 2);
        QCOMPARE(view.matchCount("b"), 1);
        QCOMPARE(view.matchCount("m1"), 0);

        view.showMatch("a", 1);
        QVERIFY(!view.isFollowing() && view.verticalScrollBar()->value() > 5000);
        const QImage current = view.picture();
        view.setHighlight({});
        const QImage plain = view.picture();
        view.setHighlight("needle");
        const QRect marked = difference(plain, view.picture());
        QVERIFY(marked.width() > 30 && marked.width() < 60 && marked.height() < 30);
        QCOMPARE(difference(current, view.picture()), marked);
    }

    void findsAMatchAcrossTheCutOfALongParagraph()
    {
        Shown view;
        view.append("a", Item::markdown(std::string(2998, 'x') + "needle"));
        view.setHighlight("needle");
        QCOMPARE(view.matchCount("a"), 1);
    }

    void aFlashFadesAway()
    {
        Shown view;
        view.addMessages(2);
        const QImage before = view.picture();
        view.flash("m1");
        QVERIFY(view.picture() != before);
        QVERIFY(eventually([&] { return view.picture() == before; }));
    }

    void reportsTheFileThatWasClicked()
    {
        Shown view;
        QStringList opened;
        connect(&view, &TranscriptView::fileActivated,
                [&](const FileLocation &file) { opened << qs(fill("%1 %2", file.path, file.line)); });
        for (const char *text : {"`src/a.cpp:12`", "`object.member`", "[the notes](notes#L3)", "src/b.cpp"}) {
            view.append("a", Item::markdown(text));
            view.frame();
            QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, {Shown::left + 10, Shown::firstLine});
        }
        QCOMPARE(opened, QStringList({"src/a.cpp 12", "notes 3"}));
    }

    void holdsItsPlaceAtTheBottomWhileMoreIsToCome()
    {
        Shown view;
        view.addMessages(100);
        view.setHasMoreBelow(true);
        view.scrollTo("m0");
        QCoreApplication::processEvents();
        const QSignalSpy reached(&view, &TranscriptView::reachedBottom);
        view.verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
        QVERIFY(eventually([&] { return reached.count() == 1; }));
        const std::string top = view.topId();
        view.addMessages(100, "later");
        QCOMPARE(view.topId(), top);
    }

    void showsAPictureBoundedAndEnlargesItOnAClick()
    {
        Shown view;
        view.append("a", Item::attachments({{"big.png", pngOf({4000, 1000})}, {"notes.txt"}}));
        view.frame();
        auto *image = view.findChild<ImageView *>();
        QVERIFY(eventually([&] { return image->size() == QSize(200, 50); }));
        QCOMPARE(image->picture().size(), QSize(200, 50));
        QCOMPARE(view.plainText(), "Image: big.png\nFile: notes.txt");

        QTest::mouseClick(image, Qt::LeftButton);
        const QPointer<QWidget> enlarged = view.childAt(5, 5);
        QCOMPARE(enlarged->size(), view.size());
        QTest::keyClick(enlarged, Qt::Key_Escape);
        QVERIFY(eventually([&] { return !enlarged; }));
    }

    void refusesPicturesThatAreBrokenHugeOrNotBitmaps()
    {
        for (const QByteArray &bytes :
             {pngOf({50, 50}).left(40), pngOf({9000, 9000}), QByteArray("<svg width='9' height='9'/>")}) {
            const ImageView image(bytes, {}, {100, 100});
            QVERIFY(eventually([&] { return image.accessibleDescription().contains("cannot be shown"); }));
        }
    }

    void offersAMessagesActionsOnHover()
    {
        Shown view;
        view.addMessages(3);
        int runs = 0;
        view.setActions("m0", [&] { return std::vector<Item::Action>{{"Again", {}, [&] { ++runs; }}}; });
        view.frame();
        const auto hover = [&](int y) {
            QHoverEvent event(QEvent::HoverMove, QPointF(100, y), QPointF(100, y), QPointF());
            QApplication::sendEvent(view.viewport(), &event);
            return view.viewport()->findChild<Button *>();
        };
        QVERIFY(!hover(390));
        Button *button = hover(Shown::firstLine);
        QVERIFY(button && button->isVisible());
        QTest::mouseClick(button, Qt::LeftButton);
        QCOMPARE(runs, 1);
        QVERIFY(!hover(390)->isVisible());
    }

    void theKeyboardMovesThroughMessagesAndSelects()
    {
        Shown view;
        view.append("a", Item::markdown("one two\nthree"));
        view.append("b", describedCard("card"));
        view.append("c", Item::bubble("last"));
        const auto press = [&](Qt::Key key, Qt::KeyboardModifiers modifiers, int times = 1) {
            while (times-- > 0)
                QTest::keyClick(&view, key, modifiers);
        };
        press(Qt::Key_Up, Qt::ControlModifier, 2);
        QCOMPARE(view.currentId(), "b");
        press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "card");

        press(Qt::Key_Up, Qt::ControlModifier, 5);
        press(Qt::Key_Right, Qt::ShiftModifier | Qt::ControlModifier);
        QCOMPARE(view.selectedText(), "one");
        press(Qt::Key_Left, Qt::ShiftModifier, 3);
        press(Qt::Key_Down, Qt::ShiftModifier);
        QCOMPARE(view.selectedText(), "one two\n");
        press(Qt::Key_Down, Qt::ShiftModifier, 6);
        QCOMPARE(view.selectedText(), "one two\nthree\n\ncard\n\nlast");
    }

    void aDoubleClickSelectsARunOfChinese()
    {
        Shown view;
        view.append("a", Item::markdown("你好世界，再见"));
        view.frame();
        QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, {Shown::left + 12, Shown::firstLine});
        QCOMPARE(view.selectedText(), "你好世界");
    }

    void aScreenReaderGetsEveryMessageAndHearsAnAnnouncedOne()
    {
        Shown view;
        view.append("a", Item::bubble("Why?"));
        view.append("b", describedCard("bash ls"));
        view.addMessages(300);
        const QAccessibleInterface *list = QAccessible::queryAccessibleInterface(&view);
        QCOMPARE(list->role(), QAccessible::List);
        QCOMPARE(list->childCount(), 302);
        QCOMPARE(list->child(0)->text(QAccessible::Name), "You: Why?");
        QCOMPARE(list->child(1)->text(QAccessible::Name), "bash ls");
        QCOMPARE(list->child(301)->text(QAccessible::Name), "Graft: Message 299");
        QVERIFY(list->child(0)->state().offscreen && !list->child(301)->state().offscreen);
        const QAccessible::Id first = QAccessible::uniqueId(list->child(0));
        view.remove("a");
        QVERIFY(!QAccessible::accessibleInterface(first));
        QCOMPARE(list->indexOfChild(list->child(7)), 7);

        view.announce("m4");
        view.announce("m5");
        QStringList heard;
        for (QWidget *widget : view.findChildren<QWidget *>()) {
            const QAccessibleInterface *source = QAccessible::queryAccessibleInterface(widget);
            if (widget->isVisible() && source->role() == QAccessible::Notification)
                heard << source->text(QAccessible::Name);
        }
        QCOMPARE(heard, QStringList("Message 5"));
    }

    void aWideTableScrollsSideways()
    {
        Shown view;
        std::vector<std::string> names;
        for (int column = 0; column < 12; ++column)
            names.push_back(fill("heading%1x", column));
        view.append("a",
                    Item::markdown(join(names, "|") + "\n" + join(std::vector<std::string>(12, "-"), "|")));
        view.frame();
        const auto wordAtTheRight = [&] {
            QTest::mouseDClick(view.viewport(), Qt::LeftButton, {},
                               {Shown::left + 680, Shown::firstLine + 8});
            return view.selectedText();
        };
        QCOMPARE(wordAtTheRight(), "heading6x");
        for (int press = 0; press < 20; ++press)
            QTest::keyClick(&view, Qt::Key_Right);
        view.frame();
        QCOMPARE(wordAtTheRight(), "heading11x");
    }

    void longOutputExpandsAndFoldsWithoutLosingThePlace()
    {
        Shown view;
        view.addMessages(30);
        view.append("a", Item::card([] {
                        auto *output = new OutputView;
                        output->setOutput(numberedLines(2000));
                        return new Expander(output, 5);
                    }));
        view.frame();
        const QWidget *card = view.cardWidget("a");
        auto *button = card->findChild<Button *>();
        QCOMPARE(button->text(), "Show 1995 more lines");
        const QRect folded = card->geometry();
        button->click();
        QVERIFY(eventually([&] { return card->height() > 2000 * 12; }));
        QCOMPARE(card->y(), folded.y());

        view.addMessages(30, "later");
        view.scrollTo("later0");
        for (int press = 0; press < 3; ++press)
            QTest::keyClick(&view, Qt::Key_Up);
        const int bottom = card->geometry().bottom();
        button->click();
        QVERIFY(eventually([&] { return card->height() == folded.height(); }));
        QCOMPARE(card->geometry().bottom(), bottom);
    }

    void largerTextKeepsThePlace()
    {
        Shown view;
        view.addMessages(200);
        view.append("m101", labelCard("card"));
        view.scrollTo("m100");
        const int before = view.cardWidget("m101")->y();
        const auto restore = qScopeGuard([] { setTextSize(usualTextSize); });
        setTextSize(20);
        QVERIFY(eventually([&] { return view.cardWidget("m101")->y() > before + 8; }));
        QCOMPARE(view.topId(), "m100");
    }
};

QTEST_MAIN(TranscriptReadingTest)
#include "transcriptreading_test.moc"
