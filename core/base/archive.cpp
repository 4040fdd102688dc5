#include "core/base/archive.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/platform/system.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStringDecoder>

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <utility>

namespace pupil {

class Archive::Reader {
public:
    Reader(const QString& path, Format format) : m_file(path), m_isZip(format == Format::Zip) {
        openToRead(m_file);
        rewind();
    }

    std::optional<Entry> next() {
        archive_entry* header = nullptr;
        int status = ARCHIVE_EOF;
        QByteArray name;
        if (!m_hasEnded) {
            inUtf8Locale([&] { // libarchive gives names in the locale's encoding, and none that it lacks
                status = archive_read_next_header(m_handle.get(), &header);
                name =
                    status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(header) : nullptr;
            });
        }
        m_unread = nullptr;
        m_hasEnded = status == ARCHIVE_EOF;
        if (m_hasEnded) {
            return {};
        }
        if (name.isNull() || archive_entry_size(header) < 0) {
            throw damaged(archive_error_string(m_handle.get()));
        }
        m_unread = header;
        // A zip need not say which it uses: UTF-8, or the code page of DOS that its standard names.
        QString path = name.isValidUtf8() ? QString(name) : QString(QStringDecoder("IBM437")(name));
        return Entry{.path = path.replace(u'\\', u'/'),
                     .bytes = archive_entry_size(header),
                     .isFile = archive_entry_filetype(header) == AE_IFREG && !path.endsWith(u'/') &&
                               archive_entry_hardlink_is_set(header) == 0,
                     .index = m_count++};
    }

    void readBlocks(const Entry& entry, const std::function<void(QByteArrayView)>& take) {
        moveTo(entry);
        if (archive_entry_is_encrypted(std::exchange(m_unread, nullptr)) != 0) {
            throw refusal(fill(tr("\"%1\" has a password."), entry.path), Error::Kind::Unsupported);
        }
        QByteArray block(1 << 16, Qt::Uninitialized);
        // Only the call that reaches the end compares the checksum.
        for (qint64 left = entry.bytes, count = 1; count > 0; left -= count) {
            count = archive_read_data(m_handle.get(), block.data(), block.size());
            if (count < 0 || count > left || (count == 0 && left > 0)) {
                throw damaged(fill(tr("\"%1\" is damaged, or larger than it says"), entry.path));
            }
            take(QByteArrayView(block).first(count));
        }
    }

    [[nodiscard]] const QFile& file() const { return m_file; }
    [[nodiscard]] QString noun() const { return m_isZip ? tr("zip") : tr("archive"); }

    [[nodiscard]] Error refusal(const QString& cause, Error::Kind kind) const {
        return Error(cause,
                     tr("Nothing was unpacked. If you trust it, unpack it yourself and drop the folder."),
                     kind)
            .about(m_file.fileName());
    }

private:
    [[nodiscard]] Error damaged(const QString& detail) const {
        return Error(fill(tr("The %1 cannot be read (%2)."), noun(), detail),
                     tr("Unpack it yourself and drop the folder, or download it again."),
                     Error::Kind::Damaged)
            .about(m_file.fileName());
    }

    /// libarchive only goes forward.
    void moveTo(const Entry& entry) {
        if (entry.index < m_count - (m_unread != nullptr ? 1 : 0)) {
            rewind();
        }
        while (m_count <= entry.index) {
            if (!next()) {
                throw damaged(tr("it has changed"));
            }
        }
    }

    /// Through a QFile, which takes any path on any system.
    void rewind() {
        m_file.seek(0);
        m_count = 0;
        m_unread = nullptr;
        m_hasEnded = false;
        m_handle.reset(archive_read_new());
        archive* handle = m_handle.get();
        if (m_isZip) {
            archive_read_support_format_zip_seekable(handle); // the other would take one that is cut short
            archive_read_set_format_option(handle, "zip", "compat-2x", "1"); // unmarked names stay bytes
        } else {
            archive_read_support_filter_gzip(handle);
            archive_read_support_format_tar(handle);
        }
        archive_read_set_callback_data(handle, this);
        archive_read_set_read_callback(handle, [](archive*, void* reader, const void** bytes) -> la_ssize_t {
            auto& self = *static_cast<Reader*>(reader);
            *bytes = self.m_input.data();
            return self.m_file.read(self.m_input.data(), std::ssize(self.m_input));
        });
        archive_read_set_seek_callback(
            handle, [](archive*, void* reader, la_int64_t offset, int whence) -> la_int64_t {
                QFile& source = static_cast<Reader*>(reader)->m_file;
                const qint64 origin = whence == SEEK_END ? source.size() : source.pos();
                const qint64 place =
                    whence == SEEK_SET ? offset : origin + std::min<qint64>(offset, source.size());
                return place >= 0 && source.seek(place) ? place : ARCHIVE_FATAL;
            });
        if (archive_read_open1(handle) != ARCHIVE_OK) {
            throw damaged(tr("it is cut short, or of another kind"));
        }
    }

    QFile m_file;
    bool m_isZip;
    std::array<char, 1 << 14> m_input{};
    std::unique_ptr<archive, decltype(&archive_read_free)> m_handle{nullptr, archive_read_free};
    qint64 m_count = 0;                ///< Of the entries that have been reached.
    archive_entry* m_unread = nullptr; ///< The last of those, until its content is read.
    bool m_hasEnded = false;
};

Archive::Archive(const QString& path, Format format) : m_reader(std::make_shared<Reader>(path, format)) {}

std::optional<Archive::Entry> Archive::next() const {
    return m_reader->next();
}

void Archive::forEachFile(const std::function<void(const Entry&)>& visit) const {
    static const QRegularExpression escapes(R"(^/|^[A-Za-z]:|(^|/)\.\.(/|$))");
    constexpr qint64 entryLimit = 2'000'000;
    constexpr qint64 ratioLimit = 200; // of the expanded size to the archive's own
    const qint64 limit =
        std::clamp(ratioLimit * m_reader->file().size(), qint64{256} << 20, qint64{64} << 30);
    const QString noun = m_reader->noun();
    for (qint64 room = limit; const std::optional<Entry> entry = next(); room -= entry->bytes) {
        if (entry->path.contains(escapes)) {
            throw m_reader->refusal(
                fill(tr("The %1 names a path outside its folder: \"%2\"."), noun, entry->path),
                Error::Kind::Unsupported);
        }
        if (entry->index >= entryLimit) {
            throw m_reader->refusal(
                fill(tr("The %1 holds more than the limit of %2 files."), noun, entryLimit),
                Error::Kind::OverLimit);
        }
        if (entry->bytes > room) {
            throw m_reader->refusal(
                fill(tr("The %1 expands past the limit of %2 MB for an archive of its size, at \"%3\"."),
                     noun, limit >> 20, entry->path),
                Error::Kind::OverLimit);
        }
        if (entry->isFile) {
            visit(*entry);
        }
    }
}

QByteArray Archive::read(const Entry& entry, qint64 byteLimit) const {
    if (entry.bytes > byteLimit) {
        throw m_reader->refusal(
            fill(tr("\"%1\" is larger than the limit of %2 MB."), entry.path, byteLimit >> 20),
            Error::Kind::OverLimit);
    }
    QByteArray bytes;
    bytes.reserve(entry.bytes);
    m_reader->readBlocks(entry, [&](QByteArrayView block) { bytes += block; });
    return bytes;
}

void Archive::extract(const Entry& entry, const QString& to) const {
    makeFolder(QFileInfo(to).path());
    QFile file(to);
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        throwWriteError(file);
    }
    m_reader->readBlocks(entry, [&](QByteArrayView block) {
        if (file.write(block.data(), block.size()) != block.size()) {
            throwWriteError(file);
        }
    });
}

qint64 Archive::position() const {
    return m_reader->file().pos();
}

} // namespace pupil
