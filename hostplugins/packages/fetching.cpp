#include "fetching.h"

#include "contents.h"
#include "host/packagetools.h"

namespace graft {
namespace {

constexpr Milliseconds growthCheckInterval(500);

// Returns once it has had to stop the work.
Task<> stopIfOvergrown(std::function<Path()> folder, LinkedStop *work)
{
    do
        co_await sleep(growthCheckInterval, work->stop());
    while (!co_await offThread([path = folder()] { return isOvergrown(path); }));
    work->cancel();
}

} // namespace

Registry<PackageSource>::EntryPtr recogniseSource(const Registry<PackageSource> &kinds, std::string &source)
{
    auto ordered = kinds.list();
    std::ranges::sort(ordered, {}, [](const auto &kind) { return kind->value.order; });
    for (const auto &kind : ordered) {
        if (auto recognised = source.contains('\0') ? std::nullopt : kind->value.recognise(source)) {
            source = std::move(*recognised);
            return kind;
        }
    }
    throw Error(Tr::tr("\"%1\" is not a package's name, a git URL, an archive or a folder"), source);
}

Task<> withinLimits(std::function<Path()> folder, std::function<Task<>(Stop)> job, Stop stop)
{
    LinkedStop work(stop);
    std::vector<Task<>> watch;
    watch.push_back(stopIfOvergrown(std::move(folder), &work));
    std::exception_ptr failure;
    try {
        co_await job(work.stop());
    } catch (...) {
        failure = std::current_exception();
    }
    work.cancel();
    if ((co_await allSettled(std::move(watch))).empty())
        throw packageTooLarge();
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace graft
