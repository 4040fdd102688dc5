#include "core/project/zip_archive.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/dataset/scan.h"
#include "core/imaging/decode.h"
#include "core/project/archive_limits.h"

#include <QFile>

#include <zip.h>

namespace pupil {
namespace {

Error unreadable(const QString& path, const QString& detail) {
    return Error(fill(tr("The zip cannot be read (%1)."), detail),
                 tr("Unpack it yourself and drop the folder, or download it again."))
        .about(path);
}

Error refused(const QString& path, const QString& cause) {
    return Error(cause, tr("Nothing was unpacked. If you trust it, unpack it yourself and drop the folder."))
        .about(path);
}

} // namespace

ZipArchive::ZipArchive(const QString& path) : m_path(path) {
    QFile file(path);
    openToRead(file);
    zip* archive = zip_open(path.toUtf8().constData(), ZIP_RDONLY, nullptr);
    if (archive == nullptr) {
        throw unreadable(path, tr("it is cut short, or not a zip"));
    }
    m_archive.reset(archive, zip_discard);
    const qint64 count = zip_get_num_entries(archive, 0);
    if (count > fileLimit) {
        throw refused(path, fill(tr("The zip holds more than the limit of %1 files."), fileLimit));
    }
    const qint64 limit = expansionLimit(file.size());
    qint64 total = 0;
    for (qint64 index = 0; index < count; ++index) {
        zip_stat_t entry{};
        zip_stat_index(archive, index, 0, &entry);
        const QString name = QString::fromUtf8(entry.name).replace(u'\\', u'/');
        if (leavesItsFolder(name)) {
            throw refused(path, fill(tr("The zip names a path outside its folder: \"%1\"."), name));
        }
        if (std::cmp_greater(entry.size, limit - total)) {
            throw refused(
                path,
                fill(tr("The zip expands past the limit of %1 MB for an archive of its size, at \"%2\"."),
                     limit >> 20, name));
        }
        total += static_cast<qint64>(entry.size);
        if (!name.endsWith(u'/')) {
            m_files.append({.path = name, .bytes = static_cast<qint64>(entry.size), .index = index});
        }
    }
}

QByteArray ZipArchive::read(const Entry& entry) const {
    if (entry.bytes > pictureByteLimit) {
        throw refused(m_path, fill(tr("\"%1\" is larger than the limit of %2 MB."), entry.path,
                                   pictureByteLimit >> 20));
    }
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(m_archive.get(), entry.index, 0), zip_fclose);
    if (!file) {
        throw unreadable(m_path, entry.path + ": " + zip_strerror(m_archive.get()));
    }
    // Asking for one byte more reaches the end, where the checksum is compared.
    QByteArray bytes(entry.bytes + 1, Qt::Uninitialized);
    char beyond = 0;
    if (zip_fread(file.get(), bytes.data(), bytes.size()) != entry.bytes ||
        zip_fread(file.get(), &beyond, 1) != 0) {
        throw unreadable(m_path, fill(tr("\"%1\" is damaged, or larger than it says"), entry.path));
    }
    bytes.chop(1);
    return bytes;
}

} // namespace pupil
