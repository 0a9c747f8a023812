#include "support/wait.h"
#include "widgets/button.h"
#include "widgets/diffview.h"
#include "widgets/layouts.h"
#include "widgets/outputview.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

#include <QDir>
#include <QScrollBar>
#include <QSignalSpy>

using namespace graft;
using test::errorOf;
using test::eventually;

namespace {

bool hasInk(const QPixmap &picture, Ink ink)
{
    const QImage image = picture.toImage().convertToFormat(QImage::Format_ARGB32);
    const auto *pixels = reinterpret_cast<const QRgb *>(image.constBits());
    return std::count(pixels, pixels + image.width() * image.height(), themeColor(ink).rgba()) > 0;
}

struct OpenDiffView : DiffView
{
    /// The text of each stretch of the line that has this ink behind it or on it.
    QStringList inked(int line, Ink ink)
    {
        QStringList parts;
        for (const auto &[start, length, format] : lineFormats(line)) {
            if (format.background() == themeColor(ink) || format.foreground() == themeColor(ink))
                parts.append(lineText(line).mid(start, length));
        }
        return parts;
    }
};

struct CountedColumn : QVBoxLayout
{
    void setGeometry(const QRect &place) override
    {
        ++passes;
        QVBoxLayout::setGeometry(place);
    }

    int passes = 0;
};

} // namespace

class KitTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void init() { Theme::builtIn("light").apply(); }

    void builtInThemesHaveEveryColour()
    {
        for (const char *name : {"light", "dark"}) {
            for (int ink = 0; ink <= int(Ink::Function); ++ink)
                QVERIFY(Theme::builtIn(name)[Ink(ink)].isValid());
        }
        QCOMPARE(Theme::builtIn("dark")[Ink::Accent], QColor("#6cc38f"));
    }

    void aRefilledListIsLaidOutOnceForAllItsRows()
    {
        QWidget page;
        auto *list = new CountedColumn;
        page.setLayout(column({list}));
        page.show();
        list->passes = 0;
        clearLayout(list);
        Label *empty = paragraph();
        list->addWidget(empty);
        std::vector<Label *> labels;
        for (int count = 0; count < 100; ++count)
            list->addLayout(row({labels.emplace_back(paragraph("A rule"))}));
        QVERIFY(eventually([&] { return labels.back()->isVisible(); }));
        QVERIFY(list->passes <= 3);
        QVERIFY(empty->isHidden());
        QVERIFY(labels.back()->y() > labels.front()->geometry().bottom());
    }

    void aBadThemeNamesItsFault()
    {
        const Theme light = Theme::builtIn("light");
        QCOMPARE(light.with("\xef\xbb\xbf{\"function\": \"#010203\"}\r\n")[Ink::Function], QColor(1, 2, 3));
        VERIFY_CONTAINS(errorOf([] { Theme::builtIn("sepia"); }), "sepia");
        VERIFY_CONTAINS(errorOf([&] { light.with("{"); }), "JSON object");
        VERIFY_CONTAINS(errorOf([&] { light.with("{\"acent\": \"#000000\"}"); }), "acent");
        VERIFY_CONTAINS(errorOf([&] { light.with(R"({"accent": 3})"); }), "not a colour");
    }

    void aNewThemeRestylesLiveWidgetsAndIcons()
    {
        Label label("██   ██", Label::Failure);
        label.show();
        const QIcon icon = themeIcon("stop", Ink::Accent);
        QVERIFY(hasInk(label.grab(), Ink::Error) && hasInk(icon.pixmap(24), Ink::Accent));
        Theme::builtIn("dark").apply();
        QVERIFY(eventually([&] { return hasInk(label.grab(), Ink::Error); }));
        QVERIFY(hasInk(label.grab(), Ink::Background) && hasInk(icon.pixmap(24), Ink::Accent));
    }

    void everyIconDraws()
    {
        const QFileInfoList files = QDir(":/look/icons").entryInfoList();
        QVERIFY(!files.isEmpty());
        for (const QFileInfo &file : files)
            QVERIFY2(hasInk(themeIcon(file.baseName()).pixmap(48), Ink::Muted), qPrintable(file.baseName()));
    }

    void labelsAndToolTipsNeverReadMarkup()
    {
        QCOMPARE(Label("<b>x</b>").textFormat(), Qt::PlainText);
        QVERIFY(Label(QString(5000, 'x')).minimumSizeHint().width() < 100);
        QTextDocument tip;
        tip.setHtml(plainToolTip("<img src=x> & <b>"));
        QCOMPARE(tip.toPlainText(), "<img src=x> & <b>");
    }

    void aDropdownIsFilledAtEachClick()
    {
        Button button("Model");
        int opened = 0;
        button.setDropdown([&](QMenu &menu) { menu.addAction(QString::number(++opened)); });
        button.show();
        for (const char *expected : {"1", "2"}) {
            button.click();
            auto *menu = button.findChild<QMenu *>();
            QCOMPARE(menu->actions().front()->text(), expected);
            QTest::keyClick(menu, Qt::Key_Escape);
            QVERIFY(eventually([&] { return !button.findChild<QMenu *>(); }));
        }
    }

    void aStateOffersItsActionOnlyIfItHasOne()
    {
        StateView view({.title = "Empty"});
        view.show();
        const QSignalSpy triggered(&view, &StateView::triggered);
        QVERIFY(!view.findChild<Button *>()->isVisible());
        view.setState({.title = "Failed", .action = "Retry", .isFailure = true});
        QTest::mouseClick(view.findChild<Button *>(), Qt::LeftButton);
        QCOMPARE(triggered.count(), 1);
    }

    void aDiffMarksChangedWordsAndColoursSyntax()
    {
        OpenDiffView view;
        view.setDiff(
            "src/a.py",
            {{1, 1, {"-return a - b + c", "+return a * b + total", "-one two three", "+something else"}}});
        QCOMPARE(view.inked(0, Ink::RemovedWord), QStringList({"-", "c"}));
        QCOMPARE(view.inked(1, Ink::AddedWord), QStringList({"*", "total"}));
        QCOMPARE(view.inked(3, Ink::AddedWord), QStringList());
        QVERIFY(eventually([&] { return view.inked(1, Ink::Keyword) == QStringList("return"); }));
        QVERIFY(hasInk(view.grab(), Ink::AddedLine) && hasInk(view.grab(), Ink::RemovedLine));
    }

    void aDiffPairsTheLinesThatAreAlikeAndWrapsLongOnes()
    {
        OpenDiffView view;
        view.setDiff("a", {{1, 1, {"-x = f(a)", "-y = f(a)", "+new line", "+x = f(b)", "+y = f(b)"}}});
        QCOMPARE(view.inked(2, Ink::AddedWord), QStringList());
        QCOMPARE(view.inked(3, Ink::AddedWord), QStringList("b"));
        QCOMPARE(view.inked(1, Ink::RemovedWord), QStringList("a"));

        const std::string words = join(std::vector<std::string>(50'000, "word"), " ");
        view.setDiff("a", {{1, 1, {"-old " + words, "+new " + words}}});
        view.resize(600, 300);
        view.show();
        QVERIFY(view.rowCount() > 5000);
        QCOMPARE(view.horizontalScrollBar()->maximum(), 0);
        QCOMPARE(view.inked(0, Ink::RemovedWord), QStringList("old"));
        QVERIFY(view.text() == qs("old " + words + "\nnew " + words));
    }

    void aDiffHidesNothingAndStaysShort()
    {
        DiffView view;
        view.setDiff("a", {{1, 1, {"+a\u202eb\x1b\r", "", "\\ No newline"}}});
        QTest::keyClick(&view, Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(view.selectedText(), "a⟨U+202E⟩b⟨U+001B⟩\n\n\\ No newline");
        view.setDiff("a", {{1, 1, std::vector<std::string>(10000, "+line")}});
        QVERIFY(view.sizeHint().height() < 600);
    }

    void outputLosesControlCodesHoweverItIsCut()
    {
        const std::string bytes =
            "\x1b]0;title\a\x1b[1;31m██\x1b[0m é\x1b(B\x1b[2K\b\r\n10%\r100%\n\x1b]8;;url\x1b\\link\x1b]broken\n\x1b[38;2;0;32;33m██";
        for (const size_t step : {size_t(1), size_t(3), bytes.size()}) {
            OutputView view;
            for (size_t at = 0; at < bytes.size(); at += step)
                view.append(bytes.substr(at, step));
            QCOMPARE(view.text(), "██ é\n100%\nlink\n██");
            const QPixmap picture = view.grab();
            QVERIFY(hasInk(picture, Ink::Error) && !hasInk(picture, Ink::Warning));
        }
    }

    void outputKeepsItsTailAndFollowsOnlyFromTheEnd()
    {
        OutputView view;
        view.resize(400, 200);
        view.show();
        for (int line = 0; line < 3 * OutputView::keptLines; ++line)
            view.append(fill("%1\n", line));
        QVERIFY(view.text().startsWith("4000\n") && view.text().endsWith("\n5999"));
        QScrollBar *bar = view.verticalScrollBar();
        QVERIFY(bar->value() > 0 && bar->value() == bar->maximum());
        bar->setValue(1000);
        const QImage before = view.viewport()->grab().toImage();
        view.append("more\n");
        QCOMPARE(view.viewport()->grab().toImage(), before);
        view.setOutput("new");
        QCOMPARE(view.text(), "new");
    }
};

QTEST_MAIN(KitTest)
#include "kit_test.moc"
