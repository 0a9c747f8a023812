#include "host/sessions.h"
#include "kernel/cut.h"
#include "kernel/plugin.h"

// Names a session after the first line that its user wrote, which costs no request.
namespace graft {
namespace {

constexpr qsizetype titleLength = 60;

std::string titleFrom(std::string_view text)
{
    text = trimmed(text);
    const QString line = startOnOneLine(text.substr(0, text.find('\n')), 1000);
    if (line.size() <= titleLength)
        return line.toStdString();
    const qsizetype space = line.lastIndexOf(' ', titleLength);
    const qsizetype end =
        space > titleLength / 2 ? space : titleLength - qsizetype(line[titleLength].isLowSurrogate());
    return line.left(end).toStdString() + "…";
}

void apply(Context ctx)
{
    ctx.on<SessionAppended>([](Session *session, const api::SessionEvent &event) {
        const auto message = session->info().title.empty() ? event.as<api::UserMessage>() : std::nullopt;
        if (!message || message->source.kind != "user")
            return;
        if (std::string title = titleFrom(api::textOf(message->content)); !title.empty())
            session->append(api::SessionTitle{std::move(title)});
    });
}

GRAFT_PLUGIN("session-title", apply)

} // namespace
} // namespace graft
