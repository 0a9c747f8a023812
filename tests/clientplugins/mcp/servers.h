#pragma once

#include "mcp-packages/packages.h"

#include <csignal>

namespace graft::test {

inline Json everything()
{
    return {{"command", "node"}, {"args", {officialMcpServer("everything"), "stdio"}}};
}

/// A small server that notes each start under its first argument. Its tool `who` says how it was started, and
/// `ask` puts its arguments to the user. Its prompt `echo` repeats its arguments.
inline std::string probeScript(const Scratch &user)
{
    return user.write(user.root / "probe.cjs", R"(
const words = process.argv.slice(2)
const send = message => console.log(JSON.stringify({jsonrpc: '2.0', ...message}))
const text = value => ({type: 'text', text: JSON.stringify(value)})
const tool = name => ({name, inputSchema: {type: 'object'}, annotations: {readOnlyHint: true}})
const results = {
  initialize: () => {
    require('fs').appendFileSync(`${__dirname}/started-${words[0]}`, `${process.pid}\n`)
    console.error(`probe has ${process.env.WORD}`)
    return {protocolVersion: '2025-11-25', serverInfo: {name: 'probe', version: '1'},
            capabilities: {tools: {}, prompts: {}, resources: {}, completions: {}}}
  },
  'tools/list': () => ({tools: [{...tool('who'), _meta: {ui: {resourceUri: process.env.APP}}}, tool('ask')]}),
  'tools/call': () => ({content: [text([words, process.env.WORD])]}),
  'prompts/list': () => ({prompts: [{name: 'echo', arguments: [{name: 'a', required: true}, {name: 'b'}]}]}),
  'prompts/get': params => ({messages: [{role: 'user', content: text(params.arguments)}]}),
  'resources/list': () => ({resources: [{name: 'Huge', uri: 'probe://huge'}]}),
  'resources/templates/list': () => ({resourceTemplates: [{name: 'Page', uriTemplate: 'wiki://{space}/page/{name}{?rev}'}]}),
  'resources/read': ({uri}) => ({contents: [{uri, text: uri === 'probe://huge' ? 'x'.repeat(5e6) : `Text of ${uri}`}]}),
  'completion/complete': ({argument, context}) =>
    ({completion: {values: argument.name === 'space' ? ['our team'] : [`plan of ${context.arguments.space}`]}}),
}
require('readline').createInterface({input: process.stdin}).on('line', line => {
  const {id, method, params, result, error} = JSON.parse(line)
  if (params?.name === 'ask') send({id: `ask ${id}`, method: 'elicitation/create', params: params.arguments})
  else if (!method) send({id: JSON.parse(id.slice(4)), result: {content: [text(result ?? error)]}})
  else if (id !== undefined && !results[method]) send({id, error: {code: -32601, message: 'unknown'}})
  else if (id !== undefined)
    setTimeout(() => send({id, result: results[method](params)}), method === 'initialize' ? process.env.DELAY : 0)
}))");
}

inline Json probe(const Scratch &user, const std::string &label)
{
    return {{"command", "node"}, {"args", {probeScript(user), label}}};
}

/// The process of each start of a probe.
inline QStringList startsOf(const Scratch &user, const std::string &label)
{
    const Path file = user.root / ("started-" + label);
    return user.exists(file) ? qs(user.read(file)).split('\n', Qt::SkipEmptyParts) : QStringList();
}

inline bool isUp(const Scratch &user, const std::string &label)
{
    const QStringList starts = startsOf(user, label);
    return !starts.isEmpty() && ::kill(starts.last().toInt(), 0) == 0;
}

inline void writeServers(const Scratch &user, const Json &servers, const Path &file = {})
{
    user.write(file.empty() ? user.graftHome / "mcp.json" : file, dumpJson({{"mcpServers", servers}}, 2));
}

inline bool offers(const Scratch &user, const std::string &tool)
{
    return std::ranges::count(user.model.requests.back().toolNames(), tool) > 0;
}

} // namespace graft::test
