// What arrives in pieces gives the same result wherever the pieces end.
#include "client/markdown/document.h"
#include "hostplugins/llm/events.h"
#include "hostplugins/mcp-client/eventstream.h"
#include "hostplugins/mcp-client/frames.h"
#include "hostplugins/terminals/emulator/screen.h"
#include "kernel/fiber.h"
#include "kernel/plugin.h"
#include "remote/channel.h"
#include "targets.h"
#include "tuiplugins/tui-screen/keyreader.h"

#include <sys/socket.h>
#include <unistd.h>

namespace graft::fuzz {
namespace {

using Pieces = std::vector<std::string>;

struct Body final : HttpResponse
{
    int status() const override { return 200; }
    std::optional<std::string> header(const std::string &) const override { return {}; }
    std::optional<std::string> redirect() const override { return {}; }
    Task<std::string> read(Stop) override { co_return next < pieces.size() ? auto(pieces[next++]) : ""; }

    Pieces pieces;
    size_t next = 0;
};

struct WireTaker final : Llm
{
    Task<LlmReply> stream(LlmRequestPtr, DeltaSink, Stop) override { qFatal("A wire sends nothing"); }
    std::string encode(const LlmRequest &) override { return {}; }
    Task<api::ModelSelection> defaultModel(Stop) override { qFatal("A wire chooses no model"); }
    api::ModelInfo modelInfo(const api::ModelSelection &) const override { return {}; }
    Effect addWire(const Context &, std::string, std::shared_ptr<const Wire> added) override
    {
        wire = std::move(added);
        return {};
    }

    std::shared_ptr<const Wire> wire;
};

void finish(Task<> task)
{
    while (!task.isReady())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    task.operator co_await().await_resume();
}

std::shared_ptr<const Wire> wireOf(std::string_view plugin)
{
    WireTaker taker;
    Kernel kernel;
    kernel.root().provide<Llm>(taker);
    finish(pluginCatalog().at(std::string(plugin)).apply(kernel.root(), Json::object()));
    return taker.wire;
}

void requireAnyPieces(const std::string &input, const std::function<std::string(const Pieces &)> &read)
{
    require(input.empty() || read({input}) == read(piecesOf(input)), "any pieces give the same result");
}

template<Name plugin>
void fuzzWire(const std::string &input)
{
    static const std::shared_ptr<const Wire> wire = wireOf(plugin);
    requireAnyPieces(input, [](const Pieces &pieces) {
        std::string seen;
        ReplyBuilder builder([&](DeltaKind, std::string_view text) { seen += text; });
        Body body;
        body.pieces = pieces;
        const std::string refusal = refusalOf([&] {
            finish(llm::readEvents(&body, wire->decoder(builder).get(), {}));
            const LlmReply reply = builder.take({.prefix = std::make_shared<api::RequestPrefix>()});
            std::set<std::string> ids;
            for (api::ContentBlock block : reply.message.content) {
                if (auto *call = std::get_if<api::ToolCallBlock>(&block)) {
                    require(!call->name.empty() && !call->id.empty() && ids.insert(call->id).second,
                            "each call has a name and an id of its own");
                    call->id.clear();
                }
                seen += dumpJson(toJson(block));
            }
            seen += dumpJson(toJson(reply.usage)) + char(reply.finish);
        });
        return seen + refusal;
    });
}

void fuzzMcpStream(const std::string &input)
{
    const auto read = [](const Pieces &pieces) {
        std::string seen;
        Body body;
        body.pieces = pieces;
        mcp::StreamPosition position;
        const auto take = [&](std::string_view frame) {
            mcp::unpack(frame, [&](std::string_view message) { seen.append(message).push_back('\0'); });
            return true;
        };
        finish(mcp::readMessages(&body, &position, take, {}));
        return fill("%1 %2 %3", position.lastEventId, position.retry.count(), seen);
    };
    requireAnyPieces(input, read);
    const std::string text = asUtf8(input);
    require(read({"\xEF\xBB\xBF" + text}) == read({text}), "a byte order mark does not matter");
}

void fuzzChannel(const std::string &input)
{
    // Each read of such a socket gives exactly one write.
    int ends[2];
    require(::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0, "there are sockets");
    Channel channel{Descriptor(ends[0])};
    std::string seen;
    Task<> running = channel.run([&](std::string_view frame) { seen.append(frame).push_back('\n'); }, {});
    for (const std::string &piece : piecesOf(input)) {
        while (::send(ends[1], piece.data(), piece.size(), MSG_DONTWAIT) < 0)
            QCoreApplication::processEvents();
    }
    ::close(ends[1]);
    finish(std::move(running));
    require(seen == input.substr(0, input.rfind('\n') + 1), "the frames are the whole lines");
}

void fuzzMarkdown(const std::string &input)
{
    markdown::Document whole(asUtf8(input));
    whole.update();
    for (const markdown::Block &block : whole.blocks()) {
        require(block.text().size() <= markdown::Block::mostBytes
                    && block.nesting.size() <= markdown::Block::deepest,
                "a row is bounded");
    }
    markdown::Document streamed;
    for (const std::string &piece : piecesOf(whole.text())) {
        streamed.append(piece);
        streamed.update();
    }
    streamed.finish();
    streamed.update();
    require(streamed.blocks() == whole.blocks(), "streamed text gives the rows of the whole");
}

void fuzzTerminal(const std::string &input)
{
    Screen screen(5, 20, [](std::string_view) {});
    for (const std::string &piece : piecesOf(input))
        screen.print(piece);
    require(screen.frame({}).changes.size() == 5, "a frame has every row");
}

void fuzzKeys(const std::string &input)
{
    requireAnyPieces(input, [](const Pieces &pieces) {
        tui::KeyReader reader;
        std::string seen;
        for (const std::string &piece : pieces) {
            for (const tui::Key &key : reader.read(piece)) {
                require(key.isPaste || !key.text.contains('\x1b'), "no code is taken for typed text");
                seen += key.isPaste || !key.name.empty() ? '\0' + key.name + key.text + '\0' : key.text;
            }
        }
        return seen;
    });
}

const bool streamsAreListed = addTargets({{"chat", fuzzWire<"llm-chat">},
                                          {"messages", fuzzWire<"llm-anthropic">},
                                          {"responses", fuzzWire<"llm-responses">},
                                          {"mcp-stream", fuzzMcpStream},
                                          {"channel", fuzzChannel},
                                          {"markdown", fuzzMarkdown},
                                          {"terminal", fuzzTerminal},
                                          {"keys", fuzzKeys}});

} // namespace
} // namespace graft::fuzz
