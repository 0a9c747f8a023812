#include "api/files.h"
#include "client/navigation.h"
#include "composing.h"
#include "widgets/imageview.h"
#include "widgets/linesview.h"
#include "widgets/windowslots.h"

#include <QClipboard>
#include <QScrollBar>
#include <QTreeWidget>
#include <sys/stat.h>

using namespace graft;
using namespace graft::test;

namespace {

QTreeWidget *tree()
{
    return Desktop::get<QTreeWidget>("Workspace files");
}

[[nodiscard]] bool treeHas(const QStringList &names)
{
    return eventually([&] {
        QStringList shown;
        for (QTreeWidgetItemIterator item(tree()); *item; ++item)
            shown << (*item)->text(0);
        return shown == names;
    });
}

void open(const Desktop &desktop, const std::string &path, int line = 0)
{
    desktop.tree.root.emit<OpenFile>(FileLocation{path, line});
}

QString copiedFrom(const QString &path)
{
    auto *view = Desktop::get<LinesView>("Text of " + path);
    QTest::keyClick(view, Qt::Key_A, Qt::ControlModifier);
    return view->selectedText();
}

api::FileList find(const Desktop &desktop, const api::FindFilesParams &params)
{
    api::FileList found;
    wait(desktop.connection().stream<api::FindFiles>(
        params, [&](api::FileList list) { found = std::move(list); }, {}));
    return found;
}

} // namespace

class FilesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theTreeAndTheViewerFollowTheAgentsChanges()
    {
        Scratch user({bash("echo new > src/b.c; rm Zed; echo changed > t; mv t 'src/a b.c'")});
        for (const char *file : {"src/a b.c", "Zed", "notes", "vendor/x", ".git/HEAD"})
            user.write(file, "old\n");
        const Desktop desktop(user);
        desktop.tree.service<Slots>().choose<slot::Details>("files");
        QVERIFY(treeHas({"src", "vendor", "notes", "Zed"}));
        tree()->setFocus();
        desktop.press(Qt::Key_Home);
        desktop.press(Qt::Key_Return);
        QVERIFY(treeHas({"src", "a b.c", "vendor", "notes", "Zed"}));
        desktop.press(Qt::Key_Down);
        desktop.type("@");
        QCOMPARE(desktop.draft(), "@\"src/a b.c\" ");
        desktop.press(Qt::Key_Return);
        QTest::keyClick(tree(), Qt::Key_Return);
        QVERIFY(treeHas({"src", "a b.c", "b.c", "vendor", "notes"}));
        QVERIFY(eventually([] { return copiedFrom("src/a b.c") == "changed"; }));

        std::filesystem::remove(user.work / "src/a b.c");
        QVERIFY(desktop.shows("There is no file src/a b.c."));
        user.write("src/a b.c", "back\n");
        QVERIFY(eventually([] { return copiedFrom("src/a b.c") == "back"; }));
        desktop.click("Close the file");
        QVERIFY(desktop.finishes("DONE"));
    }

    void numbersInNamesAreSortedByTheirValue()
    {
        const Scratch user;
        for (const char *file : {"f10", "f2", "F2b10", "f2b9", "10", "9", "f"})
            user.write(file, "");
        const Desktop desktop(user);
        desktop.tree.service<Slots>().choose<slot::Details>("files");
        QVERIFY(treeHas({"9", "10", "f", "f2", "f2b9", "F2b10", "f10"}));
    }

    void aFileIsOpenedByNameAtALineAndSearched()
    {
        const Scratch user;
        std::string text;
        for (int line = 1; line <= 1000; ++line)
            text += fill("value_%1 = 1\n", line);
        user.write("lib/InvoiceTotals.py", text);
        const Desktop desktop(user);
        desktop.press(Qt::Key_P, Qt::ControlModifier);
        desktop.send("invtot:500");
        const QScrollBar *bar = desktop.get<LinesView>("Text of lib/InvoiceTotals.py")->verticalScrollBar();
        QCOMPARE(qRound(10.0 * bar->value() / bar->maximum()), 5);
        desktop.press(Qt::Key_F, Qt::ControlModifier);
        desktop.send("VALUE_99");
        QVERIFY(desktop.shows("2 of 11"));
        QCOMPARE(qRound(10.0 * bar->value() / bar->maximum()), 10);
        desktop.click("Copy the text");
        QCOMPARE(QApplication::clipboard()->text(), qs(text));
        desktop.press(Qt::Key_Escape);
        desktop.press(Qt::Key_Escape);
        QVERIFY(!desktop.find("File viewer"));
        QCOMPARE(desktop.window()->focusWidget()->accessibleName(), "Message");
    }

    void textReadsTheSameHoweverItWasSaved()
    {
        using namespace std::string_literals;
        const Scratch user;
        const Desktop desktop(user);
        for (const auto &[name, bytes] : {std::pair("plain", "é\n\nb\n"s),
                                          {"windows", "\xef\xbb\xbfé\r\n\r\nb\r\n"},
                                          {"latin", "\xe9\n\nb"},
                                          {"wide", "\xff\xfe\xe9\0\n\0\n\0b\0"s}}) {
            user.write(name, bytes);
            open(desktop, name);
            QCOMPARE(copiedFrom(name), "é\n\nb");
        }
    }

    void aHugeFileComesInPartsAndALongLineStaysOneLine()
    {
        const Scratch user;
        std::string log;
        for (int line = 1; line <= 300'000; ++line)
            log.append("line ").append(std::to_string(line)).append("\n");
        user.write("huge.log", log);
        const QString bundle = QString("汉").repeated(500'000);
        user.write("bundle.js", bundle.toStdString());
        const Desktop desktop(user);
        open(desktop, "huge.log", 200'000);
        QVERIFY(desktop.shows("Part 3 of 4"));
        const QStringList third = copiedFrom("huge.log").split('\n');
        QVERIFY(third.contains("line 200000"));
        desktop.click("Later part");
        QVERIFY(desktop.shows("Part 4 of 4"));
        QVERIFY(copiedFrom("huge.log").startsWith(QString("line %1\n").arg(third.last().mid(5).toInt() + 1)));

        open(desktop, "bundle.js");
        const QString start = copiedFrom("bundle.js");
        desktop.click("Later part");
        QVERIFY(desktop.shows("Part 2 of 2"));
        QVERIFY(start + copiedFrom("bundle.js") == bundle);
    }

    void whatIsNotTextIsShownOrExplained()
    {
        const Scratch user;
        user.write("a.png", pngOf({64, 48}));
        user.write("cut.png", pngOf({300, 300}).substr(0, 100));
        user.write("a.out", std::string(100, '\0'));
        user.write("empty", "");
        QCOMPARE(::mkfifo((user.work / "pipe").c_str(), 0600), 0);
        const Desktop desktop(user);
        open(desktop, "a.png");
        QVERIFY(desktop.shows("64 × 48"));
        QVERIFY(eventually([] { return !Desktop::get<ImageView>("Image: a.png")->picture().isNull(); }));
        for (const auto &[name, words] : {std::pair("cut.png", "damaged"),
                                          {"a.out", "is not text"},
                                          {"empty", "is empty"},
                                          {"pipe", "is a pipe"},
                                          {".", "is a folder"},
                                          {"no/such", "There is no file no/such"}}) {
            open(desktop, name);
            QVERIFY(desktop.shows(words));
        }
    }

    void whatThePolicyHidesIsNeitherListedNorShown()
    {
        const Scratch user;
        user.write(user.profilePatch, "- { id: sandbox-policy, config: { hidden: [vault] } }\n");
        user.write("vault/note", "private");
        user.write("vaulted", "");
        std::filesystem::create_symlink(user.write(user.home / ".ssh/sample", "private"), user.work / "link");
        const Desktop desktop(user);
        desktop.tree.service<Slots>().choose<slot::Details>("files");
        QVERIFY(treeHas({"link", "vaulted"}));
        QCOMPARE(find(desktop, {user.work, "vault"}).entries, (std::vector<api::FileEntry>{{"vaulted"}}));
        for (const char *path : {"vault/note", "link", "~/.ssh/sample"}) {
            open(desktop, path);
            QVERIFY(desktop.shows("keeps private"));
        }
    }

    void aListingIsBoundedAndSkipsAHomesHiddenFolders()
    {
        const Scratch user;
        user.write(user.profilePatch, "- { id: file-index, config: { maxFiles: 5 } }\n");
        for (int number = 0; number < 20; ++number)
            user.write(std::to_string(number), "");
        user.write(user.home / ".cache/wanted", "");
        user.write(user.home / "wanted", "");
        const Desktop desktop(user);
        desktop.type("@");
        QVERIFY(desktop.shows("too large to list whole"));
        QCOMPARE(rowsOf("Completions").size(), 5);
        QCOMPARE(find(desktop, {user.home, "wanted"}).entries, (std::vector<api::FileEntry>{{"wanted"}}));
    }
};

QTEST_MAIN(FilesTest)
#include "files_test.moc"
