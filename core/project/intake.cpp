#include "core/project/intake.h"

#include "core/base/archive.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/dataset/copies.h"
#include "core/dataset/curation.h"
#include "core/dataset/stack_scan.h"
#include "core/imaging/decode.h"
#include "core/project/project.h"
#include "core/project/staging.h"

#include <QDir>

namespace pupil {
namespace {

struct Source {
    QString path; ///< Below the added-images folder.
    std::function<QByteArray()> read;
};

class Copier {
public:
    Copier(const Scan& known, const StackView& view, Job& job)
        : m_root(known.root), m_view(view), m_job(job) {
        for (const ScannedImage& image : known.images) {
            if (!image.missing) {
                m_present << image.hash;
            }
        }
    }

    void list(const QString& path) {
        const QFileInfo info(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
        if (info.isDir()) {
            const Listing listing = listFiles(path, m_job);
            m_result.unreadable += listing.unreadable;
            for (const QString& file : listing.files) {
                listFile(QDir(path).filePath(file), info.fileName() + u'/' + file);
            }
        } else if (isZip(path)) {
            listArchive(Archive(path, Archive::Format::Zip));
        } else {
            listFile(path, info.fileName());
        }
    }

    Intake copy(const QStringList& paths, const Scan& known) {
        if (m_sources.isEmpty()) {
            throw Error(tr("There are no images in it."),
                        tr("Drop images, a folder or a zip of them, or a CSV file of labels."),
                        Error::Kind::TooLittleData)
                .about(paths.value(0));
        }
        requireFreeSpace(m_root.path(), m_bytes);
        m_result.staging = std::make_shared<Staging>(m_root.path());
        for (qsizetype done = 0; const Source& source : std::as_const(m_sources)) {
            m_job.report(tr("Adding images"), done++, m_sources.size());
            stopIfAsked();
            copy(source);
        }
        m_result.scan = scanFolder(m_root.path(), m_job, {}, known);
        scanTheCopies(known);
        stopIfAsked();
        return m_result;
    }

private:
    void stopIfAsked() const {
        if (m_job.isFinishingEarly()) {
            throw Cancelled();
        }
    }

    void scanTheCopies(const Scan& known) {
        const Scan copies = scanFolder(m_result.staging->path(), m_job, {}, known);
        for (const Unreadable& file : copies.unreadable) {
            m_result.unreadable.append({.path = file.path.mid(addedFolder.size()), .reason = file.reason});
        }
        const Scan before = withParts(m_result.scan, m_view, m_job, known);
        const auto oldParts = before.images.sliced(m_result.scan.images.size());
        m_result.scan.unreadable = before.unreadable;
        m_result.copied = static_cast<int>(copies.images.size());
        if (m_result.copied > 0) {
            m_result.scan.images += copies.images;
            if (auto& all = m_result.scan.annotations;
                all && copies.annotations && all->masks == MaskKind::None) {
                all->masks = copies.annotations->masks;
            }
            markCopies(m_result.scan.images, m_job);
        }
        m_result.scan.images +=
            oldParts + withParts(copies, m_view, m_job, known).images.sliced(copies.images.size());
    }

    void listFile(const QString& file, const QString& path) {
        m_job.yield();
        if (!looksLikeImage(file)) {
            ++m_result.skipped;
            return;
        }

        const QFileInfo info(file);
        if (!info.isFile() || !info.isReadable() || info.size() > imageByteLimit) {
            m_result.unreadable.append(
                {.path = path, .reason = tr("The file cannot be opened, or is over 2 GB.")});
            return;
        }
        m_sources.append({.path = path, .read = [file] { return readFile(file, imageByteLimit); }});
        m_bytes += info.size();
    }

    void listArchive(const Archive& archive) {
        archive.forEachFile([&](const Archive::Entry& entry) {
            if (std::ranges::any_of(entry.path.split(u'/'), isLitter)) {
                return;
            }
            if (hasImageExtension(entry.path)) {
                m_sources.append({.path = entry.path,
                                  .read = [archive, entry] { return archive.read(entry, imageByteLimit); }});
                m_bytes += entry.bytes;
            } else {
                ++m_result.skipped;
            }
        });
    }

    void copy(const Source& source) {
        const QByteArray bytes = source.read();
        const ContentHash hash = hashOf(bytes);
        m_result.images << hash;
        if (m_present.contains(hash)) {
            ++m_result.known;
            return;
        }
        const QString wanted = addedFolder + portablePath(source.path);
        QString path = m_names.claim(wanted);
        while (m_root.exists(path)) {
            path = m_names.claim(wanted);
        }
        const QString staged = m_result.staging->path() + u'/' + path;
        makeFolder(QFileInfo(staged).path());
        writeFile(staged, bytes);
    }

    QDir m_root;
    StackView m_view;
    Job& m_job;
    QSet<ContentHash> m_present;
    QList<Source> m_sources;
    qint64 m_bytes = 0;
    UniqueNames m_names;
    Intake m_result;
};

QHash<ContentHash, Objects> placesIn(const QString& folder, const StackView& view, AnnotationKind kind,
                                     Job& job) {
    Project own(folder, Project::Access::Look, job);
    own.setRules({.exposure = {.stack = view}, .annotated = kind}, job);
    own.adopt(scanWithParts(folder, view, job), job);
    QHash<ContentHash, Objects> places;
    for (const auto& [id, entry] : own.data().curation.found.entries.asKeyValueRange()) {
        if (entry.placesOf(kind).areKnown()) {
            places[own.data().scan.images[id].hash] = entry.placesOf(kind);
        }
    }
    return places;
}

} // namespace

bool isZip(const QString& path) {
    return !QFileInfo(path).isDir() && path.endsWith(".zip", Qt::CaseInsensitive);
}

void unzip(const QString& zip, const QString& folder, Job& job) {
    const Archive archive(zip, Archive::Format::Zip);
    QList<Archive::Entry> entries;
    qint64 bytes = 0;
    archive.forEachFile([&](const Archive::Entry& entry) {
        if (std::ranges::none_of(entry.path.split(u'/'), isLitter)) {
            entries << entry;
            bytes += entry.bytes;
        }
    });
    requireFreeSpace(folder, bytes);
    UniqueNames names;
    for (qsizetype done = 0; const Archive::Entry& entry : std::as_const(entries)) {
        job.report(tr("Unpacking"), done++, entries.size());
        archive.extract(entry, folder + u'/' + names.claim(portablePath(entry.path)));
    }
}

QString Intake::summary() const {
    QStringList sentences{fill(tr("Images added: %1."), copied)};
    if (!places.isEmpty()) {
        sentences << fill(tr("With boxes or masks: %1."), places.size());
    }
    if (known > 0) {
        sentences << fill(tr("Already in the project: %1."), known);
    }
    if (skipped > 0 && places.isEmpty()) {
        sentences << fill(tr("Other files, passed over: %1."), skipped);
    }
    if (!unreadable.isEmpty()) {
        sentences << fill(tr("Refused: %1."), unreadable.size());
    }
    for (const Unreadable& entry : unreadable.mid(0, 3)) {
        sentences << fill("%1: %2", entry.path, entry.reason);
    }
    return sentences.join(u' ');
}

Intake takeIn(const QStringList& paths, const Scan& known, Job& job, const StackView& view,
              AnnotationKind annotated) {
    Copier copier(known, view, job);
    for (const QString& path : paths) {
        copier.list(path);
    }
    Intake intake = copier.copy(paths, known);
    for (const QString& path : isOfPlaces(annotated) ? paths : QStringList()) {
        if (isZip(path)) {
            const QTemporaryDir scratch;
            unzip(path, scratch.path(), job);
            intake.places.insert(placesIn(scratch.path(), view, annotated, job));
        } else if (QFileInfo(path).isDir()) {
            intake.places.insert(placesIn(path, view, annotated, job));
        }
    }
    return intake;
}

} // namespace pupil
