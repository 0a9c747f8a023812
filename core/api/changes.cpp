#include "api/changes.h"

namespace graft::api {

std::string keyOf(const std::string &path)
{
    return QByteArray::fromStdString(path).toPercentEncoding("/").toStdString();
}

std::string pathOf(const std::string &key)
{
    return QByteArray::fromPercentEncoding(QByteArray::fromStdString(key)).toStdString();
}

} // namespace graft::api
