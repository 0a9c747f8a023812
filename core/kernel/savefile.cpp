#include "kernel/savefile.h"

#include <QSaveFile>

namespace graft {

void saveFile(const Path &path, std::string_view bytes)
{
    // In Qt 6.4, commit ignores a failure of its own flush, and a full disk would leave an empty file.
    QSaveFile file(qs(path.native()));
    if (!file.open(QIODevice::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner)
        || file.write(bytes.data(), qint64(bytes.size())) < 0 || !file.flush() || !file.commit())
        throw Error(Tr::tr("cannot write %1: %2"), path, file.errorString());
}

} // namespace graft
