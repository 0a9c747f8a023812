#include "api/turns.h"
#include "workbench.h"

using namespace graft;
using namespace graft::test;

namespace {

const api::ApprovalAsked aside{.id = "aside", .toolName = "deploy", .subject = "{}", .asker = "Map"};

std::string eventsOf(const Workbench &w, const std::string &sessionId)
{
    std::vector<std::string> types;
    const api::EventQuery query{.sessionId = sessionId,
                                .types = {"turn/start", "turn/end", "approval/asked", "approval/decided"}};
    for (const api::SessionEvent &event : wait(w.tree->service<Sessions>().read(query, {})))
        types.push_back(event.type);
    return join(types, " ");
}

} // namespace

/// Approvals that a sub-agent or an app asks for in a conversation.
class AsidesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void oneStaysOpenAndInViewWhileTurnsComeAndGo()
    {
        Workbench w;
        w.answering.dispose();
        const Promise<api::ApprovalAnswer> answer;
        w.tree->root.on<ApprovalRequest>([&](const AgentPtr &, const api::ApprovalAsked &,
                                             const Next<api::ApprovalAnswer> &,
                                             Stop stop) { return answer.wait(std::move(stop)); },
                                         {.prepend = true});
        Task<> asking = w.tree->service<Approval>().require(w.agent, aside, {});
        const auto activity = [&] { return w.agent->session().info().activity; };
        QVERIFY(eventually([&] { return activity() == api::Activity::Waiting; }));

        w.model.add({say("Hello")});
        w.agent->send(api::userMessage("Hi"));
        wait(w.agent->whenIdle({}));
        QCOMPARE(activity(), api::Activity::Waiting);

        answer.resolve({api::ApprovalOutcome::AllowedOnce});
        wait(std::move(asking));
        QCOMPARE(activity(), api::Activity::Idle);
        QCOMPARE(eventsOf(w, w.agent->id()),
                 "approval/asked turn/start approval/asked turn/end approval/decided");
    }

    void oneThatADeadHostLeftIsClosed()
    {
        Workbench w;
        const std::string id = w.agent->id();
        w.agent->session().append(aside);
        wait(w.agent->session().flush(Durability::Crash, {}));
        w.agent.reset();
        w.tree.emplace(Side::Host);
        w.agent = wait(w.tree->service<Agents>().open(id, {}, {}));
        QCOMPARE(w.agent->session().info().activity, api::Activity::Idle);
        QCOMPARE(eventsOf(w, id), "approval/asked approval/decided");
    }
};

QTEST_GUILESS_MAIN(AsidesTest)
#include "asides_test.moc"
