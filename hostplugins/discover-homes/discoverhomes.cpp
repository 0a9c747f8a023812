#include "homereader.h"
#include "kernel/plugin.h"

// The adapters that ship with Graft.
namespace graft::homes {
namespace {

void apply(Context ctx, Discovery &discovery)
{
    discovery.adapters.add(ctx, "claude", {"Claude Code", readClaudeHome});
    discovery.adapters.add(ctx, "codex", {"Codex", readCodexHome});
    discovery.adapters.add(ctx, "dsh", {"DeepSeek Harness", readDshHome});
    discovery.adapters.add(ctx, "pi", {"Pi", readPiHome});
}

GRAFT_PLUGIN("discover-homes", apply)

} // namespace
} // namespace graft::homes
