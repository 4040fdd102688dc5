#pragma once

#include <QByteArray>
#include <QJsonObject>
#include <QString>

class QFile;
class QFileDevice;

namespace pupil {

// Each throws an Error that names the file.
void openToRead(QFile& file);
[[nodiscard]] QByteArray readFile(const QString& path, qint64 byteLimit);
[[nodiscard]] QJsonObject readJson(const QString& path, qint64 byteLimit);
/// Throws an Error for a file of that `kind` from a later Pupil.
void requireKnownFormat(int format, int newest, const QString& kind);
void writeFile(const QString& path, const QByteArray& bytes); ///< Whole or not at all.
void copyFile(const QString& from, const QString& to);        ///< Makes the folder; never overwrites.
void makeFolder(const QString& path);
void requireFreeSpace(const QString& folder, qint64 bytes);
[[noreturn]] void throwWriteError(const QFileDevice& file);

/// For what Pupil can make again. PUPIL_CACHE_DIR moves it.
[[nodiscard]] QString cacheFolder();

} // namespace pupil
