#include "core/dataset/stack_scan.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/imaging/decode.h"
#include "core/imaging/stack_part.h"
#include "core/jobs/prefetcher.h"

#include <QCache>
#include <QFileInfo>
#include <QTimeZone>

#include <variant>

namespace pupil {
namespace {

/// A stack's parts are asked for one after another, and must not each cost the whole file.
ContentHash hashOfStack(const QString& path) {
    static std::mutex guard;
    static QCache<QString, ContentHash> known(1 << 14);
    const QFileInfo info(path);
    const QString stamp = fill("%1 %2 %3", info.size(), info.lastModified(QTimeZone::UTC).toMSecsSinceEpoch(),
                               info.absoluteFilePath());
    const std::scoped_lock lock(guard);
    if (const ContentHash* hash = known.object(stamp)) {
        return *hash;
    }
    const ContentHash hash = hashOfFile(path);
    known.insert(stamp, new ContentHash(hash));
    return hash;
}

using WantedPart = std::pair<qsizetype, QString>; ///< A file's position in the scan, and a suffix.
using KnownParts = QHash<ContentHash, const ScannedImage*>;

std::variant<ScannedImage, Unreadable> inspectPart(const Scan& scan, const WantedPart& wanted,
                                                   const KnownParts& known) {
    ScannedImage part = scan.images[wanted.first];
    part.part = wanted.second;
    part.hash = hashWithPart(part.hash, part.part);
    part.copyGroup = 0;
    try {
        if (const ScannedImage* before = known.value(part.hash)) {
            part.takeLooksOf(*before);
        } else {
            part.survey(scan.root + u'/' + part.path + part.part);
        }
        return part;
    } catch (const Error& error) {
        return Unreadable{.path = part.path + part.part, .reason = error.reason()};
    }
}

void addParts(Scan& scan, const QList<WantedPart>& wanted, const KnownParts& known, Job& job) {
    Prefetcher<std::variant<ScannedImage, Unreadable>> verdicts(
        {.end = wanted.size()}, [&, files = scan](qint64 i) { return inspectPart(files, wanted[i], known); });
    while (verdicts.position() < wanted.size() && !job.isFinishingEarly()) {
        job.report(tr("Checking stacks"), verdicts.position(), wanted.size());
        if (const auto verdict = verdicts.take(); const auto* part = std::get_if<ScannedImage>(&verdict)) {
            scan.images << *part;
        } else {
            scan.unreadable << std::get<Unreadable>(verdict);
        }
    }
    scan.complete = scan.complete && verdicts.position() == wanted.size();
}

} // namespace

ContentHash hashWithPart(ContentHash hash, const QString& part) {
    return part.isEmpty() ? hash : hash ^ hashOf(part.toLatin1());
}

ContentHash hashOfImage(const QString& name) {
    const QString path = withoutPart(name);
    return path == name ? hashOfFile(path) : hashWithPart(hashOfStack(path), name.sliced(path.size()));
}

PartIndex::PartIndex(const Scan& scan) : m_images(scan.images) {
    for (int id = 0; id < scan.images.size(); ++id) {
        if (const ScannedImage& image = scan.images[id]; !image.part.isEmpty()) {
            m_ids.insert({image.path, image.hash}, id);
        }
    }
}

int PartIndex::find(const ScannedImage& file, const QString& part) const {
    return m_ids.value({file.path, hashWithPart(file.hash, part)}, -1);
}

QStringList PartIndex::partsFor(const ScannedImage& file, const StackView& view) const {
    if (view.series == 0) {
        return partsOf(file.depth.stack, view);
    }
    const int series = find(file, seriesPart(view));
    return series < 0 ? QStringList() : partsOf(m_images[series].depth.stack, view);
}

Scan withParts(Scan files, const StackView& view, Job& job, const Scan& known) {
    if (view == StackView()) {
        return files;
    }
    KnownParts knownParts;
    for (const ScannedImage& image : known.images) {
        if (!image.part.isEmpty() && image.surveyed) {
            knownParts.insert(image.hash, &image);
        }
    }
    const qsizetype count = files.images.size();
    const QString series = seriesPart(view);
    QList<WantedPart> wanted;
    for (qsizetype i = 0; !series.isEmpty() && i < count; ++i) {
        wanted.emplaceBack(i, series);
    }
    addParts(files, std::exchange(wanted, {}), knownParts, job); // each series has axes of its own
    const PartIndex index(files);
    for (qsizetype i = 0; i < count; ++i) {
        for (const QString& part : index.partsFor(files.images.at(i), view)) {
            if (part != series) {
                wanted.emplaceBack(i, part);
            }
        }
        if (wanted.size() > fileLimit) {
            throw Error(fill(tr("The stacks hold more than the limit of %1 images."), fileLimit),
                        tr("Choose one slice or one time, or open a subfolder."), Error::Kind::OverLimit)
                .about(files.root);
        }
    }
    addParts(files, wanted, knownParts, job);
    return files;
}

Scan scanWithParts(const QString& folder, const StackView& view, Job& job, const Scan& known,
                   const std::function<void(const Scan&)>& partial) {
    return withParts(scanFolder(folder, job, known.images.isEmpty() ? partial : nullptr, known), view, job,
                     known);
}

} // namespace pupil
