#include "client/markdown/document.h"
#include "client/markdown/filelink.h"
#include "support/memorycap.h"
#include "support/wait.h"

#include <random>

using namespace graft;
using namespace graft::markdown;

namespace {

std::vector<Block> blocksOf(std::string_view text, Document::Format format = Document::Markdown)
{
    Document document(text, format);
    document.update();
    return document.blocks();
}

std::string outline(const std::vector<Block> &blocks)
{
    std::vector<std::string> parts;
    for (const Block &block : blocks)
        parts.push_back(fill("%1%2%3[%4]", block.nesting, block.marker, std::string(1, "PHCTR"[block.kind]),
                             block.text()));
    return join(parts, " ");
}

std::string repeated(const std::string &text, int times)
{
    return join(std::vector(size_t(times), text), "");
}

std::string randomMarkdown(std::mt19937 &random)
{
    static const std::vector<std::string> lines{"",
                                                "",
                                                "",
                                                "plain *words* and `code`",
                                                "**bold",
                                                "ends** 中文 ~~no~~",
                                                "# Title",
                                                "===",
                                                "---",
                                                "- item",
                                                "  - inner",
                                                "* other",
                                                "1. one",
                                                "1. again",
                                                "7) seven",
                                                "0. zero",
                                                "- [x] done",
                                                "-",
                                                "   indented",
                                                "    code",
                                                "> quote",
                                                "> - in quote",
                                                "```",
                                                "```py",
                                                "  ```",
                                                "~~~~",
                                                "a | b",
                                                "--|:-:",
                                                "a | b\n--|--",
                                                "| 1 | 2 | 3 |",
                                                "<div>",
                                                "<!--",
                                                "-->",
                                                "www.example.com",
                                                "$a_1$ \\(b\\) $$",
                                                "\ttab",
                                                repeated("line\n", 30),
                                                repeated("long ", 700),
                                                repeated("1 | 2\n", 30)};
    const std::string ending = random() % 4 ? "\n" : "\r\n";
    std::string text;
    for (int line = 0; line < 25; ++line)
        text += lines[random() % lines.size()] + ending;
    return text;
}

} // namespace

class MarkdownTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void flattensListsAndQuotesIntoRows()
    {
        QCOMPARE(outline(blocksOf("# T\n\n3. a\n   - b\n1. c\n\n   d\n\n> q\n\n---\n- [x] e\n- [ ] f\n-\n")),
                 "H[T] -3.P[a] --•P[b] -4.P[c] -P[d] >P[q] R[] -☑P[e] -☐P[f] -•P[]");
    }

    void keepsStylesAndLinks()
    {
        const std::vector<Span> expected{
            {"a", Span::Bold},   {"b", Span::Bold | Span::Italic}, {" "},   {"c", Span::Code},
            {"d", Span::Struck}, {"e", 0, "https://e.test"},       {" ~f~"}};
        QVERIFY(blocksOf("**a*b*** `c`~~d~~[e](https://e.test) ~f~").front().spans == expected);
    }

    void readsTablesWithTheirAlignment()
    {
        const Block table = blocksOf("| a | b |\n|:--|--:|\n| one&#10;two |\n").front();
        QCOMPARE(table.text(), "a\tb\none two\t\n");
        QVERIFY(table.columns == std::vector<Column>({{'l', 7}, {'r', 1}}));
    }

    void leavesHtmlAsTextAndImagesAsLinks()
    {
        const auto blocks = blocksOf("<script>x()</script>\n\na <b>b</b> ![alt](https://e.test/i.png)");
        QCOMPARE(outline(blocks), "P[<script>x()</script>] P[a <b>b</b> alt]");
        QCOMPARE(blocks.back().spans.back().link, "https://e.test/i.png");
    }

    void readsTextAsPeopleSaveIt()
    {
        QVERIFY(blocksOf("\xef\xbb\xbf# a\r\n\r\n```\r\nb\r\n```\r\n") == blocksOf("# a\n\n```\nb\n```\n"));
        QCOMPARE(outline(blocksOf("# *a*\r\nb", Document::PlainText)), "P[# *a*\nb]");
        QCOMPARE(outline(blocksOf("a\xff")), "P[a\uFFFD]");
    }

    void cutsAnythingHugeIntoRowsThatAddUp()
    {
        const auto cap = test::capOwnMemory();
        const std::pair<std::string, std::string> cases[] = {{"```\n", repeated("x = 1\n", 5000)},
                                                             {"```\n", repeated("中", 20'000) + "\n"},
                                                             {"", repeated("word ", 20'000) + "end"}};
        for (const auto &[opening, text] : cases) {
            std::string whole;
            for (const Block &block : blocksOf(opening + text)) {
                QVERIFY(block.text().size() <= Block::mostBytes);
                QCOMPARE(qs(block.text()).toStdString(), block.text());
                QCOMPARE(block.continues, !whole.empty());
                whole += block.text();
                QCOMPARE(block.isContinued, whole.size() < text.size());
            }
            QVERIFY(whole == text);
        }
        const auto table = blocksOf("a|b\n-|-\n" + repeated("1|2\n", 1000));
        QVERIFY(table.size() > 10 && table.back().kind == Block::Table
                && table.back().columns == table.front().columns);
        for (const Block &block : blocksOf("a|b\n-|-\n1|" + repeated("x", 50'000)))
            QVERIFY(block.text().size() <= Block::mostBytes);
    }

    void boundsNesting()
    {
        const auto cap = test::capOwnMemory();
        QCOMPARE(outline(blocksOf(repeated(">", 100'000) + "a")), ">>>>>>>>P[a]");
        QCOMPARE(outline(blocksOf(repeated("*", 20'000) + "a" + repeated("*", 20'000))), "P[a]");
    }

    void showsAsPlainTextWhatWouldCostItsSquare()
    {
        constexpr int many = 50'000;
        for (const std::string &text :
             {"[a]: " + repeated("y", many) + "\n\n" + repeated("[a] ", many),
              repeated("|a", 3000) + "\n" + repeated("|-", 3000) + repeated("\na", 3000),
              repeated("|a", 20) + "\n" + repeated("|-", 20) + repeated("\na", many),
              repeated("|a", many) + "\n" + repeated("|-", many),
              repeated("- ", many) + "a" + repeated("\n", many), repeated(">", many) + repeated("a\n", many),
              repeated("![[]()", many), repeated("a <?", many), repeated("a <!A ", many),
              repeated("www.a_", many), "www.a.b/" + repeated(")", many)}) {
            std::string shown;
            for (const Block &block : blocksOf("# Title\n" + text))
                shown += block.text();
            QVERIFY2(shown == "# Title\n" + text, text.substr(0, 20).c_str());
        }
        const std::string usual =
            "# Title\n![a](b) [c] www.example.com f(g())\n\n> - - d\n\na|b\n-|-\n1|2\n\n[c]: https://example.com\n\n";
        QCOMPARE(blocksOf(repeated(usual, 5000)).front().kind, Block::Heading);
    }

    void boundsTheCopiesOfALinksAddress()
    {
        size_t bytes = 0;
        for (const Block &block :
             blocksOf("[" + repeated("*a* ", 20'000) + "](" + repeated("y", 2000) + ")")) {
            for (const Span &span : block.spans)
                bytes += span.link.size();
        }
        QVERIFY(bytes > 0 && bytes < 17 << 20);
    }

    void anyChunkingGivesTheRowsOfASingleParse()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 400; ++round) {
            const std::string text = randomMarkdown(random);
            Document document;
            while (document.text().size() < text.size()) {
                const std::vector<Block> before = document.blocks();
                document.append(text.substr(document.text().size(), 1 + random() % (random() % 4 ? 8 : 600)));
                const size_t unchanged = document.update();
                QVERIFY(std::equal(before.begin(), before.begin() + ptrdiff_t(unchanged),
                                   document.blocks().begin()));
                QVERIFY2(document.blocks() == blocksOf(document.text()), document.text().c_str());
            }
        }
    }

    void parsesOnlyTheTailWhileStreaming()
    {
        const std::pair<std::string, std::string> cases[] = {
            {"", "para\n\n"}, {"", "1. item\n"}, {"```c\n", "int x;\n"}, {"text\na|b\n-|-:\n", "1|2\n"}};
        for (const auto &[opening, piece] : cases) {
            Document document(opening);
            for (int count = 0; count < 2000; ++count) {
                document.append(piece);
                QVERIFY(document.tailSize() < 200);
                document.update();
            }
            QVERIFY(document.blocks() == blocksOf(document.text()));
            document.finish();
            QVERIFY(document.tailSize() < 200);
        }
    }

    void parsesOnlyTheEndOfAHugeParagraphWhileStreaming()
    {
        for (const std::string piece :
             {"Some **bold** words and `code`. ", "没有空格的**中文**句子，", "a line\n"}) {
            Document document;
            while (document.text().size() < 100'000) {
                document.append(repeated(piece, 23));
                document.update();
                QVERIFY(document.tailSize() < 40'000);
            }
            QVERIFY(document.blocks() == blocksOf(document.text()));
            document.append("x\n===\n");
            document.update();
            QVERIFY(document.blocks() == blocksOf(document.text()));
        }
    }

    void showsFormulasAsText_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("shown");
        for (const auto &[source, shown] : std::initializer_list<std::pair<const char *, const char *>>{
                 {R"(So $x^2+y_1 \le \alpha$.)", "So x² + y₁ ≤ α."},
                 {R"($$x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}$$)", "x = (−b ± √(b² − 4ac))/(2a)"},
                 {R"(\(\sum_{i=1}^{n} a_i * b_i\))", "∑ᵢ₌₁ⁿ aᵢ*bᵢ"},
                 {"\\[\n\\frac{1}{2}mv^2\n\\]", "(1/2)mv²"},
                 {R"($O(n \log n)$, $e^{i\pi}$)", "O(n log n), e^(iπ)"},
                 {R"($\{x \in \mathbb{R}\} \text{ if so}$)", "{x ∈ ℝ} if so"},
                 {R"($$\begin{aligned}a&=1\\b&=2\end{aligned}$$)", "a = 1\nb = 2"},
                 {R"($\unheard{a_1}{b_2}$ $x^{2$)", R"($\unheard{a_1}{b_2}$ $x^{2$)"},
                 {"$5 or $6, $5-$10, 5$ and 6$", "$5 or $6, $5-$10, 5$ and 6$"},
                 {"$HOME/$USER and ${A}/${B}", "$HOME/$USER and ${A}/${B}"},
                 {R"(`$x^2$ \(a\)` \$a$ \[1\] \(b)", R"($x^2$ \(a\) $a$ [1] (b)"},
                 {"```\n\\(a\\) \\[ ：*x\n```", "\\(a\\) \\[ ：*x\n"},
                 {"a|b\n-|-\n$x_1$|2", "a\tb\nx₁\t2\n"},
                 {"**注意：**这是**“引用”**的", "注意：这是“引用”的"}})
            QTest::newRow(source) << source << shown;
    }

    void showsFormulasAsText()
    {
        QFETCH(QString, source);
        QFETCH(QString, shown);
        QCOMPARE(qs(blocksOf(source.toStdString()).front().text()), shown);
    }

    void leavesAFormulaTooDeepAsItsSource()
    {
        const std::string source = '$' + repeated("{", 900) + 'x' + repeated("}", 900) + '$';
        QCOMPARE(blocksOf(source).front().text(), source);
    }

    void tellsFilesFromOtherCode()
    {
        for (const char *code : {"src/a.cpp:12", "README.md", "/etc/x.conf", "../文档/a.rst", "a.py:3:7"})
            QVERIFY2(looksLikeFile(code), code);
        for (const char *code : {"object.member", "and/or", "1.5", "a / b.c", "https://a.test/b.js", "x/2.0"})
            QVERIFY2(!looksLikeFile(code), code);
        const auto located = [](const char *address) {
            const std::optional<FileLocation> file = linkedFile(address);
            return file ? fill("%1 %2", file->path, file->line) : "none";
        };
        QCOMPARE(located("a.cpp:12-20"), "a.cpp 12");
        QCOMPARE(located("file:///my%20notes#L3"), "/my notes 3");
        QCOMPARE(located("docs/a.md#usage"), "docs/a.md 0");
        for (const char *address : {"#top", "custom:run", "//a.test/b", "javascript:x()"})
            QCOMPARE(located(address), "none");
    }

    void finishingResolvesLinksDefinedLater()
    {
        Document document("first\n\nsee [this]\n\nmore\n\n");
        document.update();
        document.append("[this]: https://e.test\n");
        document.update();
        document.finish();
        QCOMPARE(document.update(), 1u);
        QCOMPARE(document.blocks()[1].spans.back().link, "https://e.test");
    }

    void replacingTheTextKeepsTheRowsThatMatch()
    {
        Document document("a\n\nb\n\nc\n");
        document.update();
        document.setText("a\n\nx");
        QCOMPARE(document.update(), 1u);
        QCOMPARE(outline(document.blocks()), "P[a] P[x]");
    }
};

QTEST_GUILESS_MAIN(MarkdownTest)
#include "markdown_test.moc"
