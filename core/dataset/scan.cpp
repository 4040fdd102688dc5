#include "core/dataset/scan.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/dataset/copies.h"
#include "core/dataset/layouts/masks.h"
#include "core/dataset/layouts/shapes.h"
#include "core/imaging/decode.h"
#include "core/imaging/sketch.h"
#include "core/jobs/prefetcher.h"

#include <QDir>
#include <QSet>
#include <QTimeZone>

#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <variant>

namespace pupil {
namespace {

bool hasBrokenName(const QString& path) {
    return path.contains(QChar::ReplacementCharacter) && !QFileInfo::exists(path);
}

QString brokenNameReason() {
    return tr("The name is not valid Unicode. Rename it.");
}

class Walker {
public:
    Walker(QString root, Job& job, const Scan& known) : m_root(std::move(root)), m_job(job) {
        for (const ScannedImage& image : known.images) {
            if (image.path.startsWith(u'.') || image.path.contains(u"/.")) {
                for (qsizetype end = 0; (end = image.path.indexOf(u'/', end + 1)) > 0;) {
                    m_known << image.path.first(end);
                }
            }
        }
    }

    Listing walk() {
        visit({});
        // Last, so that a folder that is reachable both ways keeps its own name.
        while (!m_linkedFolders.isEmpty()) {
            visit(m_linkedFolders.takeFirst());
        }
        return m_listing;
    }

private:
    /// `prefix` is empty or ends in '/'.
    void visit(const QString& prefix) {
        if (m_job.isFinishingEarly() || !enter(prefix)) {
            return;
        }
        QStringList files;
        QStringList folders;
        // Qt's own listing passes over names that are not valid Unicode without a word.
        std::error_code failure;
        const std::filesystem::path here = QFileInfo(m_root + u'/' + prefix).filesystemFilePath();
        for (const auto& entry : std::filesystem::directory_iterator(here, failure)) {
            const QString name = QString::fromUtf8(entry.path().filename().u8string().c_str());
            const bool isFolder = entry.is_directory(failure);
            if (!isLitter(name) && (!isFolder || !name.startsWith(u'.') || m_known.contains(prefix + name))) {
                (isFolder ? folders : files) << prefix + name;
            }
            count(m_listing.files.size() + files.size());
        }
        std::ranges::sort(files, naturalLess);
        std::ranges::sort(folders, naturalLess);
        m_listing.files += files;
        for (const QString& folder : folders) {
            if (QFileInfo(m_root + u'/' + folder).isSymLink()) {
                m_linkedFolders << folder + u'/';
            } else {
                visit(folder + u'/');
            }
        }
    }

    bool enter(const QString& prefix) {
        const QFileInfo folder(m_root + u'/' + prefix);
        const QString target = folder.canonicalFilePath();
        QString reason;
        if (hasBrokenName(folder.filePath())) {
            reason = brokenNameReason();
        } else if (!folder.isReadable()) {
            reason = tr("The folder cannot be opened. Check that you are allowed to read it.");
        } else if (m_seen.contains(target) ||
                   m_realRoot.startsWith(QDir::cleanPath(target + "/x").chopped(1))) {
            reason = tr("This link leads back to a folder that is already listed. Remove the link.");
        } else {
            m_seen.insert(target);
            return true;
        }
        m_listing.unreadable.append({.path = prefix.isEmpty() ? "." : prefix.chopped(1), .reason = reason});
        return false;
    }

    void count(qsizetype files) {
        if (files > fileLimit) {
            throw Error(fill(tr("The folder holds more than the limit of %1 files."), fileLimit),
                        tr("Open one of its subfolders."), Error::Kind::OverLimit)
                .about(m_root);
        }
        m_job.report(m_stage, files);
    }

    QString m_root;
    QString m_realRoot = QFileInfo(m_root).canonicalFilePath();
    QString m_stage = tr("Listing files");
    Job& m_job;
    Listing m_listing;
    QSet<QString> m_known; ///< The folders of known images that lie in a hidden one.
    QSet<QString> m_seen;
    QStringList m_linkedFolders;
};

using Verdict = std::variant<std::monostate, ScannedImage, Unreadable>;

/// Looks at a file no harder than it must, given what an earlier scan found.
class Inspector {
public:
    Inspector(QString root, const Scan& known) : m_root(std::move(root)) {
        for (const ScannedImage& image : known.images) {
            m_byHash[image.hash] = &image;
            if (!image.missing && image.part.isEmpty()) {
                m_byPath[image.path] = &image;
            }
        }
    }

    [[nodiscard]] Verdict inspect(const QString& path) const {
        const QString file = m_root + u'/' + path;
        if (hasBrokenName(file)) {
            return Unreadable{.path = path, .reason = brokenNameReason()};
        }
        const QFileInfo info(file);
        ScannedImage image{.path = path,
                           .bytes = info.size(),
                           .modified = info.lastModified(QTimeZone::UTC).toMSecsSinceEpoch()};
        const ScannedImage* before = m_byPath.value(path);
        if (before != nullptr && before->surveyed && before->bytes == image.bytes &&
            before->modified == image.modified) {
            return *before;
        }
        if (!looksLikeImage(file)) {
            return {};
        }
        try {
            image.hash = hashOfFile(file);
            describe(image, file);
            return image;
        } catch (const Error& error) {
            return Unreadable{.path = path, .reason = error.reason()};
        }
    }

    [[nodiscard]] bool knewAll(const QList<ScannedImage>& images) const {
        return images.size() == m_byPath.size() &&
               std::ranges::all_of(images, [this](const ScannedImage& image) {
                   const ScannedImage* before = m_byPath.value(image.path);
                   return before != nullptr && *before == image;
               });
    }

private:
    void describe(ScannedImage& image, const QString& file) const {
        const ScannedImage* same = m_byHash.value(image.hash);
        if (same != nullptr) {
            image.takeLooksOf(*same);
        }
        try {
            if (same == nullptr || !same->surveyed) {
                image.survey(file);
            }
        } catch (const Error&) {
            if (same == nullptr) { // what a project has once taken in stays in it
                throw;
            }
            image.surveyed = false;
        }
    }

    QString m_root;
    QHash<QString, const ScannedImage*> m_byPath;
    QHash<ContentHash, const ScannedImage*> m_byHash;
};

QString absolute(const QString& folder) {
    return QDir::cleanPath(QFileInfo(folder).absoluteFilePath());
}

} // namespace

void ScannedImage::takeLooksOf(const ScannedImage& other) {
    size = other.size;
    sketch = other.sketch;
    depth = other.depth;
}

void ScannedImage::survey(const QString& file) {
    const Image decoded = surveyImage(file, sketchSourceSide);
    takeLooksOf({.size = decoded.fullSize, .sketch = makeSketch(decoded.pixels), .depth = decoded.depth});
}

bool isLitter(const QString& name) {
    static const QStringList litter{".DS_Store",    "Thumbs.db",          "desktop.ini",
                                    "__MACOSX",     ".ipynb_checkpoints", ".git",
                                    ".AppleDouble", ".Trashes",           ".thumbnails",
                                    "@eaDir",       "$RECYCLE.BIN",       "System Volume Information"};
    return name.startsWith(u"._") || name.startsWith(u".Trash-") || name.endsWith(u".pupil-runs") ||
           litter.contains(name, Qt::CaseInsensitive);
}

ContentHash hashOf(QByteArrayView bytes) {
    return XXH3_64bits(bytes.constData(), bytes.size());
}

ContentHash hashOfFile(const QString& path) {
    QFile file(path);
    openToRead(file);
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset(state.get());
    for (QByteArray part; !(part = file.read(1 << 20)).isEmpty();) {
        XXH3_64bits_update(state.get(), part.constData(), part.size());
    }
    return XXH3_64bits_digest(state.get());
}

Listing listFiles(const QString& folder, Job& job, const Scan& known) {
    const QFileInfo info(folder);
    if (!info.isDir()) {
        throw Error(info.exists() ? tr("This is not a folder.") : tr("There is no such folder."),
                    tr("Choose the folder that holds your images."), Error::Kind::Missing)
            .about(folder);
    }
    return Walker(absolute(folder), job, known).walk();
}

Scan scanFolder(const QString& folder, Job& job, const std::function<void(const Scan&)>& partial,
                const Scan& known) {
    const Listing listing = listFiles(folder, job, known);
    const QString root = absolute(folder);
    const qsizetype total = listing.files.size();
    Scan scan{.root = root, .unreadable = listing.unreadable};
    const Inspector inspector(root, known);
    Prefetcher<Verdict> verdicts({.end = total, .ahead = 64},
                                 [&](qint64 i) { return inspector.inspect(listing.files[i]); });

    const QString stage = tr("Checking images");
    double nextPartial = 0;
    while (verdicts.position() < total && !job.isFinishingEarly()) {
        job.report(stage, verdicts.position(), total);
        const Verdict verdict = verdicts.take();
        if (const auto* image = std::get_if<ScannedImage>(&verdict)) {
            scan.images << *image;
        } else if (const auto* unreadable = std::get_if<Unreadable>(&verdict)) {
            scan.unreadable << *unreadable;
        } else {
            scan.otherFiles << listing.files[verdicts.position() - 1];
        }
        if (partial && job.seconds() >= nextPartial) {
            partial(scan);
            // Each partial result costs its receiver time in proportion to its size, so they thin out.
            nextPartial = job.seconds() + 0.2 + static_cast<double>(scan.images.size()) * 2e-5;
        }
    }
    scan.complete = !job.isFinishingEarly();
    // A rescan that was cut short has not seen enough to overrule the copies that are known.
    const bool isNews = !known.complete || (scan.complete && !inspector.knewAll(scan.images));
    if (isNews) {
        markCopies(scan.images, job);
    }
    const MaskKind masks = isNews || !known.annotations ? markMasks(scan, job) : known.annotations->masks;
    scan.annotations = {.masks = masks, .shapes = findShapes(scan, job)};
    return scan;
}

} // namespace pupil
