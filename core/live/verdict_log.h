#pragma once

#include "core/base/file_lock.h"

#include <QSet>
#include <QStringConverter>
#include <QStringList>

#include <memory>

namespace pupil {

/// Its size and the time of its last change.
[[nodiscard]] QString stampOf(const QString& file);

/// The CSV file that a watch appends to. Other programs may save it meanwhile, in their own dialect, or keep
/// it locked: rows wait in memory until they can be written, and those that a save has dropped come back.
class VerdictLog {
public:
    /// The first column names a file, and the last has its stamp. Throws an Error, and changes nothing, if
    /// the file is anything but such a CSV file or another watch has it.
    VerdictLog(const QString& path, QStringList headers);

    [[nodiscard]] bool has(const QString& file, const QString& stamp) const;
    void add(const QString& file, const QString& stamp, const QByteArray& line); ///< A line from csvLine().

    /// Whether another program has changed the file since it was last read or written.
    [[nodiscard]] bool hasChanged() const { return stampOf(m_path) != m_stamp; }
    [[nodiscard]] bool hasWaitingRows() const { return m_written < m_rows.size(); }
    [[nodiscard]] const QString& path() const { return m_path; }
    /// Reads the file again if it has changed, and writes the waiting rows. After an Error they still wait.
    void flush();

private:
    using Key = std::pair<QString, QString>;
    struct Entry {
        Key key;
        QByteArray line;
    };
    struct Dialect {
        QStringConverter::Encoding encoding = QStringConverter::Utf8;
        char separator = ',';
        QString lineEnd = "\r\n";
        qsizetype ownColumns = 0; ///< That the user has added on the right.

        [[nodiscard]] QByteArray encode(QStringView text) const;
        [[nodiscard]] QByteArray translate(const QByteArray& line) const;
    };

    void lock();
    void read();
    [[nodiscard]] Dialect dialectOf(const QString& text, QStringConverter::Encoding encoding) const;
    void restoreDroppedRows();
    void write(const QByteArray& bytes);

    QString m_path;
    QStringList m_headers;
    std::unique_ptr<FileLock> m_lock;
    Dialect m_dialect;
    QString m_stamp;      ///< Of the file as it was left. Empty if it must be read again.
    qint64 m_size = 0;    ///< With that stamp.
    qint64 m_whole = 0;   ///< Its bytes up to a torn row.
    QByteArray m_opening; ///< What it lacks before the next row: the header, or the end of a line.
    QSet<Key> m_keys;     ///< Of its rows and of those that wait.
    QList<Entry> m_rows;  ///< Of this watch.
    qsizetype m_written = 0;
};

} // namespace pupil
