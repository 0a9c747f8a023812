#include "targets.h"

#include <random>

namespace graft::fuzz {

std::map<std::string, Target> &targets()
{
    static std::map<std::string, Target> all;
    return all;
}

bool addTargets(std::map<std::string, Target> more)
{
    targets().merge(more);
    return true;
}

void require(bool isKept, const char *promise)
{
    if (!isKept)
        throw std::logic_error(promise);
}

std::string refusalOf(const std::function<void()> &action)
{
    try {
        action();
        return {};
    } catch (const Error &error) {
        require(*error.what(), "a refusal names its cause");
        return error.what();
    }
}

std::vector<std::string> piecesOf(const std::string &text)
{
    std::minstd_rand random(std::hash<std::string>()(text));
    std::vector<std::string> pieces;
    for (size_t at = 0; at < text.size(); at += pieces.back().size())
        pieces.push_back(text.substr(at, 1 + random() % (random() % 4 ? 4 : 20 + text.size() / 4)));
    return pieces;
}

std::pair<std::string, std::string> headAndRest(const std::string &text)
{
    const std::string head = text.substr(0, text.find('\n'));
    return {head, text.substr(std::min(head.size() + 1, text.size()))};
}

std::string asUtf8(const std::string &bytes)
{
    return qs(bytes).remove(QChar::ByteOrderMark).toStdString();
}

} // namespace graft::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    static int argumentCount = 0;
    static const QCoreApplication application(argumentCount, nullptr);
    static const graft::fuzz::Target target =
        graft::fuzz::targets().at(qgetenv("GRAFT_TARGET").toStdString());
    target({bytes, size});
    return 0;
}
