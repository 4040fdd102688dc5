#include "core/project/intake.h"

#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/dataset/copies.h"
#include "core/dataset/curation.h"
#include "core/dataset/stack_scan.h"
#include "core/imaging/decode.h"
#include "core/project/staging.h"
#include "core/project/zip_archive.h"

#include <QDir>

namespace pupil {
namespace {

struct Source {
    QString path; ///< Below the added-pictures folder.
    std::function<QByteArray()> read;
};

class Copier {
public:
    Copier(const Scan& known, const StackView& view, Job& job)
        : m_root(known.root), m_view(view), m_job(job) {
        for (const ScannedPicture& picture : known.pictures) {
            if (!picture.missing) {
                m_present << picture.hash;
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
        } else if (info.suffix().compare("zip", Qt::CaseInsensitive) == 0) {
            listArchive(ZipArchive(path));
        } else {
            listFile(path, info.fileName());
        }
    }

    Intake copy(const QStringList& paths, const Scan& known) {
        if (m_sources.isEmpty()) {
            throw Error(tr("There are no pictures in it."),
                        tr("Drop pictures, a folder or a zip of them, or a CSV file of labels."))
                .about(paths.value(0));
        }
        requireFreeSpace(m_root.path(), m_bytes);
        m_result.staging = std::make_shared<Staging>(m_root.path());
        for (qsizetype done = 0; const Source& source : std::as_const(m_sources)) {
            m_job.report(tr("Adding pictures"), done++, m_sources.size());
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
        const auto oldParts = before.pictures.sliced(m_result.scan.pictures.size());
        m_result.scan.unreadable = before.unreadable;
        m_result.copied = static_cast<int>(copies.pictures.size());
        if (m_result.copied > 0) {
            m_result.scan.pictures += copies.pictures;
            if (auto& all = m_result.scan.annotations;
                all && copies.annotations && all->masks == Masks::None) {
                all->masks = copies.annotations->masks;
            }
            markCopies(m_result.scan.pictures, m_job);
        }
        m_result.scan.pictures +=
            oldParts + withParts(copies, m_view, m_job, known).pictures.sliced(copies.pictures.size());
    }

    void listFile(const QString& file, const QString& path) {
        m_job.yield();
        if (!looksLikePicture(file)) {
            ++m_result.skipped;
            return;
        }

        const QFileInfo info(file);
        if (!info.isFile() || !info.isReadable() || info.size() > pictureByteLimit) {
            m_result.unreadable.append(
                {.path = path, .reason = tr("The file cannot be opened, or is over 2 GB.")});
            return;
        }
        m_sources.append({.path = path, .read = [file] { return readFile(file, pictureByteLimit); }});
        m_bytes += info.size();
    }

    void listArchive(const ZipArchive& archive) {
        for (const ZipArchive::Entry& entry : archive.files()) {
            if (std::ranges::any_of(entry.path.split(u'/'), isLitter)) {
                continue;
            }
            if (hasPictureExtension(entry.path)) {
                m_sources.append(
                    {.path = entry.path, .read = [archive, entry] { return archive.read(entry); }});
                m_bytes += entry.bytes;
            } else {
                ++m_result.skipped;
            }
        }
    }

    void copy(const Source& source) {
        const QByteArray bytes = source.read();
        const ContentHash hash = hashOf(bytes);
        m_result.pictures << hash;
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

} // namespace

QString Intake::summary() const {
    QStringList sentences{fill(tr("Pictures added: %1."), copied)};
    if (known > 0) {
        sentences << fill(tr("Already in the project: %1."), known);
    }
    if (skipped > 0) {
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

Intake takeIn(const QStringList& paths, const Scan& known, Job& job, const StackView& view) {
    Copier copier(known, view, job);
    for (const QString& path : paths) {
        copier.list(path);
    }
    return copier.copy(paths, known);
}

} // namespace pupil
