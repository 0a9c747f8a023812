#include "loader/boot.h"

#include "loader/commandline.h"
#include "loader/ending.h"
#include "loader/loader.h"

#include <csignal>
#include <malloc.h>
#include <sys/eventfd.h>

namespace graft {
namespace {

int signalCounter()
{
    static const int descriptor = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return descriptor;
}

Task<> exitOnSignal(Promise<int> exitCode, Stop stop)
{
    signalCounter();
    struct sigaction action = {};
    // A failed write is an error to report. A handler, since children would inherit an ignored signal.
    action.sa_handler = [](int) {};
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGPIPE, SIGXFSZ})
        ::sigaction(number, &action, nullptr);
    action.sa_handler = [](int number) { ::eventfd_write(signalCounter(), eventfd_t(number)); };
    action.sa_flags = int(SA_RESTART | SA_RESETHAND);
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        ::sigaction(number, &action, nullptr);

    co_await untilReadable(signalCounter(), std::move(stop));
    eventfd_t number = 0;
    ::eventfd_read(signalCounter(), &number);
    exitCode.resolve(128 + int(number));
}

Task<> startRows(Loader *loader, Promise<int> exitCode)
{
    try {
        co_await loader->start();
    } catch (const std::runtime_error &error) {
        if (!exitCode.isSettled())
            logWarning(error.what());
        exitCode.resolve(1);
    }
}

Task<> runTree(Launch launch, Side side)
{
    // The event loop must be running before it can be told to exit.
    co_await nextTurn();
    const Kernel kernel;
    const Context root = kernel.root();
    const Promise<int> exitCode;
    root.on<AppExit>([exitCode](int code) { exitCode.resolve(code); });
    root.spawn("signals", std::bind_front(exitOnSignal, exitCode));
    Loader &loader = Loader::install(root, std::move(launch), side);
    root.spawn("starting", [&](Stop) { return startRows(&loader, exitCode); });

    const int code = co_await exitCode.wait({});
    const Timeout patience(Milliseconds(5000), {});
    std::vector<Task<>> ending;
    ending.push_back(root.parallel<AppEnding>(patience.stop()));
    co_await allSettled(std::move(ending));
    co_await kernel.shutDown();
    QCoreApplication::exit(code);
}

void tuneAllocatorForHost()
{
    // Each step builds its request anew, in memory that would be given back in between.
    constexpr int largestRequestBytes = 8 << 20;
    ::mallopt(M_MMAP_THRESHOLD, largestRequestBytes);
    ::mallopt(M_TRIM_THRESHOLD, largestRequestBytes);
    // malloc_trim cannot give back the end of another thread's arena.
    ::mallopt(M_ARENA_MAX, 1);
}

} // namespace

int runProfile(const Launch &launch, Side side)
{
    if (side == Side::Host)
        tuneAllocatorForHost();
    createHome(launch);
    const Task<> tree = runTree(launch, side);
    return QCoreApplication::exec();
}

std::unique_ptr<QCoreApplication> makePlainApplication(int &argc, char **argv)
{
    const bool wasSet = qEnvironmentVariableIsSet("QT_NO_GLIB");
    qputenv("QT_NO_GLIB", "1");
    auto application = std::make_unique<QCoreApplication>(argc, argv);
    // Children must not inherit the switch.
    if (!wasSet)
        qunsetenv("QT_NO_GLIB");
    return application;
}

int reportingErrors(const std::function<int()> &body)
{
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext &, const QString &message) {
        std::fprintf(stderr, "graft: %s\n", qUtf8Printable(message));
    });
    try {
        return body();
    } catch (const std::exception &error) {
        logWarning(error.what());
        return usageExitCode;
    }
}

} // namespace graft
