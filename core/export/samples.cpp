#include "core/export/samples.h"

#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/training/config.h"

#include <QDir>

namespace pupil {
namespace {

QStringList newFiles(const QString& folder, const QString& stem, qint64 first, int count) {
    QStringList paths;
    for (qint64 number = first; number < first + count; ++number) {
        if (QFile::exists(paths.emplace_back(
                QDir(folder).filePath(stem + toText(number).rightJustified(4, u'0') + ".png")))) {
            throw Error(tr("There is already a file of this name."), tr("Choose another folder."))
                .about(paths.last());
        }
    }
    makeFolder(folder);
    return paths;
}

} // namespace

QStringList saveSamples(const PictureGenerator& generator, qint64 first, int count, const QString& folder,
                        Job& job) {
    requireWithin(tr("number of samples"), count, 1, sampleLimit);
    const QStringList paths = newFiles(folder, "sample-", first, count);
    for (int done = 0; done < count;) {
        job.report(tr("Saving samples"), done, count);
        for (const cv::Mat& picture :
             generator.samples(first + done, std::min(gridSamples, count - done), job)) {
            savePicture(picture, paths[done++]);
        }
    }
    return paths;
}

QStringList saveBetween(const PictureGenerator& generator, qint64 from, qint64 to, int count,
                        const QString& folder, Job& job) {
    requireWithin(tr("number of steps"), count, 2, betweenLimit);
    const QStringList paths = newFiles(folder, fill("from-%1-to-%2-step-", from, to), 1, count);
    for (int done = 0; const cv::Mat& picture : generator.between(from, to, count, job)) {
        job.report(tr("Saving samples"), done, count);
        savePicture(picture, paths[done++]);
    }
    return paths;
}

} // namespace pupil
