#include "loader/boot.h"
#include "loader/language.h"

#include <QApplication>

using namespace graft;

int main(int argc, char **argv)
{
    return reportingErrors([&] {
        // Qt would take --session for an option of its own, so it is shown another spelling.
        std::string session = "--SESSION";
        std::replace_if(
            argv, argv + argc, [](std::string_view word) { return word == "--session"; }, session.data());
        const QApplication application(argc, argv);
        std::ranges::copy(std::string_view("--session"), session.begin());
        QApplication::setApplicationName("Graft");
        QApplication::setDesktopFileName("graft");
        useLanguage(systemLanguage());
        // The window is a plugin's, and may come and go.
        QApplication::setQuitOnLastWindowClosed(false);
        return runProfile(Launch::fromCommandLine({argv + 1, argv + argc}), Side::Client);
    });
}
