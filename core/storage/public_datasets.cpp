#include "core/storage/public_datasets.h"

#include "core/base/archive.h"
#include "core/base/error.h"
#include "core/base/file_lock.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/dataset/scan.h"
#include "core/imaging/decode.h"
#include "core/project/location.h"

#include <QDir>
#include <QTemporaryDir>

namespace pupil {
namespace {

constexpr QLatin1StringView creditsFile("/CREDITS.txt");

QUrl storeAddress(const QString& path) {
    QUrl url(qEnvironmentVariable("PUPIL_DATASET_MIRROR", "https://s3.amazonaws.com"));
    url.setPath(QDir::cleanPath(url.path() + u'/' + path));
    return url;
}

QString placeIn(const PublicDataset& dataset, const QString& path) {
    const QString prefix = dataset.inside + u'/';
    if (!path.startsWith(prefix) || !hasImageExtension(path)) {
        return {};
    }
    QStringList parts = path.sliced(prefix.size()).split(u'/');
    for (QString& part : parts) {
        part = dataset.classNames.value(part, part);
    }
    return std::ranges::any_of(parts, isLitter) ? QString() : parts.join(u'/');
}

void unpackDataset(const PublicDataset& dataset, const QString& archive, const QString& folder, Job& job) {
    const QString parent = QFileInfo(folder).path();
    makeFolder(parent);
    requireFreeSpace(parent, dataset.archive.bytes);
    const QTemporaryDir scratch(parent + "/.unpacking-XXXXXX");
    if (!scratch.isValid()) {
        throw Error(tr("The folder cannot be written to."), tr("Choose another place."), Error::Kind::Disk)
            .about(parent);
    }
    const QString unpacked = scratch.filePath("dataset");
    makeFolder(unpacked);
    const Archive tar(archive, Archive::Format::Tar);
    UniqueNames names;
    tar.forEachFile([&](const Archive::Entry& entry) {
        job.report(tr("Unpacking"), tar.position(), dataset.archive.bytes);
        if (const QString place = portablePath(placeIn(dataset, QDir::cleanPath(entry.path)));
            !place.isEmpty()) {
            tar.extract(entry, unpacked + u'/' + names.claim(place));
        }
    });
    const QStringList lines{dataset.title, dataset.credit, dataset.archive.url.toDisplayString(), {}};
    writeFile(unpacked + creditsFile, lines.join(u'\n').toUtf8());
    QDir().rmdir(folder); // if it is there, it is empty
    if (!QDir().rename(unpacked, folder)) {
        throw Error(tr("The folder cannot be created."), tr("Choose another place."), Error::Kind::Disk)
            .about(folder);
    }
}

} // namespace

QList<PublicDataset> publicDatasets() {
    return {{.key = "mnist-tiny",
             .title = "MNIST tiny",
             .description = tr("1,428 handwritten threes and sevens."),
             .credit = tr("LeCun, Cortes and Burges; chosen by fast.ai. CC BY-SA 3.0."),
             .archive = {storeAddress("fast-ai-sample/mnist_tiny.tgz"), 342'207,
                         "56143e8f24db90d925d82a5a74141875"},
             .inside = "mnist_tiny"},
            {.key = "imagenette",
             .title = "Imagenette",
             .description = tr("13,394 small photos of ten kinds of thing."),
             .credit = tr("Jeremy Howard, from ImageNet (Deng and others, 2009). For research and teaching."),
             .archive = {storeAddress("fast-ai-imageclas/imagenette2-160.tgz"), 99'003'388,
                         "c475f8f7617a200ba35b9facc48443c3"},
             .inside = "imagenette2-160",
             .classNames = {{"n01440764", "tench"},
                            {"n02102040", "English springer"},
                            {"n02979186", "cassette player"},
                            {"n03000684", "chain saw"},
                            {"n03028079", "church"},
                            {"n03394916", "French horn"},
                            {"n03417042", "garbage truck"},
                            {"n03425413", "gas pump"},
                            {"n03445777", "golf ball"},
                            {"n03888257", "parachute"}}},
            {.key = "cifar-10",
             .title = "CIFAR-10",
             .description = tr("60,000 tiny photos of animals and vehicles."),
             .credit = tr("Krizhevsky, Nair and Hinton, 2009. No licence is stated."),
             .archive = {storeAddress("fast-ai-sample/cifar10.tgz"), 168'168'549,
                         "a5f8c31371b63a406b23368042812d3c"},
             .inside = "cifar10"},
            {.key = "pets",
             .title = "Oxford-IIIT Pets",
             .description = tr("7,390 photos of 37 breeds of cat and dog."),
             .credit = tr("Parkhi, Vedaldi, Zisserman and Jawahar, 2012. CC BY-SA 4.0."),
             .archive = {storeAddress("fast-ai-imageclas/oxford-iiit-pet.tgz"), 811'706'944,
                         "e4db5c768afd933bb91f5f594d7417a4"},
             .inside = "oxford-iiit-pet/images"}};
}

QString downloadsFolder() {
    return cacheFolder() + "/downloads";
}

QString usualFolderOf(const PublicDataset& dataset) {
    return documentsFolder() + "/Datasets/" + dataset.title;
}

bool isDownloaded(const QString& folder) {
    return QFile::exists(folder + creditsFile);
}

void downloadDataset(const PublicDataset& dataset, const QString& folder, Job& job) {
    if (isDownloaded(folder)) {
        return;
    }
    if (const QFileInfo info(folder); info.exists() && !(info.isDir() && QDir(folder).isEmpty())) {
        throw Error(tr("Something else is already here."), tr("Move it away, or choose another folder."),
                    Error::Kind::WouldOverwrite)
            .about(folder);
    }
    makeFolder(downloadsFolder());
    const QString archive = fill("%1/%2.part", downloadsFolder(), dataset.key);
    const FileLock lock(archive + ".lock", std::chrono::milliseconds(10));
    if (lock.isRefused()) {
        throw Error(fill(tr("Another Pupil is downloading %1."), dataset.title), tr("Wait for it to finish."),
                    Error::Kind::InUse);
    }
    fetchFile(dataset.archive, archive, job);
    try {
        unpackDataset(dataset, archive, QDir::cleanPath(QFileInfo(folder).absoluteFilePath()), job);
    } catch (const Error& error) {
        if (error.isAboutInput()) {
            removeFetched(archive); // the fault is the archive's
        }
        throw;
    }
    removeFetched(archive);
}

} // namespace pupil
