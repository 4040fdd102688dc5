#include "core/task/image_reader.h"

#include "core/imaging/stack_part.h"

#include <QDir>

namespace pupil {

QStringList imagesAt(const QStringList& paths, const StackView& view, QList<Unreadable>& unreadable,
                     Job& job) {
    QStringList files;
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) {
            files << path;
            continue;
        }
        const QDir folder(path);
        const Listing listing = listFiles(path, job);
        for (const QString& file : listing.files) {
            if (looksLikeImage(folder.filePath(file))) {
                files << folder.filePath(file);
            }
        }
        for (const Unreadable& entry : listing.unreadable) {
            unreadable.append({.path = folder.filePath(entry.path), .reason = entry.reason});
        }
    }
    QStringList images;
    for (const QString& file : std::as_const(files)) {
        job.yield();
        images << imagesIn(file, view);
    }
    return images;
}

Error whyNoAnswers(const QStringList& paths, const QList<Unreadable>& unreadable, Error::Kind kind) {
    if (unreadable.isEmpty()) {
        return Error(tr("There are no images here."), tr("Choose images, or a folder of them."),
                     Error::Kind::Missing)
            .about(paths.value(0));
    }
    return Error(tr("No image could be read."), unreadable.first().reason, kind)
        .about(unreadable.first().path);
}

} // namespace pupil
