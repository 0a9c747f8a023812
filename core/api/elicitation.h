#pragma once

#include "remote/declare.h"

// What MCP servers ask of the user. Neither a request nor its answer is in any session's log.
namespace graft::api {

struct Elicitation
{
    std::string id;
    std::string server;
    /// The session whose call asks, and its ancestors. Empty if that is not known: then any may answer.
    std::vector<std::string> sessionIds;
    std::string message;
    /// Of a form: the schema of an object.
    Json schema;
    /// Of a page to visit: an http or https address, in ASCII.
    std::optional<std::string> url;
    /// Whether `server` names an external agent.
    bool isFromAgent = false;
};
/// The open ones, oldest first.
using WatchElicitations = Stream<"mcp/elicitations", Nothing, std::vector<Elicitation>>;

enum class ElicitationAction { Accept, Decline, Cancel };

struct ElicitationAnswer
{
    std::string id;
    ElicitationAction action = ElicitationAction::Cancel;
    Json content;
};
/// Fails, and leaves the request open, if the content does not fit.
using AnswerElicitation = Method<"mcp/answer", ElicitationAnswer>;

} // namespace graft::api
