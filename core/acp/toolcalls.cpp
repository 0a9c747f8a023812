#include "acp/wire.h"

namespace graft::acp {

using namespace wire;

void ToolCall::apply(ToolCall change)
{
    const auto take = [](auto &kept, auto &given) {
        if (given)
            kept = std::move(given);
    };
    toolCallId = std::move(change.toolCallId);
    take(title, change.title);
    take(name, change.name);
    take(kind, change.kind);
    take(status, change.status);
    take(content, change.content);
    take(locations, change.locations);
    if (!change.rawInput.is_null())
        rawInput = std::move(change.rawInput);
    if (!change.rawOutput.is_null())
        rawOutput = std::move(change.rawOutput);
}

Json wire::encodeToolContent(const ToolContent &content, Version version)
{
    const auto *diff = std::get_if<Diff>(&content);
    if (!diff)
        return toJson(content);
    if (version == Version::V2)
        return object({{"type", "diff"}, {"changes", toJson(diff->changes)}, {"patch", toJson(diff->patch)}});
    return object({{"type", "diff"},
                   {"path", diff->changes.at(0).path},
                   {"oldText", toJson(diff->oldText)},
                   {"newText", diff->newText.value_or("")}});
}

ToolContent wire::decodeToolContent(const Json &json, Version version)
{
    auto content = fromJson<ToolContent>(json);
    if (auto *diff = std::get_if<Diff>(&content); diff && version == Version::V1)
        diff->changes = {{diff->oldText ? "modify" : "add", field(json, "path")}};
    return content;
}

Json encode(const ToolCall &call, Version version)
{
    Json json = object({{"toolCallId", call.toolCallId},
                        {"title", toJson(call.title)},
                        {"name", toJson(call.name)},
                        {"kind", toJson(call.kind)},
                        {"status", toJson(call.status)},
                        {"locations", toJson(call.locations)},
                        {"rawInput", call.rawInput},
                        {"rawOutput", call.rawOutput}});
    if (version == Version::V1 && call.status == "cancelled")
        json["status"] = "failed";
    if (call.content) {
        json["content"] = Json::array();
        for (const ToolContent &content : *call.content)
            json["content"].push_back(encodeToolContent(content, version));
    }
    return json;
}

template<>
ToolCall decode(const Json &json, Version version)
{
    ToolCall call{.toolCallId = field(json, "toolCallId"), .isNew = at(json, "sessionUpdate") == "tool_call"};
    const auto isGiven = [&](std::string_view key) {
        return version == Version::V1 ? !at(json, key).is_null() : json.contains(key);
    };
    const auto read = [&]<class T>(std::string_view key, std::optional<T> &value) {
        if (isGiven(key))
            value = field<T>(json, key);
    };
    const auto raw = [&](std::string_view key) {
        return isGiven(key) && at(json, key).is_null() ? Json::object() : at(json, key);
    };
    read("title", call.title);
    read("name", call.name);
    read("kind", call.kind);
    read("status", call.status);
    read("locations", call.locations);
    call.rawInput = raw("rawInput");
    call.rawOutput = raw("rawOutput");
    if (isGiven("content")) {
        call.content.emplace();
        for (const Json &content : items(json, "content"))
            call.content->push_back(decodeToolContent(content, version));
    }
    return call;
}

Json encode(const PermissionRequest &request, Version version)
{
    Json json{{"sessionId", request.sessionId}, {"options", toJson(request.options)}};
    ToolCall call = request.toolCall;
    if (version == Version::V2) {
        json.update(object({{"title", request.title}, {"description", toJson(request.description)}}));
        if (!call.toolCallId.empty())
            json["subject"] = {{"type", "tool_call"}, {"toolCall", encode(call, version)}};
        return json;
    }
    call.title = request.title;
    if (request.description) {
        auto &content = call.content ? *call.content : call.content.emplace();
        content.insert(content.begin(), ToolOutput{TextContent{*request.description}});
    }
    json["toolCall"] = encode(call, version);
    return json;
}

template<>
PermissionRequest decode(const Json &json, Version version)
{
    PermissionRequest request{field(json, "sessionId"),
                              field(json, "title"),
                              field<std::optional<std::string>>(json, "description"),
                              {},
                              field<std::vector<PermissionOption>>(json, "options")};
    const Json &subject = version == Version::V1 ? json : at(json, "subject");
    if (at(subject, "type") == "command") {
        request.toolCall = {
            .toolCallId = field(subject, "toolCallId"),
            .kind = "execute",
            .rawInput = {{"command", field(subject, "command")}, {"cwd", field(subject, "cwd")}}};
    } else {
        request.toolCall = decode<ToolCall>(at(subject, "toolCall"), version);
    }
    if (version == Version::V1)
        request.title = request.toolCall.title.value_or("");
    return request;
}

Json encode(const PermissionReply &reply, Version)
{
    return {{"outcome", object({{"outcome", reply.optionId ? "selected" : "cancelled"},
                                {"optionId", toJson(reply.optionId)}})}};
}

template<>
PermissionReply decode(const Json &json, Version)
{
    const Json &outcome = at(json, "outcome");
    return at(outcome, "outcome") == "selected" ? PermissionReply{field(outcome, "optionId")}
                                                : PermissionReply{};
}

} // namespace graft::acp
