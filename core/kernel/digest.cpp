#include "kernel/digest.h"

#include <QCryptographicHash>

namespace graft {

std::string digestName(std::string_view text, int digits)
{
    const QByteArrayView bytes(text.data(), qsizetype(text.size()));
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(digits).toStdString();
}

} // namespace graft
