#include "api/attachments.h"
#include "api/permissions.h"
#include "api/rewind.h"
#include "client/turnwindow.h"
#include "desktop.h"
#include "widgets/filterlist.h"
#include "widgets/transcriptslots.h"

#include <QClipboard>
#include <QLineEdit>
#include <QScrollBar>
#include <sqlite3.h>

using namespace graft;
using namespace graft::test;

namespace {

// Writes a session into the store as another process would, in the format of docs/sessions.md.
class Stored
{
public:
    static constexpr auto id = "long";

    Stored(const Scratch &user, int turns)
    {
        user.graft({"session", "list"});
        sqlite3 *database = nullptr;
        sqlite3_open((user.graftHome / "sessions/sessions.db").c_str(), &database);
        m_database.reset(database);
        sqlite3_busy_timeout(database, 15'000);
        run("BEGIN");
        run(graft::fill("INSERT INTO sessions (key, id, updated, info) VALUES (1, '%1', 1, %2)", id,
                        quoted(dumpJson(toJson(api::SessionInfo{id, user.work, "Long"})))));
        add(api::ModelSelection{"deepseek", "scripted"});
        add(api::PermissionChoice{api::PermissionPreset::ReadOnly});
        for (int number = 1; number <= turns; ++number)
            addTurn(number);
        run("COMMIT");
    }

    template<class E>
    int64_t add(const E &event, const std::string &text = {})
    {
        ++m_seq;
        run(fill("INSERT INTO events (session, seq, time, type, data) VALUES (1, %1, %2, '%3', %4)", m_seq,
                 500 * m_seq, E::type, quoted(dumpJson(toJson(event)))));
        if (!text.empty())
            run(fill("INSERT INTO search (rowid, text) VALUES (last_insert_rowid(), %1)", quoted(text)));
        return m_seq;
    }

    void addTurn(int number, int notes = 0)
    {
        const std::string question = fill("Question %1?", number);
        const std::string answer =
            fill("Answer %1.\n\n%2", number, number % 100 == 7 ? "Ärger 修复, ärger" : "Nothing new");
        turns[number].first = add(api::TurnStart{number});
        add(api::UserMessage{.id = api::newId(), .content = {api::TextBlock{question}}}, question);
        for (int note = 0; note < notes; ++note)
            add(api::AssistantMessage{
                .message = {.content = {api::TextBlock{fill("Note %1 %2", note, std::string(500, 'x'))}}}});
        add(api::AssistantMessage{number,
                                  1,
                                  {api::newId(), api::Role::Assistant, {api::TextBlock{answer}}, {"model"}},
                                  api::TokenUsage{.inputTokens = number, .outputTokens = 50, .cost = 0.25}},
            answer);
        turns[number].last = add(api::TurnEnd{number});
    }

    /// By the turn's number.
    std::map<int, api::SeqRange> turns;

private:
    static std::string quoted(const std::string &text) { return fill("'%1'", qs(text).replace("'", "''")); }

    void run(const std::string &sql)
    {
        if (sqlite3_exec(m_database.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
            throw Error("%1", sqlite3_errmsg(m_database.get()));
    }

    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_database{nullptr, sqlite3_close};
    int64_t m_seq = 0;
};

// A window on a stored session of 300 turns.
struct Reader : Desktop
{
    explicit Reader(const Scratch &user)
        : Desktop(user)
    {
        session().open(Stored::id, user.work);
        view = get<TranscriptView>("Conversation");
    }

    int64_t place() const { return tree.root.bail<ReadingPlace>().value_or(-1); }
    [[nodiscard]] bool reaches(int64_t seq, int number) const
    {
        return shows(QString("Question %1?").arg(number)) && eventually([&] { return place() == seq; });
    }

    /// The numbers of the questions that the view holds, in its order.
    std::vector<int> held() const
    {
        std::vector<int> numbers;
        for (const auto &match : QRegularExpression(R"(Question (\d+)\?)").globalMatch(view->plainText()))
            numbers.push_back(match.captured(1).toInt());
        return numbers;
    }

    bool isBoundedAndWhole() const
    {
        const std::vector<int> numbers = held();
        return numbers.size() <= TurnWindow::maxTurns
               && std::ranges::adjacent_find(numbers, [](int one, int next) { return next != one + 1; })
                      == numbers.end();
    }

    /// Hovers over the view, from the bottom up, until the button shows.
    void hoverFor(const QString &button) const
    {
        for (int y = view->height() - 1; y > 0 && !find(button); y -= 5) {
            QHoverEvent hover(QEvent::HoverMove, QPointF(view->width() / 2.0, y), QPointF(), QPointF());
            QApplication::sendEvent(view->viewport(), &hover);
        }
    }

    TranscriptView *view = nullptr;
};

} // namespace

class ConversationTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aLongSessionOpensAtItsEndWithItsSettingsAndTotals()
    {
        const Scratch user;
        const Stored stored(user, 300);
        const Reader reader(user);
        QVERIFY(reader.shows("Answer 300.") && reader.shows("Answer 299."));
        QVERIFY(reader.held().front() > 200);
        QVERIFY(reader.view->isFollowing());
        const Conversation::Status &status = reader.session().conversation().status();
        QCOMPARE(status.totalUsage.cost, 75.0);
        QCOMPARE(status.contextTokens, 350);
        QCOMPARE(reader.session().setting<api::PermissionChoice>()->preset, api::PermissionPreset::ReadOnly);
    }

    void scrollingPassesEveryTurnInBothDirectionsWithFewHeld()
    {
        const Scratch user;
        const Stored stored(user, 300);
        const Reader reader(user);
        for (const auto key : {Qt::Key_PageUp, Qt::Key_PageDown}) {
            std::set<int> seen;
            QVERIFY(eventually([&] {
                QTest::keyClick(reader.view, key);
                std::ranges::copy(reader.held(), std::inserter(seen, seen.end()));
                return !reader.isBoundedAndWhole() || seen.size() == 300;
            }));
            QVERIFY(reader.isBoundedAndWhole());
        }
    }

    void aTurnOfManyPagesIsReadWhole()
    {
        const Scratch user;
        Stored stored(user, 1);
        stored.addTurn(2, 250);
        for (int number = 3; number < 100; ++number)
            stored.addTurn(number);
        const Reader reader(user);
        reader.tree.root.emit<RevealEvent>(stored.turns[2].last - 1);
        QVERIFY(reader.shows("Answer 2."));
        QCOMPARE(reader.view->plainText().count("Note "), 250);
        reader.press(Qt::Key_End, Qt::AltModifier);
        QVERIFY(reader.hides("Answer 2."));
        reader.tree.root.emit<RevealEvent>(stored.turns[3].first);
        QVERIFY(reader.shows("Answer 2."));
        QCOMPARE(reader.view->plainText().count("Note "), 250);
        QCOMPARE(reader.place(), stored.turns[3].first);
    }

    void newTurnsPushOutOldOnesUnlessThoseAreBeingRead()
    {
        const Scratch user;
        Stored stored(user, 1);
        const Reader reader(user);
        for (int number = 2; number <= 100; ++number)
            stored.addTurn(number);
        QVERIFY(reader.shows("Answer 100.") && reader.isBoundedAndWhole());
        reader.tree.root.emit<RevealEvent>(stored.turns[50].first);
        QVERIFY(reader.reaches(stored.turns[50].first, 50));
        for (int number = 101; number <= 200; ++number)
            stored.addTurn(number);
        QVERIFY(
            eventually([&] { return reader.session().conversation().lastSeq() == stored.turns[200].last; }));
        QVERIFY(reader.isBoundedAndWhole());
        QCOMPARE(reader.place(), stored.turns[50].first);
    }

    void homeAndEndJumpWithoutReadingWhatIsBetween()
    {
        const Scratch user;
        Stored stored(user, 300);
        const Reader reader(user);
        QTest::keyClick(reader.view, Qt::Key_Home);
        QVERIFY(reader.reaches(stored.turns[1].first, 1));
        QVERIFY(reader.held().back() < 100);
        reader.click("Jump to latest");
        QVERIFY(reader.shows("Answer 300.") && reader.view->isFollowing());
        QVERIFY(reader.hides("Question 1?"));
    }

    void anEventIsRevealedInASessionThatIsStillOpening()
    {
        const Scratch user;
        Stored stored(user, 300);
        const Desktop desktop(user);
        desktop.session().open(Stored::id, user.work);
        desktop.tree.root.emit<RevealEvent>(stored.turns[150].first + 2);
        QVERIFY(desktop.shows("Answer 150."));
        QCOMPARE(desktop.tree.root.bail<ReadingPlace>(), stored.turns[150].first + 2);
    }

    void aTurnRunsAndAsksWhileAnOldPartIsOnShow()
    {
        Scratch user({{.text = {"Writing"},
                       .calls = {{"write", {{"file_path", "a"}, {"content", "b"}}}},
                       .hold = true},
                      say("Written")});
        Stored stored(user, 300);
        const Reader reader(user);
        reader.send("Go on");
        QVERIFY(reader.shows("Writing"));
        reader.press(Qt::Key_Home, Qt::AltModifier);
        QVERIFY(reader.reaches(stored.turns[1].first, 1));
        user.model.release();
        const Conversation &conversation = reader.session().conversation();
        QVERIFY(eventually([&] { return conversation.status().approvals.size() == 1; }));
        reader.session().answer(conversation.status().approvals[0].id, {api::ApprovalOutcome::Rejected});
        QVERIFY(eventually([&] { return !conversation.isRunning(); }));
        QCOMPARE(reader.place(), stored.turns[1].first);
        QVERIFY(reader.hides("Written"));
        reader.press(Qt::Key_End, Qt::AltModifier);
        QVERIFY(reader.shows("Written"));
    }

    void scrollingUpInMidStreamHoldsItsPlaceWhenTheTurnEnds()
    {
        std::vector<std::string> paragraphs;
        for (int number = 0; number < 100; ++number)
            paragraphs.push_back(fill("Paragraph %1\n\n", number));
        Scratch user({{.text = paragraphs, .hold = true}});
        const Stored stored(user, 3);
        const Reader reader(user);
        reader.send("Go on");
        QVERIFY(reader.shows("Paragraph 99"));
        reader.view->scrollToEnd();
        QTest::keyClick(reader.view, Qt::Key_PageUp);
        const auto picture = [&] { return reader.view->viewport()->grab().toImage(); };
        const QImage before = picture();
        const int end = reader.view->verticalScrollBar()->maximum();
        user.model.release(std::vector<std::string>(20, "More\n\n"));
        QVERIFY(reader.finishes("More"));
        QVERIFY(eventually([&] { return reader.view->verticalScrollBar()->maximum() != end; }));
        QVERIFY(!reader.view->isFollowing());
        QCOMPARE(picture(), before);
    }

    void aRewindAndItsUndoingRedrawTheWindow()
    {
        const Scratch user;
        Stored stored(user, 300);
        const Reader reader(user);
        QVERIFY(reader.shows("Answer 300."));
        stored.add(api::SessionRewound{{{stored.turns[3].first, stored.turns[300].last}}});
        QVERIFY(eventually([&] { return reader.held() == std::vector{1, 2}; }));
        const Conversation::Status &status = reader.session().conversation().status();
        QCOMPARE(status.contextTokens, 52);
        QCOMPARE(status.totalUsage.cost, 75.0);
        stored.add(api::SessionRewound{{{stored.turns[1].first, stored.turns[300].last}}});
        QVERIFY(reader.shows("What shall we do"));
        stored.add(api::SessionRewound{});
        QVERIFY(reader.shows("Answer 300.") && reader.shows("Answer 299."));
    }

    void theOutlineFiltersAndJumpsAndArrowsGoTurnByTurn()
    {
        const Scratch user;
        Stored stored(user, 300);
        const Reader reader(user);
        reader.press(Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        const auto *list = reader.get<RowList>("Jump to a message");
        QCOMPARE(list->rows().size(), 300);
        QVERIFY(list->currentIndex().row() > 290);
        QVERIFY(eventually([&] { return list->rect().contains(list->visualRect(list->currentIndex())); }));
        reader.send("question 42?");
        QVERIFY(reader.reaches(stored.turns[42].first, 42));
        for (int times = 0; times < 3; ++times)
            reader.press(Qt::Key_Up, Qt::AltModifier);
        QVERIFY(reader.reaches(stored.turns[39].first, 39));
        reader.press(Qt::Key_Down, Qt::AltModifier);
        QVERIFY(reader.reaches(stored.turns[40].first, 40));
    }

    void theOutlineListsAMessageThatIsOnlyAnImageButNoPluginsNote()
    {
        const Scratch user;
        Stored stored(user, 1);
        stored.add(api::UserMessage{.content = {api::TextBlock{"Job 7 has ended"}},
                                    .source = {.kind = "plugin", .plugin = "jobs"}});
        stored.add(api::UserMessage{.content = {api::ImageBlock{"image/png", "AAAA"}}});
        const Reader reader(user);
        reader.press(Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        const auto *list = reader.get<RowList>("Jump to a message");
        QCOMPARE(list->rows().size(), 2);
        QCOMPARE(list->model()->index(1, 0).data().toString(), "An image");
    }

    void findCountsAndVisitsMatchesThatAreNotLoaded()
    {
        const Scratch user;
        const Stored stored(user, 300);
        const Reader reader(user);
        reader.press(Qt::Key_F, Qt::ControlModifier);
        auto *field = reader.get<QLineEdit>("Find in conversation");
        field->setText("äRGER");
        QVERIFY(reader.shows("6 of 6") && reader.shows("Answer 207."));
        reader.press(Qt::Key_Return);
        QVERIFY(reader.shows("1 of 6") && reader.shows("Answer 7."));
        reader.press(Qt::Key_F3, Qt::ShiftModifier);
        QVERIFY(reader.shows("6 of 6") && reader.shows("Answer 207."));
        field->setText("修");
        QVERIFY(reader.shows("3 of 3"));
        field->setText("absent");
        QVERIFY(reader.shows("No matches"));
        reader.press(Qt::Key_Escape);
        QVERIFY(!field->isVisible());
        QCOMPARE(reader.window()->focusWidget()->accessibleName(), "Message");
    }

    void anAnswerIsCopiedAndForkedAndShowsItsSpeed()
    {
        const Scratch user;
        const Stored stored(user, 300);
        const Reader reader(user);
        QTest::keyClick(reader.view, Qt::Key_Home);
        QVERIFY(reader.shows("Answer 1."));
        reader.hoverFor("Copy answer");
        QVERIFY(reader.shows("1.5 s · 50 tokens/s"));
        reader.click("Copy answer");
        const QString answer = QApplication::clipboard()->text();
        QVERIFY(answer.startsWith("Answer "));
        reader.click("Fork from here");
        QVERIFY(eventually([&] { return reader.session().id() != Stored::id; }));
        QVERIFY(reader.shows("Question 1?") && reader.shows(answer.section('\n', 0, 0)));
        QVERIFY(answer.startsWith(QString("Answer %1.").arg(reader.held().back())));
    }

    void aPluginsMessageIsOneFoldedLineAndAUsersFilesAreShown()
    {
        const Scratch user;
        Stored stored(user, 1);
        stored.add(api::UserMessage{.content = {api::attachedFile("docs/notes.txt")}});
        stored.add(api::UserMessage{.content = {api::TextBlock{"Job 7 has ended"}},
                                    .source = {.kind = "plugin", .plugin = "jobs"}});
        stored.add(
            api::UserMessage{.content = {api::TextBlock{"See this"}, api::ImageBlock{"image/png", "AAAA"}}});
        const Reader reader(user);
        QVERIFY(reader.get("Image"));
        QVERIFY(reader.hides("Job 7") && reader.hides("Attached file"));
        reader.click("Note to the model from jobs");
        QVERIFY(reader.shows("Job 7 has ended"));
        std::string opened;
        reader.tree.root.on<OpenFile>([&](const FileLocation &file) { opened = file.path; });
        reader.click("notes.txt");
        QCOMPARE(opened, "docs/notes.txt");
    }
};

QTEST_MAIN(ConversationTest)
#include "conversation_test.moc"
