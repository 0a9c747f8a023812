#include "host/settings.h"
#include "host/tools.h"
#include "kernel/plugin.h"
#include "notes.h"
#include "remote/remote.h"

// The host's half: a tool, a settings section, and what the window may ask.
namespace notes {
namespace {

using namespace graft;

struct Saved
{
    size_t limit = 0;
    Notes notes;
};

Json settingsSchema()
{
    return schema::object(Tr::tr("Notes"), Tr::tr("What the agent pins to the side panel."),
                          {{"limit", Tr::tr("Notes to keep"), "", schema::integer(20, 1, 100)},
                           {"notes", Tr::tr("Pinned notes"), "", schema::list(schema::text())}});
}

Task<ToolResult> pin(Settings *settings, ToolCallPtr call, Stop stop)
{
    auto saved = settings->read<Saved>("notes");
    if (saved.notes.size() >= saved.limit)
        throw Error("There is room for %1 notes only. Ask the user to clear them.", saved.limit);
    saved.notes.push_back(fromJson<std::string>(call->arguments["text"]));
    co_await settings->set({"notes", "notes"}, toJson(saved.notes), stop);
    co_return ToolResult::text("Pinned.");
}

void apply(Context ctx, Tools &tools, Settings &settings, Remote &remote)
{
    settings.declare(ctx, {"notes", settingsSchema});
    tools.add(ctx,
              {.schema = {"pin_note", "Pin a short note where the user sees it.",
                          R"({"type":"object","properties":{"text":{"type":"string"}},"required":["text"]})"},
               .execute = std::bind_front(pin, &settings)});

    const Condition changed;
    ctx.on<SettingsChange>([changed](const std::string &) { changed.notifyAll(); });
    remote.serveValue<Watch>(ctx, changed, [&settings] { return settings.read<Saved>("notes").notes; });
    remote.handle<Clear>(ctx, [&settings](Nothing, Stop stop) {
        return settings.set({"notes", "notes"}, {}, std::move(stop));
    });
}

GRAFT_PLUGIN("notes", apply)

} // namespace
} // namespace notes
