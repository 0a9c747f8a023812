#include "host/plugincommands.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

#include <QDir>
#include <QRegularExpression>

// graft plugin new: starts a package as a copy of one of the examples.
namespace graft {
namespace {

constexpr size_t maxTemplateBytes = 1 << 20;

void copyExample(const QDir &example, const Path &folder, const QString &name)
{
    const auto textOf = [&](const QString &file) {
        return readTextFile(example.filePath(file).toStdString(), maxTemplateBytes).value_or("");
    };
    const QString ownName = qs(fromJson<std::string>(parseJson(textOf("package.json"))["name"]));
    for (const QString &file : example.entryList(QDir::Files)) {
        QFile copy(QDir(qs(folder.native())).filePath(file));
        if (!copy.open(QIODevice::WriteOnly)
            || copy.write(qs(textOf(file)).replace(ownName, name).toUtf8()) < 0 || !copy.flush())
            throw Error(Tr::tr("cannot write %1: %2"), copy.fileName(), copy.errorString());
    }
}

Task<int> create(std::vector<std::string> words, const QCommandLineParser *parser, Stop)
{
    const Path folder = words.front();
    const QString name = QDir(qs(folder.native())).dirName();
    if (!name.contains(QRegularExpression(R"(\A[a-z][a-z0-9._-]*\z)")))
        throw Error(Tr::tr(
            "a package's name begins with a small letter, and has only those, digits, dots and dashes"));
    const bool isNative = parser->isSet("native");
    co_await offThread([&] {
        if (!create_directories(folder) && !is_empty(folder))
            throw Error(Tr::tr("%1 is not empty"), folder);
        copyExample(QDir(isNative ? ":/examples/notes" : ":/examples/greet"), folder, name);
    });
    printOut(fill(Tr::tr("Made %1. To try it, run this in that folder:\n"), folder));
    if (isNative)
        printOut(fill(
            "  cmake -B build -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_PREFIX_PATH='%1' && cmake --build build\n",
            Path(QCoreApplication::applicationDirPath().toStdString()).parent_path()));
    printOut("  graft plugin add --link .\n");
    co_return 0;
}

void apply(const Context &ctx, PluginCommands &commands)
{
    commands.add(ctx, "new",
                 {.synopsis = Tr::tr("FOLDER [--native]"),
                  .options = {{"native", Tr::tr("Write it in C++, with a half in the window.")}},
                  .leastWords = 1,
                  .mostWords = 1,
                  .run = create});
}

GRAFT_PLUGIN("plugin-new", apply)

} // namespace
} // namespace graft
