#include "support/scratch.h"

#include <fstream>

#include <csignal>

namespace graft::test {
namespace {

void replaceEnvironment(const QProcessEnvironment &environment)
{
    ::clearenv();
    for (const QString &name : environment.keys())
        qputenv(qPrintable(name), environment.value(name).toLocal8Bit());
}

} // namespace

Program::~Program()
{
    kill();
    waitForFinished();
}

Outcome Program::finish()
{
    if (!eventually([this] { return state() == NotRunning; }, Milliseconds(60'000)))
        qFatal("graft did not end: %s", readAllStandardError().constData());
    return {exitStatus() == NormalExit ? exitCode() : -1, readAllStandardOutput().toStdString(),
            readAllStandardError().toStdString()};
}

Scratch::Scratch(std::vector<Reply> replies)
    : root(std::filesystem::canonical(folder.path().toStdString()))
    , home(root / "home")
    , graftHome(home / ".graft")
    , work(root / "my project é")
    , profilePatch(graftHome / "profiles/default/cordis.patch.yml")
    , model(std::move(replies))
{
    create_directories(home);
    create_directories(work);
    QProcessEnvironment environment;
    for (const char *kept :
         {"PATH", "QT_QPA_PLATFORM", "DISPLAY", "XAUTHORITY", "ASAN_OPTIONS", "LSAN_OPTIONS"}) {
        if (m_outerEnvironment.contains(kept))
            environment.insert(kept, m_outerEnvironment.value(kept));
    }
    environment.insert("LANG", "C.UTF-8");
    environment.insert("HOME", qs(home.native()));
    environment.insert("GRAFT_HOME", qs(graftHome.native()));
    environment.insert("DEEPSEEK_BASE_URL", qs(model.url()));
    environment.insert("DEEPSEEK_API_KEY", "sk-scripted-secret");
    // A first run looks for local servers, and must not find those of whoever runs the tests.
    for (const char *local : {"OLLAMA_HOST", "LLAMACPP_BASE_URL", "LMSTUDIO_BASE_URL", "VLLM_BASE_URL"})
        environment.insert(local, qs(model.url() + "/absent"));
    replaceEnvironment(environment);
}

Scratch::~Scratch()
{
    replaceEnvironment(m_outerEnvironment);
}

Path Scratch::write(const Path &path, std::string_view bytes) const
{
    const Path full = work / path;
    create_directories(full.parent_path());
    std::ofstream(full, std::ios::binary) << bytes;
    return work / path;
}

std::string Scratch::read(const Path &path) const
{
    std::ifstream file(work / path, std::ios::binary);
    return {std::istreambuf_iterator(file), {}};
}

bool Scratch::exists(const Path &path) const
{
    return std::filesystem::exists(work / path);
}

Path Scratch::program(std::string_view name)
{
    return (Path(QCoreApplication::applicationDirPath().toStdString()) / "../../bin" / name)
        .lexically_normal();
}

std::unique_ptr<Program> Scratch::start(const std::vector<std::string> &arguments,
                                        std::string_view input) const
{
    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), qs);
    auto process = std::make_unique<Program>();
    process->setWorkingDirectory(qs(work.native()));
    process->start(qs(program("graft").native()), words);
    process->write(input.data(), qint64(input.size()));
    process->closeWriteChannel();
    return process;
}

Outcome Scratch::graft(const std::vector<std::string> &arguments, std::string_view input) const
{
    return start(arguments, input)->finish();
}

std::unique_ptr<Program> Scratch::startRun(const std::vector<std::string> &flags) const
{
    std::vector<std::string> arguments{"run", "--model", "deepseek/scripted"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    arguments.emplace_back("Do the task.");
    return start(arguments);
}

Outcome Scratch::run(const std::vector<std::string> &flags) const
{
    return startRun(flags)->finish();
}

std::vector<std::string> Scratch::results() const
{
    return model.requests.empty() ? std::vector<std::string>() : model.requests.back().results();
}

namespace {

Launch launchOf(Side side, const std::vector<std::string> &words)
{
    const bool isTerminal = side == Side::Client && !words.empty() && words.front() == "tui";
    Launch launch = Launch::fromCommandLine({words.begin() + (isTerminal ? 1 : 0), words.end()});
    if (isTerminal)
        launch.surface = "tui";
    return launch;
}

} // namespace

Tree::Tree(Side side, const std::vector<std::string> &words)
    : loader(Loader::install(root, launchOf(side, words), side))
{
    // As the real programs do, since the other end of a link may close at any time.
    std::signal(SIGPIPE, SIG_IGN);
    root.on<AppExit>([this](int code) { exitCode = code; });
    try {
        createHome(root.get<Launch>());
        wait(loader.start());
    } catch (...) {
        wait(kernel.shutDown());
        throw;
    }
}

Tree::~Tree()
{
    wait(kernel.shutDown());
}

void Tree::reload() const
{
    loader.reload();
    wait(loader.ready({}));
}

} // namespace graft::test
