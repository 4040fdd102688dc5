#pragma once

#include <QList>
#include <QString>

#include <memory>

struct zip;

namespace pupil {

class ZipArchive {
public:
    struct Entry {
        QString path; ///< Relative, with '/'.
        qint64 bytes = 0;
        qint64 index = 0;
    };

    /// Reads only the table of contents. Throws an Error if the archive is damaged, expands past a limit or
    /// names a path outside its own folder.
    explicit ZipArchive(const QString& path);

    [[nodiscard]] const QList<Entry>& files() const { return m_files; }
    /// Never reads more than the entry says it holds.
    [[nodiscard]] QByteArray read(const Entry& entry) const;

private:
    QString m_path;
    std::shared_ptr<zip> m_archive;
    QList<Entry> m_files;
};

} // namespace pupil
