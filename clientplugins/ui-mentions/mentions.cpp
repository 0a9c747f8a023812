#include "api/files.h"
#include "client/completion.h"
#include "client/currentsession.h"
#include "client/wording.h"
#include "kernel/plugin.h"

// Completes @ with the workspace's files and folders.
namespace graft {
namespace {

constexpr size_t offeredFiles = 30;

slot::Completions completionsOf(const api::FileList &found)
{
    slot::Completions completions;
    for (const auto &[path, isFolder] : found.entries) {
        const QString whole = qs(path) + (isFolder ? "/" : "");
        completions.items.push_back({{baseName(path) + (isFolder ? "/" : ""), qs(path).section('/', 0, -2)},
                                     mentionOf(whole) + ' ',
                                     isFolder ? mentionOf(whole, true) : QString()});
    }
    if (found.isCut)
        completions.note = Tr::tr("This folder is too large to list whole. Type any other path in full.");
    else if (found.entries.empty())
        completions.note = Tr::tr("No file or folder matches.");
    return completions;
}

Task<> findFiles(Connection *connection, const CurrentSession *current, slot::CompletionQuery query,
                 slot::OfferCompletions offer, Stop stop)
{
    QTimer patience;
    patience.setSingleShot(true);
    patience.callOnTimeout([&] { offer({.note = Tr::tr("Listing the files…")}); });
    patience.start(Milliseconds(300));
    co_await connection->stream<api::FindFiles>(
        {.cwd = current->folder(), .query = query.text, .refresh = query.isFirst, .limit = offeredFiles},
        [&](const api::FileList &found) {
            patience.stop();
            offer(completionsOf(found));
        },
        stop);
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &connection)
{
    slots.fill<slot::CompletionSources>(ctx, "files",
                                        {'@', std::bind_front(findFiles, &connection, &current)});
}

GRAFT_PLUGIN("ui-mentions", apply)

} // namespace
} // namespace graft
