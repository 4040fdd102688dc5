#pragma once

#include <QString>

#include <functional>
#include <memory>
#include <optional>

namespace pupil {

/// Reads a zip or a tar file. Copies share one place in it, so they are for one thread at a time.
/// Every member throws an Error that names the file: Damaged, unless it says otherwise.
class Archive {
public:
    enum class Format { Zip, Tar }; ///< A tar may be compressed with gzip.

    struct Entry {
        QString path; ///< As the archive has it, but with '/'.
        qint64 bytes = 0;
        bool isFile = false; ///< Not a folder, a link or a device.
        qint64 index = 0;
    };

    Archive(const QString& path, Format format);

    /// The entry after the one that was last given or read, if there is one.
    [[nodiscard]] std::optional<Entry> next() const;
    /// The plain files that next() has yet to give, for an archive that is to be unpacked. Refuses one that
    /// names a path outside its own folder (Unsupported), or that holds too much for its size (OverLimit).
    void forEachFile(const std::function<void(const Entry&)>& visit) const;

    // Both are quickest in the archive's order, and take no more than the entry says it holds. An entry with
    // a password is Unsupported.
    [[nodiscard]] QByteArray read(const Entry& entry, qint64 byteLimit) const; ///< A larger one is OverLimit.
    void extract(const Entry& entry, const QString& to) const;                 ///< Makes the folder.

    [[nodiscard]] qint64 position() const; ///< In the file's bytes.

private:
    class Reader;
    std::shared_ptr<Reader> m_reader;
};

} // namespace pupil
