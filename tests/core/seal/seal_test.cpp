#include "seal/seal.h"

#include <QTest>
#include <csignal>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

bool succeedsInChild(bool isSealed, const std::function<long()> &call)
{
    const pid_t child = ::fork();
    if (child == 0) {
        if (isSealed)
            graft::sealProcess();
        ::syscall(SYS_exit_group, call() < 0);
    }
    int status = 0;
    return ::waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

class SealTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aSealedProcessCanOnlyPrint()
    {
        const pid_t self = ::getpid();
        const std::map<std::string, std::function<long()>> calls{
            {"open", [] { return ::open("/dev/null", O_RDONLY); }},
            {"socket", [] { return ::socket(AF_UNIX, SOCK_STREAM, 0); }},
            {"signal", [&] { return ::kill(self, 0); }},
            {"fork", [] { return ::fork(); }},
            {"exec", [] { return ::execl("/bin/true", "true", nullptr); }}};
        for (const auto &[name, call] : calls)
            QVERIFY2(succeedsInChild(false, call) && !succeedsInChild(true, call), name.c_str());
        QVERIFY(succeedsInChild(true, [] { return ::write(STDOUT_FILENO, "", 0); }));
    }
};

QTEST_APPLESS_MAIN(SealTest)
#include "seal_test.moc"
