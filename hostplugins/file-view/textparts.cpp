#include "textparts.h"

#include "host/paths.h"
#include "host/textfile.h"

namespace graft {
namespace {

constexpr size_t partBytes = 1 << 20;
/// How far a part goes on to end with a whole line.
constexpr size_t overrunBytes = 64 << 10;
constexpr size_t sniffedBytes = 8 << 10;
constexpr size_t maxUtf16Bytes = 16 << 20;

struct Source
{
    size_t startOf(int part) const
    {
        const size_t nominal = std::min(size_t(part) * partBytes, size);
        if (nominal == 0 || nominal == size)
            return nominal;
        const std::string ahead = read(nominal, overrunBytes);
        const size_t lineEnd = ahead.find('\n');
        return nominal + (lineEnd == std::string::npos ? firstBytes(ahead, 4).size() : lineEnd + 1);
    }

    std::string part(int number) const
    {
        const size_t start = startOf(number);
        return read(start, std::max(start, startOf(number + 1)) - start);
    }

    size_t size;
    std::function<std::string(size_t offset, size_t bytes)> read;
};

} // namespace

void readTextPart(const Descriptor &file, const api::FileParams &params, api::FileView &view,
                  const Stop &stop)
{
    Source source{size_t(view.size),
                  [&](size_t offset, size_t bytes) { return readAt(file, offset, bytes); }};
    const std::string start = source.read(0, sniffedBytes);
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
        auto whole =
            source.size > maxUtf16Bytes ? std::nullopt : TextFile::decode(source.read(0, source.size));
        if (!whole)
            return;
        view.encoding = "UTF-16";
        source.size = whole->text.size();
        source.read = [text = std::move(whole->text)](size_t offset, size_t bytes) {
            return text.substr(offset, bytes);
        };
    } else if (start.contains('\0')) {
        return;
    }

    view.partCount = std::max(1, int((source.size + partBytes - 1) / partBytes));
    std::string text = source.part(0);
    for (; view.part + 1 < view.partCount; text = source.part(++view.part)) {
        throwIfStopped(stop);
        const int64_t nextLine = view.firstLine + std::ranges::count(text, '\n');
        if (params.line > 0 ? params.line < nextLine || params.line == view.firstLine
                            : view.part >= params.part)
            break;
        view.firstLine = nextLine;
    }
    if (!isUtf8(text))
        view.encoding = "Latin-1";
    QString decoded = view.encoding == "Latin-1" ? QString::fromLatin1(text) : qs(text);
    if (decoded.startsWith(QChar::ByteOrderMark))
        decoded.remove(0, 1);
    view.text = decoded.replace("\r\n", "\n").toStdString();
}

} // namespace graft
