#include "entry.h"

#include <archive.h>
#include <clocale>
#include <iostream>

// graft-unpack ARCHIVE MAX_BYTES MAX_FILES MAX_DEPTH: unpacks a tar or zip archive into the current folder.
// If it refuses, it prints a word for the reason and then the detail. It is a program of its own so that the
// host loads no decoder and survives a faulty one.
namespace {

constexpr size_t blockBytes = 64 << 10;

[[noreturn]] void refuse(std::string_view reason, const char *detail = nullptr)
{
    std::cout << reason << ' ' << (detail ? detail : "") << std::flush;
    std::_Exit(1);
}

void check(archive *handle, la_ssize_t result)
{
    if (result < ARCHIVE_WARN)
        refuse("failed", archive_error_string(handle));
}

void admit(archive_entry *entry, int64_t maxDepth)
{
    if (const std::string_view fault = graft::unpack::faultOf(entry, maxDepth); !fault.empty())
        refuse(fault, archive_entry_pathname(entry));
    const bool isProgram =
        archive_entry_filetype(entry) == AE_IFDIR || (archive_entry_perm(entry) & 0100) != 0;
    archive_entry_set_perm(entry, isProgram ? 0755 : 0644);
}

// Returns the size, which an archive need not state, or state truly.
int64_t copyData(archive *from, archive *to, int64_t room)
{
    const void *block = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    int64_t end = 0;
    for (int result = 0; (result = archive_read_data_block(from, &block, &size, &offset)) != ARCHIVE_EOF;) {
        if (result != ARCHIVE_OK)
            refuse("failed", archive_error_string(from));
        end = std::max<int64_t>(end, offset) + int64_t(size);
        if (end > room)
            refuse("large");
        // A write that fails, as on a full disk, is only a warning to libarchive.
        if (archive_write_data_block(to, block, size, offset) < ARCHIVE_OK)
            refuse("failed", archive_error_string(to));
    }
    return end;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    std::setlocale(LC_CTYPE, "C.UTF-8");
    int64_t bytesLeft = std::atoll(argv[2]);
    int64_t filesLeft = std::atoll(argv[3]);
    archive *from = archive_read_new();
    archive_read_support_filter_gzip(from);
    archive_read_support_filter_bzip2(from);
    archive_read_support_format_tar(from);
    archive_read_support_format_zip(from);
    check(from, archive_read_open_filename(from, argv[1], blockBytes));
    archive *to = archive_write_disk_new();
    archive_write_disk_set_options(to, ARCHIVE_EXTRACT_SECURE_SYMLINKS);

    archive_entry *entry = nullptr;
    for (int result = 0; (result = archive_read_next_header(from, &entry)) != ARCHIVE_EOF;) {
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
            refuse("failed", archive_error_string(from));
        admit(entry, std::atoll(argv[4]));
        const int64_t statedBytes = archive_entry_size(entry);
        if (--filesLeft < 0 || statedBytes > bytesLeft)
            refuse("large");
        check(to, archive_write_header(to, entry));
        bytesLeft -= std::max(statedBytes, copyData(from, to, bytesLeft));
    }
    check(to, archive_write_close(to));
    return 0;
}
