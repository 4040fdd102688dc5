#include "tests/support/archives.h"

#include "core/platform/system.h"

#include <archive.h>
#include <archive_entry.h>

namespace pupil::test {
namespace {

QByteArray archiveOf(const QList<ArchivedFile>& files, const std::function<void(archive*)>& setFormat) {
    QByteArray bytes;
    inUtf8Locale([&] {
        archive* writer = archive_write_new();
        setFormat(writer);
        archive_write_set_bytes_in_last_block(writer, 1);
        const auto append = [](archive*, void* all, const void* block, size_t count) {
            static_cast<QByteArray*>(all)->append(static_cast<const char*>(block),
                                                  static_cast<qsizetype>(count));
            return static_cast<la_ssize_t>(count);
        };
        archive_write_open(writer, &bytes, nullptr, append, nullptr);
        for (const ArchivedFile& file : files) {
            archive_entry* entry = archive_entry_new();
            archive_entry_set_pathname(entry, file.path.toUtf8().constData());
            archive_entry_set_mode(entry, (file.linksTo.isEmpty() ? AE_IFREG : AE_IFLNK) | 0644);
            archive_entry_set_symlink(entry,
                                      file.linksTo.isEmpty() ? nullptr : file.linksTo.toUtf8().constData());
            archive_entry_set_size(entry, file.content.size());
            archive_write_header(writer, entry);
            archive_write_data(writer, file.content.constData(), file.content.size());
            archive_entry_free(entry);
        }
        archive_write_free(writer);
    });
    return bytes;
}

} // namespace

QByteArray tarOf(const QList<ArchivedFile>& files) {
    return archiveOf(files, [](archive* writer) {
        archive_write_add_filter_gzip(writer);
        archive_write_set_format_gnutar(writer);
    });
}

QByteArray zipOf(const QList<ArchivedFile>& files, const char* options) {
    return archiveOf(files, [&](archive* writer) {
        archive_write_set_format_zip(writer);
        archive_write_set_options(writer, options);
        archive_write_set_passphrase(writer, "secret");
    });
}

} // namespace pupil::test
