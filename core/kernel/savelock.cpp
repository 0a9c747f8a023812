#include "kernel/savelock.h"

namespace graft {

Task<Descriptor> lockForSaving(Path path, Stop stop)
{
    constexpr Milliseconds retryDelay(10);
    constexpr int attempts = 1000;
    std::filesystem::create_directories(path.parent_path());
    const Path lockPath = path.parent_path() / fill(".%1.lock", path.filename());
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (Descriptor lock = tryLockFile(lockPath))
            co_return std::move(lock);
        co_await sleep(retryDelay, stop);
    }
    throw Error(Tr::tr("another process keeps %1 locked"), path);
}

} // namespace graft
