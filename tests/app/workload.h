#pragma once

#include "api/commands.h"
#include "faults.h"
#include "support/childscripts.h"

namespace graft::test {

/// A model that does random work. Each call with an effect appends a mark of its own to a file.
class Workload
{
public:
    Workload(Scratch &user, QRandomGenerator &random)
        : m_user(user)
        , m_random(random)
    {
        user.write("edited.marks", "END\n");
        user.write(user.graftHome / "mark.mjs", R"(
            import { appendFileSync } from 'node:fs'
            export const inject = ['tools']
            export function apply(ctx) {
              ctx.tools.register({
                name: 'mark', description: 'Leave a mark.', parameters: { type: 'object' },
                async execute({ mark }) {
                  appendFileSync(process.env.HOME + '/script.marks', mark + '\n')
                  await new Promise(done => setTimeout(done, 20))
                  return 'done'
                },
              })
            })");
        user.write(user.profilePatch, "- insert: [{id: mark, name: ../../mark.mjs}]\n"
                                      "- {id: scripts, config: {restarts: 1000, backoffMs: 0}}\n"
                                      "- {id: compaction-basic, config: {keepTokens: 200}}\n");
        user.model.choose = std::bind_front(&Workload::reply, this);
    }
    ~Workload() { m_user.model.choose = {}; }
    Q_DISABLE_COPY_MOVE(Workload)

    api::PromptParams nextPrompt(const HostClient &client)
    {
        api::PromptParams prompt =
            client.promptOf(client.id, m_random.bounded(6) == 0 ? "/compact" : "Go on.");
        prompt.delivery = m_random.bounded(2) == 0 ? api::Delivery::NextStep : api::Delivery::NextTurn;
        prompts.push_back(prompt.message.id);
        return prompt;
    }

    /// Has every session take a turn, and then holds the logs against what was promised and what was done.
    void verify(HostClient &client)
    {
        m_isOver = true;
        const auto isIdle = [](const auto &one) { return one.second.activity == api::Activity::Idle; };
        client.turn(client.id, "Finish.");
        for (const auto &[id, info] : auto(client.listed))
            client.turn(id, "Once more.");
        QVERIFY(eventually([&] {
            const auto latest = client.call<api::SummarizeLog>({client.id}).latest;
            return std::ranges::all_of(client.listed, isIdle)
                   && std::ranges::none_of(latest, [](const auto &event) {
                          return !event.template as<api::AgentInbox>()
                                      .value_or(api::AgentInbox())
                                      .messages.empty();
                      });
        }));
        verifyLog(client);
        verifyMarks(client);
    }

    /// The ids of the messages that the host has acknowledged, or will have.
    std::vector<std::string> prompts;
    /// How many events of each type the sessions had, and how many marks were made.
    std::map<std::string, int> counts;

private:
    void verifyLog(HostClient &client) const
    {
        const std::vector<api::SessionEvent> seen = client.seen;
        std::map<int64_t, Json> stored;
        std::map<std::string, int> taken;
        for (const api::SessionEvent &event : client.stored(client.id)) {
            stored[event.seq] = toJson(event);
            if (const auto message = event.as<api::UserMessage>())
                ++taken[message->id];
            else if (const auto command = event.as<api::CommandRun>())
                ++taken[command->commandId];
        }
        for (const std::string &prompt : prompts)
            QCOMPARE(taken[prompt], 1);
        for (const api::SessionEvent &event : seen) {
            if (event.type != api::AssistantChunk::type && event.type != api::ToolOutput::type)
                QCOMPARE(dumpJson(stored[event.seq]), dumpJson(toJson(event)));
        }
    }

    void verifyMarks(HostClient &client)
    {
        std::multiset<std::string> made;
        for (const auto &entry : std::filesystem::recursive_directory_iterator(m_user.root)) {
            if (entry.path().extension() == ".marks") {
                for (const QString &line : qs(m_user.read(entry.path())).split('\n').filter("mark-"))
                    made.insert(line.toStdString());
            }
        }
        counts["marks"] += int(made.size());
        std::set<std::string> called;
        for (const auto &[id, info] : auto(client.listed)) {
            for (const api::SessionEvent &event : client.stored(id)) {
                ++counts[event.type];
                if (const auto call = event.as<api::ToolCall>())
                    QVERIFY2(called.insert(call->callId).second, call->callId.c_str());
                const api::ToolResult result = event.as<api::ToolResult>().value_or(api::ToolResult());
                for (const auto *block : api::blocksOf<api::ToolResultBlock>(result.message.content)) {
                    if (block->toolCallId.starts_with("mark-") && !block->isError)
                        QVERIFY2(made.contains(block->toolCallId), dumpJson(event.data).c_str());
                    if (dumpJson(event.data).contains("Not run:"))
                        QVERIFY2(!made.contains(block->toolCallId), dumpJson(event.data).c_str());
                }
            }
        }
        for (const std::string &mark : made)
            QVERIFY2(made.count(mark) == 1 && called.contains(mark), mark.c_str());
    }

    Reply reply(const Request &request)
    {
        const bool isChild = request.text().contains("(You are a sub-agent");
        const bool isSummary = request.toolNames().empty();
        m_user.model.requests.clear();
        if (m_isOver || isSummary)
            return say("Done.");
        const std::string mark = fill("mark-%1", ++m_marks);
        const auto command = [&](const std::string &before, Json more = Json::object()) {
            more.update({{"command", fill("%1 echo %2 >> shell.marks; echo made; sleep 0.02", before, mark)},
                         {"description", "Leave a mark"}});
            return calling({{"bash", more, mark}});
        };
        const Call read{"read", {{"file_path", "edited.marks"}}};
        switch (m_random.bounded(isChild ? 7 : 9)) {
        case 0:
            return command("sleep 600 & setsid sleep 600 &");
        case 1:
            return calling(
                {read,
                 {"glob", {{"pattern", "*"}}},
                 {"grep", {{"pattern", "END"}}},
                 {"edit",
                  {{"file_path", "edited.marks"}, {"old_string", "END"}, {"new_string", mark + "\nEND"}},
                  mark}});
        case 2:
            return calling({{"mark", {{"mark", mark}}, mark}, read});
        case 3:
            return {.raw = {chatDelta({{"content", "Slow"}}), chatDelta(Json::object(), "stop"),
                            "data: [DONE]\n\n"},
                    .trickle = true};
        case 4:
            return command("");
        case 7:
            return command("", {{"network", true}, {"justification", "To be asked"}});
        case 8:
            return calling({child("Help", {{"run_in_background", m_random.bounded(2) == 0}})});
        default:
            return {.text = {"Some ", "**words**", "\n\n- and a list"},
                    .calls = m_random.bounded(2) == 0 ? std::vector{read} : std::vector<Call>(),
                    .reasoning = "Hm."};
        }
    }

    Scratch &m_user;
    QRandomGenerator &m_random;
    int m_marks = 0;
    bool m_isOver = false;
};

} // namespace graft::test
