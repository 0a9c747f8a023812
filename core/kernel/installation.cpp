#include "kernel/installation.h"

namespace graft {

Path privateFile(std::string_view name)
{
    return Path(QCoreApplication::applicationDirPath().toStdString()).parent_path() / "lib/graft" / name;
}

} // namespace graft
