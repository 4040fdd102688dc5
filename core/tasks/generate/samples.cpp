#include "core/tasks/generate/samples.h"

#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/training/setting.h"

#include <QDir>

namespace pupil {
namespace {

QStringList sampleFiles(const QString& folder, const QString& stem, qint64 first, int count,
                        const OverwriteRule& rule, Job& job) {
    QStringList paths;
    for (qint64 number = first; number < first + count; ++number) {
        paths << QDir(folder).filePath(stem + toText(number).rightJustified(4, u'0') + ".png");
    }
    requireSafeOutputs(paths, OutputKind::Generated, rule, job);
    makeFolder(folder);
    return paths;
}

void saveSample(const cv::Mat& pixels, const QString& path) {
    writeFile(path, withMark(encodeImage(pixels, ".png"), OutputKind::Generated));
}

} // namespace

QStringList saveSamples(const ImageGenerator& generator, qint64 first, int count, const QString& folder,
                        Job& job, const OverwriteRule& rule) {
    requireWithin(tr("number of samples"), count, 1, sampleLimit);
    const QStringList paths = sampleFiles(folder, "sample-", first, count, rule, job);
    for (int done = 0; done < count;) {
        job.report(tr("Saving samples"), done, count);
        for (const cv::Mat& image :
             generator.samples(first + done, std::min(gridSamples, count - done), job)) {
            saveSample(image, paths[done++]);
        }
    }
    return paths;
}

QStringList saveBetween(const ImageGenerator& generator, qint64 from, qint64 to, int count,
                        const QString& folder, Job& job, const OverwriteRule& rule) {
    requireWithin(tr("number of steps"), count, 2, betweenLimit);
    const QStringList paths = sampleFiles(folder, fill("from-%1-to-%2-step-", from, to), 1, count, rule, job);
    for (int done = 0; const cv::Mat& image : generator.between(from, to, count, job)) {
        job.report(tr("Saving samples"), done, count);
        saveSample(image, paths[done++]);
    }
    return paths;
}

} // namespace pupil
