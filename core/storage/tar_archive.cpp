#include "core/storage/tar_archive.h"

#include "core/base/error.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/dataset/scan.h"
#include "core/project/archive_limits.h"

#include <QDir>

#include <archive.h>
#include <archive_entry.h>

namespace pupil {
namespace {

Error refusedTar(const QString& path, const QString& cause) {
    return Error(cause, tr("Nothing was unpacked. Download it again.")).about(path);
}

Error damagedTar(const QString& path, archive* reader) {
    return refusedTar(path, fill(tr("The archive cannot be read (%1)."), archive_error_string(reader)));
}

void writeEntry(const QString& path, archive* reader, const QString& to) {
    makeFolder(QFileInfo(to).path());
    QFile file(to);
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        throwWriteError(file);
    }
    QByteArray block(1 << 16, Qt::Uninitialized);
    while (const qint64 count = archive_read_data(reader, block.data(), block.size())) {
        if (count < 0) {
            throw damagedTar(path, reader);
        }
        if (file.write(block.constData(), count) != count) {
            throwWriteError(file);
        }
    }
}

} // namespace

void unpackTar(const QString& path, const QString& folder,
               const std::function<QString(const QString&)>& placeOf, Job& job) {
    QFile file(path);
    openToRead(file);
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                        archive_read_free);
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_format_tar(reader.get());
    if (archive_read_open_fd(reader.get(), file.handle(), 1 << 16) != ARCHIVE_OK) {
        throw damagedTar(path, reader.get());
    }
    const qint64 size = file.size();
    qint64 room = expansionLimit(size);
    UniqueNames names;
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        job.report(tr("Unpacking"), archive_filter_bytes(reader.get(), -1), size);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            throw damagedTar(path, reader.get());
        }
        const QString name = QString::fromUtf8(archive_entry_pathname(entry)).replace(u'\\', u'/');
        if (leavesItsFolder(name)) {
            throw refusedTar(path, fill(tr("The archive names a path outside its folder: \"%1\"."), name));
        }
        room -= archive_entry_size(entry);
        if (room < 0 || archive_file_count(reader.get()) > fileLimit) {
            throw refusedTar(path, fill(tr("The archive expands past the limit of %1 MB or %2 files."),
                                        expansionLimit(size) >> 20, fileLimit));
        }
        const bool isPlain =
            archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
        if (const QString place = portablePath(placeOf(QDir::cleanPath(name))); isPlain && !place.isEmpty()) {
            writeEntry(path, reader.get(), folder + u'/' + names.claim(place));
        }
    }
}

} // namespace pupil
