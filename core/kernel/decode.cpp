#include "kernel/decode.h"

#include <QStringConverter>

namespace graft {

std::string decodedText(std::string_view bytes, const Path &file)
{
    if (const auto marked = QStringConverter::encodingForData(bytes))
        return QString(QStringDecoder(*marked)(QByteArrayView(bytes))).toStdString();
    if (QByteArrayView(bytes).isValidUtf8())
        return std::string(bytes);
    std::string text;
    bool hasWarned = false;
    for (size_t number = 1; !bytes.empty(); ++number) {
        const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
        bytes.remove_prefix(line.size());
        const bool isValid = QByteArrayView(line).isValidUtf8();
        if (!isValid && !std::exchange(hasWarned, true))
            logWarning(fill(Tr::tr("%1:%2: this is not UTF-8, so it is read as Latin-1"), file, number));
        text += isValid ? std::string(line) : QString::fromLatin1(QByteArrayView(line)).toStdString();
    }
    return text;
}

} // namespace graft
