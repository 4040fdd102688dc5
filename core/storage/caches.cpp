#include "core/storage/caches.h"

#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/dataset/name_groups.h"
#include "core/dataset/sample.h"
#include "core/imaging/decode.h"
#include "core/imaging/format.h"
#include "core/nn/architecture.h"
#include "core/nn/sam/sam_weights.h"
#include "core/project/location.h"
#include "core/storage/public_datasets.h"
#include "core/task/run_files.h"

#include <QDir>
#include <QDirListing>
#include <QLocale>
#include <QRegularExpression>

// Any of these folders may be the user's own too, so no folder is ever taken whole: each file must be one
// that Pupil writes.

namespace pupil {
namespace {

/// Files and links whose paths below the folder match. No link inside it is followed.
QStringList filesMatching(const QString& folder, const QString& pattern, bool isDeep = false) {
    using enum QDirListing::IteratorFlag;
    const QRegularExpression wanted(QRegularExpression::anchoredPattern(pattern));
    QStringList files;
    for (const auto& entry : QDirListing(folder, IncludeHidden | (isDeep ? Recursive : Default))) {
        if (!entry.isDir() && QDir(folder).relativeFilePath(entry.absoluteFilePath()).contains(wanted)) {
            files << entry.filePath();
        }
    }
    return files;
}

QFileInfoList realFoldersIn(const QString& folder, const QString& wildcard) {
    return QDir(folder).entryInfoList({wildcard}, QDir::Dirs | QDir::NoSymLinks | QDir::NoDotAndDotDot |
                                                      QDir::CaseSensitive);
}

QByteArray firstBytesOf(const QString& path) {
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.read(formatHeadLength)
                                                                      : QByteArray();
}

/// Python's tools keep other files and revisions of the same repository there, and need its refs for those.
QStringList weightFiles(const HubWeights& weights) {
    const QString folder = repositoryFolder(weights.repository);
    const QStringList snapshots = filesMatching(folder + "/snapshots", ".*", true);
    QStringList models = filesMatching(folder + "/snapshots", R"([^/]+/model\.safetensors)", true);
    models.removeIf([&](const QString& file) {
        return QFileInfo(file).isSymLink() && !QFile::symLinkTarget(file).endsWith(weights.sha256);
    });
    return models + filesMatching(folder + "/blobs", weights.sha256 + R"((\.[\w.]+)?)") +
           (models.size() == snapshots.size() ? filesMatching(folder + "/refs", "main") : QStringList());
}

QStringList filesOfRun(const QString& folder) {
    QStringList files;
    for (const QLatin1StringView name : run_files::all) {
        files << folder + name;
    }
    return QFile::exists(folder + run_files::record) ? files << folder + run_files::lock : QStringList();
}

/// Its project and runs go with it, unless there are other images, which they would be about too.
QStringList filesOfSample() {
    constexpr QSize drawnSize(128, 128);
    const QString folder = sampleFolder();
    QStringList files = filesMatching(folder, R"((cocci|rods|spirals)/\1_\d+\.png)", true);
    files.removeIf(
        [&](const QString& file) { return declaredSize(Format::Png, firstBytesOf(file)) != drawnSize; });
    if (files.isEmpty() ||
        std::ranges::count_if(filesMatching(folder, ".*", true), looksLikeImage) > files.size()) {
        return files;
    }
    const QString project = usualProjectPath(folder);
    files << project << project + "-journal";
    for (const QFileInfo& run : realFoldersIn(runsFolderOf(project), "*")) {
        files << filesOfRun(run.filePath());
    }
    return files;
}

QStringList leftoverFiles() {
    // Newer ones may be in use.
    const auto isOld = [yesterday = QDateTime::currentDateTime().addDays(-1)](const QString& path) {
        return QFileInfo(path).lastModified() < yesterday;
    };
    QStringList files = filesMatching(cacheFolder(), "pupil-pictures-[A-Za-z0-9]{6}");
    for (const QFileInfo& fold : realFoldersIn(cacheFolder(), "pupil-fold-??????")) {
        files << (isOld(fold.filePath()) ? filesOfRun(fold.filePath()) : QStringList());
    }
    for (const QFileInfo& clip : realFoldersIn(cacheFolder(), "pupil-clip-??????")) {
        QStringList frames = filesMatching(clip.filePath(), "[^/]+/[^/]+", true);
        frames.removeIf([](const QString& file) { return clipOf(file).isEmpty(); });
        files << frames;
    }
    files.removeIf(std::not_fn(isOld));
    return files;
}

QStringList filesOf(Cache cache) {
    QStringList files;
    switch (cache) {
    case Cache::Weights:
        for (const Backbone& backbone : backbones()) {
            files << weightFiles(backbone.weights);
        }
        files << weightFiles(samWeights());
        break;
    case Cache::Features:
        for (const Backbone& backbone : backbones()) {
            files << filesMatching(folderOf(cache), QRegularExpression::escape(QString(backbone.key)) +
                                                        R"(-.*-fp32\.sqlite(-journal|-wal|-shm)?)");
        }
        break;
    case Cache::Downloads:
        for (const PublicDataset& dataset : publicDatasets()) {
            files << filesMatching(folderOf(cache),
                                   QRegularExpression::escape(dataset.key) + R"(\.part(\.version)?)");
        }
        break;
    case Cache::Checks:
        files = filesMatching(cacheFolder() + "/devices", R"([0-9a-f]{16}\.json)");
        // Its sections are named after Pupil's version.
        if (const QString timings = cacheFolder() + "/pace.ini";
            QString(firstBytesOf(timings)).contains(QRegularExpression(R"(^\[\d+\.\d+\.\d+-)"))) {
            files << timings;
        }
        break;
    case Cache::Sample:
        files = filesOfSample();
        break;
    case Cache::Leftovers:
        files = leftoverFiles();
        break;
    }
    files.removeDuplicates();
    files.removeIf(
        [](const QString& file) { return !QFileInfo(file).isFile() && !QFileInfo(file).isSymLink(); });
    return files;
}

} // namespace

QString explanationOf(Cache cache) {
    switch (cache) {
    case Cache::Weights:
        return tr("Shared with Python's Hugging Face tools, and downloaded again when a model needs them.");
    case Cache::Features:
        return tr("What a backbone made of each image; without them the assistant and Quick embed the images "
                  "again.");
    case Cache::Downloads:
        return tr("Parts of datasets; without them a download starts from its beginning.");
    case Cache::Checks:
        return tr("Each device's soundness and speed, which are measured again when they are needed.");
    case Cache::Sample:
        return tr("Its images are drawn again, but the labels and runs that you gave it are lost.");
    case Cache::Leftovers:
        break;
    }
    return tr("Temporary files, more than a day old, of work that was cut off.");
}

QString folderOf(Cache cache) {
    switch (cache) {
    case Cache::Weights:
        return QFileInfo(repositoryFolder({})).path();
    case Cache::Features:
        return cacheFolder() + "/features";
    case Cache::Downloads:
        return downloadsFolder();
    case Cache::Sample:
        return sampleFolder();
    default:
        return cacheFolder();
    }
}

qint64 bytesIn(Cache cache, Job& job) {
    qint64 bytes = 0;
    for (const QString& path : filesOf(cache)) {
        job.yield();
        const QFileInfo file(path);
        bytes += file.isSymLink() ? 0 : file.size();
    }
    return bytes;
}

void clearCache(Cache cache, Job& job) {
    if (cache == Cache::Sample && isOpenForEditing(usualProjectPath(sampleFolder()))) {
        throw Error(tr("The sample is open."), tr("Close it, and clear it then."), Error::Kind::InUse)
            .about(sampleFolder());
    }
    const QString top = cache == Cache::Weights ? folderOf(cache) : cacheFolder();
    const QStringList files = filesOf(cache);
    for (qsizetype done = 0; const QString& file : files) {
        job.report(tr("Clearing"), done++, files.size());
        if (!QFile::remove(file)) {
            throw Error(tr("It cannot be removed."),
                        tr("Close the programs that use it, and check that you may write there."),
                        Error::Kind::Disk)
                .about(file);
        }
        // Only a folder that is now empty can go.
        for (QString folder = QFileInfo(file).path(); !isInside(top, folder) && QDir().rmdir(folder);) {
            folder = QFileInfo(folder).path();
        }
    }
}

QString bytesText(qint64 bytes) {
    return QLocale().formattedDataSize(bytes, bytes < 10'000'000 ? 1 : 0, QLocale::DataSizeSIFormat);
}

} // namespace pupil
