// The pages and the write-ahead log of a damaged database.
#include "hostplugins/session-persistence-sqlite/damagedfile.h"
#include "targets.h"

#include <QTemporaryDir>
#include <fstream>

namespace graft::fuzz {
namespace {

// The input is the headers of a log and of its first frame, and then the start of the pages.
void fuzzDatabase(const std::string &input)
{
    constexpr size_t headerBytes = 32 + 24;
    constexpr size_t fileBytes = size_t(3) * 4096;
    std::string log = input;
    log.resize(headerBytes + fileBytes);
    const QTemporaryDir folder;
    require(folder.isValid(), "there is a folder");
    const std::string path = folder.filePath("sessions.db").toStdString();
    std::ofstream(path) << log.substr(headerBytes);
    std::ofstream(path + "-wal") << log;
    sqlite::DamagedFile(path).forEachRow([&](int64_t, const sqlite::DamagedFile::Record &row) {
        for (const sqlite::DamagedFile::Field &field : row) {
            const auto *text = std::get_if<std::string>(&field);
            require(!text || text->size() <= fileBytes + log.size(), "no field is larger than the files");
        }
    });
}

const bool databasesAreListed = addTargets({{"database", fuzzDatabase}});

} // namespace
} // namespace graft::fuzz
