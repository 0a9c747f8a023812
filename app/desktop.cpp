#include "loader/boot.h"
#include "loader/language.h"

#include <QApplication>

using namespace graft;

int main(int argc, char **argv)
{
    return reportingErrors([&] {
        const QApplication application(argc, argv);
        QApplication::setApplicationName("Graft");
        QApplication::setDesktopFileName("graft");
        useLanguage(systemLanguage());
        // The window is a plugin's, and may come and go.
        QApplication::setQuitOnLastWindowClosed(false);
        return runProfile(Launch::fromCommandLine({argv + 1, argv + argc}), Side::Client);
    });
}
