#include "core/storage/caches.h"

#include "core/base/files.h"
#include "core/dataset/sample.h"
#include "core/models/architecture.h"
#include "core/project/location.h"
#include "core/storage/public_datasets.h"

#include <QDir>
#include <QDirListing>
#include <QLocale>

namespace pupil {
namespace {

QFileInfoList entriesNamed(const QString& folder, const QStringList& patterns) {
    return QDir(folder).entryInfoList(patterns,
                                      QDir::AllEntries | QDir::CaseSensitive | QDir::NoDotAndDotDot);
}

QFileInfoList entriesOf(Cache cache) {
    QFileInfoList entries;
    switch (cache) {
    case Cache::Weights:
        for (const Backbone& backbone : backbones()) {
            entries << QFileInfo(repositoryFolder(backbone.weights.repository));
        }
        break;
    case Cache::Features:
        entries = entriesNamed(folderOf(cache), {"*-fp32.sqlite*"});
        break;
    case Cache::Downloads:
        for (const PublicDataset& dataset : publicDatasets()) {
            entries << entriesNamed(folderOf(cache), {dataset.key + ".part", dataset.key + ".part.version"});
        }
        break;
    case Cache::Checks:
        entries =
            entriesNamed(cacheFolder() + "/devices", {"*.json"}) + entriesNamed(cacheFolder(), {"pace.ini"});
        break;
    case Cache::Sample:
        entries << QFileInfo(sampleFolder());
        break;
    case Cache::Leftovers:
        entries =
            entriesNamed(cacheFolder(), {"pupil-pictures-??????", "pupil-fold-??????", "pupil-clip-??????"});
        // Newer ones may be in use.
        entries.removeIf([yesterday = QDateTime::currentDateTime().addDays(-1)](const QFileInfo& entry) {
            return entry.lastModified() > yesterday;
        });
        break;
    }
    entries.removeIf([](const QFileInfo& entry) { return !entry.exists(); });
    return entries;
}

bool isRealFolder(const QFileInfo& entry) {
    return entry.isDir() && !entry.isSymLink() && !entry.isJunction();
}

} // namespace

QString explanationOf(Cache cache) {
    switch (cache) {
    case Cache::Weights:
        return tr("Shared with Python's Hugging Face tools, and downloaded again when a model needs them.");
    case Cache::Features:
        return tr("What a model saw in each picture; without it the assistant and Quick study them anew.");
    case Cache::Downloads:
        return tr("Parts of datasets; without them a download starts from its beginning.");
    case Cache::Checks:
        return tr("Each device's soundness and speed, which are measured again when they are needed.");
    case Cache::Sample:
        return tr("Its pictures are drawn again, but the labels and runs that you gave it are lost.");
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
    using enum QDirListing::IteratorFlag;
    qint64 bytes = 0;
    for (const QFileInfo& entry : entriesOf(cache)) {
        if (!isRealFolder(entry)) {
            bytes += entry.isSymLink() ? 0 : entry.size();
            continue;
        }
        for (const auto& file : QDirListing(entry.filePath(), Recursive | FilesOnly | IncludeHidden)) {
            job.yield();
            bytes += file.isSymLink() ? 0 : file.size();
        }
    }
    return bytes;
}

void clearCache(Cache cache, Job& job) {
    if (cache == Cache::Sample && isOpenForEditing(usualProjectPath(sampleFolder()))) {
        throw Error(tr("The sample is open."), tr("Close it, and clear it then.")).about(sampleFolder());
    }
    const QFileInfoList entries = entriesOf(cache);
    for (qsizetype done = 0; const QFileInfo& entry : entries) {
        job.report(tr("Clearing"), done++, entries.size());
        if (!(isRealFolder(entry) ? QDir(entry.filePath()).removeRecursively()
                                  : QFile::remove(entry.filePath()))) {
            throw Error(tr("It cannot be removed."),
                        tr("Close the programs that use it, and check that you may write there."),
                        Error::Kind::System)
                .about(entry.filePath());
        }
    }
}

QString bytesText(qint64 bytes) {
    return QLocale().formattedDataSize(bytes, bytes < 10'000'000 ? 1 : 0, QLocale::DataSizeSIFormat);
}

} // namespace pupil
