#include "core/project/staging.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/dataset/curation.h"
#include "core/imaging/decode.h"

#include <QDir>

namespace pupil {
namespace {

constexpr QLatin1StringView stagingPrefix("._pupil-adding-"); // see isLitter()
constexpr std::chrono::milliseconds stagingPatience(10);

QFileInfoList stagingFoldersIn(const QString& root) {
    return QDir(root).entryInfoList({stagingPrefix + "??????"}, QDir::Dirs | QDir::Hidden | QDir::NoSymLinks);
}

QString stagingLockOf(const QTemporaryDir& folder, const QString& root) {
    if (!folder.isValid()) {
        throw unwritableRoot(root);
    }
    return folder.filePath("lock");
}

bool placeIfStaged(const ScannedImage& image, const QDir& staging, const QDir& root) try {
    const QString staged = staging.filePath(image.path);
    if (!QFile::exists(staged) || root.exists(image.path) || hashOfFile(staged) != image.hash) {
        return true;
    }
    return root.mkpath(QFileInfo(image.path).path()) && QFile::rename(staged, root.filePath(image.path));
} catch (const Error&) {
    return false;
}

} // namespace

Staging::Staging(const QString& root)
    : m_folder(root + u'/' + stagingPrefix + "XXXXXX"),
      m_lock(stagingLockOf(m_folder, root), stagingPatience) {}

bool placeStaged(const Scan& recorded) {
    bool areAllPlaced = true;
    for (const QFileInfo& folder : stagingFoldersIn(recorded.root)) {
        for (const ScannedImage& image : recorded.images) {
            if (!image.missing && image.path.startsWith(addedFolder)) {
                areAllPlaced = placeIfStaged(image, folder.filePath(), recorded.root) && areAllPlaced;
            }
        }
    }
    return areAllPlaced;
}

void removeAbandonedStaging(const QString& root) {
    for (const QFileInfo& folder : stagingFoldersIn(root)) {
        const bool isFree =
            FileLock(folder.filePath() + "/lock", stagingPatience).state() == FileLock::State::Held;
        if (isFree) {
            QDir(folder.filePath()).removeRecursively();
        }
    }
}

Error unwritableRoot(const QString& root) {
    return Error(tr("Images cannot be added, because the folder is read-only or its disk is full."),
                 tr("Copy the folder to a place that you may write to, and open it there."),
                 Error::Kind::Disk)
        .about(root);
}

} // namespace pupil
