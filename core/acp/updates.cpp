#include "acp/wire.h"

#include <QByteArray>
#include <array>

namespace graft::acp {
namespace {

using namespace wire;

/// By Speaker. A chunk's name ends in "_chunk".
constexpr std::array<std::string_view, 3> messageNames{"user_message", "agent_message", "agent_thought"};

class UpdateWriter
{
public:
    explicit UpdateWriter(Version version)
        : m_version(version)
    {}

    void operator()(const Chunk &chunk)
    {
        add(fill("%1_chunk", messageNames.at(size_t(chunk.speaker))),
            object({{"messageId", chunk.messageId.empty() ? Json() : Json(chunk.messageId)},
                    {"content", toJson(chunk.content)}}));
    }

    void operator()(const WholeMessage &message)
    {
        if (!isV1()) {
            add(messageNames.at(size_t(message.speaker)),
                object({{"messageId", message.messageId}, {"content", toJson(message.content)}}));
        } else if (message.content) {
            for (const Content &content : *message.content)
                (*this)(Chunk{message.speaker, message.messageId, content});
        }
    }

    void operator()(const ToolCall &call)
    {
        add(isV1() && call.isNew ? "tool_call" : "tool_call_update", encode(call, m_version));
    }

    void operator()(const ToolChunk &chunk)
    {
        addIf(!isV1(), "tool_call_content_chunk",
              {{"toolCallId", chunk.toolCallId}, {"content", encodeToolContent(chunk.content, m_version)}});
    }

    void operator()(const Plan &plan)
    {
        const Json entries = toJson(plan.entries);
        if (isV1())
            add("plan", {{"entries", entries}});
        else
            add("plan_update",
                {{"plan", {{"type", "items"}, {"planId", plan.planId}, {"entries", entries}}}});
    }

    void operator()(const Commands &commands)
    {
        add("available_commands_update", encode(commands, m_version));
    }
    void operator()(const ConfigOptions &options) { add("config_option_update", encode(options, m_version)); }
    void operator()(const CurrentMode &mode) { addIf(isV1(), "current_mode_update", toJson(mode)); }
    void operator()(const SessionDetails &details) { add("session_info_update", toJson(details)); }
    void operator()(const Usage &usage)
    {
        addIf(!isV1() || (usage.used && usage.size), "usage_update", toJson(usage));
    }
    void operator()(const State &state) { addIf(!isV1(), "state_update", toJson(state)); }
    void operator()(const Notice &notice) { add("notice", toJson(notice)); }
    void operator()(const TerminalOutput &) {}
    void operator()(const ReplayComplete &) { addIf(!isV1(), "replay_complete", Json::object()); }
    void operator()(const Json &update) { written.push_back(update); }

    std::vector<Json> written;

private:
    bool isV1() const { return m_version == Version::V1; }

    void add(std::string_view name, Json fields)
    {
        fields["sessionUpdate"] = name;
        written.push_back(std::move(fields));
    }

    void addIf(bool canBeSaid, std::string_view name, Json fields)
    {
        if (canBeSaid)
            add(name, std::move(fields));
    }

    Version m_version;
};

Plan decodePlan(const Json &json)
{
    auto plan = fromJson<Plan>(json);
    if (at(json, "type") == "markdown")
        plan.markdown = field(json, "content");
    return plan;
}

TerminalOutput decodeTerminal(const Json &json, bool isChunk)
{
    TerminalOutput terminal{.terminalId = field(json, "terminalId"),
                            .command = field<std::optional<std::string>>(json, "command"),
                            .replaces = !isChunk && json.contains("output"),
                            .exitCode = field<std::optional<int>>(at(json, "exitStatus"), "exitCode")};
    if (isChunk || terminal.replaces) {
        const std::string data = field(isChunk ? json : at(json, "output"), "data");
        terminal.bytes = QByteArray::fromBase64(QByteArray::fromStdString(data)).toStdString();
    }
    return terminal;
}

} // namespace

std::vector<Json> encodeUpdate(const Update &update, Version version)
{
    UpdateWriter writer(version);
    std::visit(writer, update);
    return std::move(writer.written);
}

Update decodeUpdate(const Json &update, Version version)
{
    const std::string name = field(update, "sessionUpdate");
    for (const Speaker speaker : {Speaker::User, Speaker::Agent, Speaker::Thought}) {
        const std::string_view whole = messageNames.at(size_t(speaker));
        if (name == fill("%1_chunk", whole))
            return Chunk{speaker, field(update, "messageId"), field<Content>(update, "content")};
        if (name == whole) {
            WholeMessage message{speaker, field(update, "messageId")};
            if (update.contains("content"))
                message.content = field<std::vector<Content>>(update, "content");
            return message;
        }
    }
    if (name == "tool_call" || name == "tool_call_update")
        return decode<ToolCall>(update, version);
    if (name == "tool_call_content_chunk")
        return ToolChunk{field(update, "toolCallId"), decodeToolContent(at(update, "content"), version)};
    if (name == "plan" || name == "plan_update" || name == "plan_removed")
        return decodePlan(name == "plan_update" ? at(update, "plan") : update);
    if (name == "available_commands_update")
        return decode<Commands>(update, version);
    if (name == "config_option_update")
        return decode<ConfigOptions>(update, version);
    if (name == "current_mode_update")
        return fromJson<CurrentMode>(update);
    if (name == "session_info_update")
        return fromJson<SessionDetails>(update);
    if (name == "usage_update")
        return fromJson<Usage>(update);
    if (name == "state_update")
        return fromJson<State>(update);
    if (name == "notice")
        return fromJson<Notice>(update);
    if (name == "terminal_update" || name == "terminal_output_chunk")
        return decodeTerminal(update, name == "terminal_output_chunk");
    if (name == "replay_complete")
        return ReplayComplete();
    return Update(std::in_place_type<Json>, update);
}

} // namespace graft::acp
