#include "damagedfile.h"

#include <QtEndian>

namespace graft::sqlite {
namespace {

constexpr size_t pageBytes = 4096;
constexpr size_t logHeaderBytes = 32;
constexpr size_t frameHeaderBytes = 24;
constexpr char tableLeaf = 0x0d;

std::string_view mapped(QFile &file)
{
    if (file.size() == 0)
        return {};
    const uchar *bytes = file.open(QIODevice::ReadOnly) ? file.map(0, file.size()) : nullptr;
    if (!bytes)
        throw Error(Tr::tr("cannot read %1: %2"), file.fileName(), file.errorString());
    return {reinterpret_cast<const char *>(bytes), size_t(file.size())};
}

// These three take from the front, and throw std::out_of_range at the end.
std::string_view takeBytes(std::string_view &bytes, uint64_t count)
{
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

uint64_t takeNumber(std::string_view &bytes, uint64_t count)
{
    uint64_t number = 0;
    for (const char byte : takeBytes(bytes, count))
        number = number << 8 | uint8_t(byte);
    return number;
}

uint64_t takeVarint(std::string_view &bytes)
{
    uint64_t number = 0;
    for (int place = 0; place < 8; ++place) {
        const uint64_t byte = takeNumber(bytes, 1);
        number = number << 7 | (byte & 0x7f);
        if (byte < 0x80)
            return number;
    }
    return number << 8 | takeNumber(bytes, 1);
}

uint64_t numberAt(std::string_view bytes, size_t place, size_t count)
{
    bytes = bytes.substr(place);
    return takeNumber(bytes, count);
}

// Graft stores no negative numbers, reals or blobs.
DamagedFile::Record recordIn(std::string_view bytes)
{
    std::string_view types = takeBytes(bytes, numberAt(bytes, 0, 1));
    takeBytes(types, 1);
    DamagedFile::Record record;
    while (!types.empty()) {
        if (const uint64_t type = takeVarint(types); type == 0)
            record.emplace_back();
        else if (type < 8)
            record.emplace_back(int64_t(takeNumber(bytes, type < 5 ? type : type == 5 ? 6 : 8) & INT64_MAX));
        else if (type < 12)
            record.emplace_back(int64_t(type - 8));
        else
            record.emplace_back(std::string(takeBytes(bytes, (type - 12) / 2)));
    }
    return record;
}

struct LogChecksum
{
    void add(std::string_view bytes)
    {
        const auto word = [&](size_t place) {
            return isBigEndian ? qFromBigEndian<uint32_t>(&bytes[place])
                               : qFromLittleEndian<uint32_t>(&bytes[place]);
        };
        for (size_t place = 0; place < bytes.size(); place += 8) {
            first += word(place) + second;
            second += word(place + 4) + first;
        }
    }
    bool isAt(std::string_view bytes, size_t place) const
    {
        return numberAt(bytes, place, 8) == (uint64_t(first) << 32 | second);
    }

    bool isBigEndian = false;
    uint32_t first = 0;
    uint32_t second = 0;
};

} // namespace

DamagedFile::DamagedFile(const Path &path)
    : m_file(qs(path.native()))
    , m_log(qs(path.native() + "-wal"))
    , m_pages(mapped(m_file))
{
    if (const std::string_view log = mapped(m_log); log.size() > logHeaderBytes + frameHeaderBytes)
        readLog(log);
}

void DamagedFile::readLog(std::string_view log)
{
    const std::string_view header = takeBytes(log, logHeaderBytes);
    LogChecksum checksum{(header[3] & 1) != 0};
    checksum.add(header.substr(0, 24));
    const bool hasSoundHeader = checksum.isAt(header, 24);
    // Frames with another salt are left from before the last checkpoint.
    const std::string_view salt = hasSoundHeader ? header.substr(16, 8) : log.substr(8, 8);
    // SQLite deletes the log of an empty file.
    bool isSound = hasSoundHeader && !m_pages.empty();
    std::map<uint64_t, std::string_view> uncommitted;
    while (log.size() >= frameHeaderBytes + pageBytes) {
        const std::string_view frame = takeBytes(log, frameHeaderBytes);
        const std::string_view content = takeBytes(log, pageBytes);
        checksum.add(frame.substr(0, 8));
        checksum.add(content);
        isSound = isSound && frame.substr(8, 8) == salt && checksum.isAt(frame, 16);
        if (frame.substr(8, 8) != salt)
            continue;
        uncommitted[numberAt(frame, 0, 4)] = content;
        if (numberAt(frame, 4, 4) == 0)
            continue;
        m_strandedCommits += isSound ? 0 : 1;
        for (const auto &[number, latest] : std::exchange(uncommitted, {}))
            m_logged[number] = latest;
    }
}

std::string_view DamagedFile::page(uint64_t number) const
{
    const auto logged = m_logged.find(number);
    return logged == m_logged.end() ? m_pages.substr((number - 1) * pageBytes, pageBytes) : logged->second;
}

// What does not fit in its cell goes on in a chain of pages, each of which begins with the next one's number.
std::string DamagedFile::payload(std::string_view cell, uint64_t size) const
{
    constexpr uint64_t most = pageBytes - 35;
    constexpr uint64_t least = ((pageBytes - 12) * 32 / 255) - 23;
    if (size <= most)
        return std::string(takeBytes(cell, size));
    if (size > m_pages.size() + (m_logged.size() * pageBytes))
        return {};
    const uint64_t fitting = least + ((size - least) % (pageBytes - 4));
    std::string bytes(takeBytes(cell, fitting <= most ? fitting : least));
    for (uint64_t next = takeNumber(cell, 4); bytes.size() < size;) {
        std::string_view more = page(next);
        next = takeNumber(more, 4);
        bytes += takeBytes(more, std::min<uint64_t>(size - bytes.size(), pageBytes - 4));
    }
    return bytes;
}

void DamagedFile::forEachRow(const std::function<void(int64_t, const Record &)> &take) const
{
    std::map<uint64_t, std::string_view> pages = m_logged;
    for (uint64_t number = 1; number * pageBytes <= m_pages.size(); ++number)
        pages.emplace(number, page(number));
    for (const auto &[number, leaf] : pages) {
        const uint64_t cells =
            leaf[0] == tableLeaf ? std::min<uint64_t>(numberAt(leaf, 3, 2), pageBytes / 6) : 0;
        for (uint64_t index = 0; index < cells; ++index) {
            try {
                std::string_view cell = leaf.substr(numberAt(leaf, 8 + (2 * index), 2));
                const uint64_t size = takeVarint(cell);
                const auto rowId = int64_t(takeVarint(cell));
                take(rowId, recordIn(payload(cell, size)));
            } catch (const std::out_of_range &) {
                // Only this row is lost.
            }
        }
    }
}

} // namespace graft::sqlite
