#pragma once

#include "core/annotations/formats.h"
#include "core/imaging/exposure.h"
#include "core/jobs/job.h"

#include <QList>
#include <QSize>
#include <QStringList>

namespace pupil {

inline constexpr qsizetype fileLimit = 2'000'000;

using ContentHash = quint64; ///< XXH3 of a file's bytes.

struct ScannedImage {
    QString path; ///< Relative to the root, with '/'.
    QString part; ///< Of a stack, such as "#z3". Empty for a file as a whole.
    QSize size;
    qint64 bytes = 0;
    qint64 modified = 0; ///< Milliseconds since 1970.
    ContentHash hash = 0;
    QByteArray sketch;
    ContentHash copyGroup = 0; ///< Shared by an image and its copies; 0 if it has none.
    bool missing = false;      ///< A project remembers it, but the file is gone.
    Depth depth;
    bool surveyed = true; ///< False if `depth` is not known, as in a project of the first format.
    bool isMask = false;  ///< Or another companion of an image, such as its depth map.
    void takeLooksOf(const ScannedImage& other); ///< Its size, sketch and depth.
    void survey(const QString& file);            ///< Decodes those, or throws an Error.
    bool operator==(const ScannedImage&) const = default;
};

struct Unreadable {
    QString path;
    QString reason;
    bool operator==(const Unreadable&) const = default;
};

struct Scan {
    QString root;               ///< Absolute, with '/'.
    QList<ScannedImage> images; ///< An image's position here is its id.
    QList<Unreadable> unreadable;
    bool complete = false; ///< False while it runs, and if it was told to finish early.
    std::optional<AnnotationFormats> annotations; ///< None until it is over.
    QStringList otherFiles;                       ///< Those that are no images. A project does not keep them.
};

struct Listing {
    QStringList files; ///< Relative paths in natural order, each folder's files before its subfolders.
    QList<Unreadable> unreadable;
};

/// Whether a file or folder of this name belongs to the system or to Pupil, and not to the user's data.
[[nodiscard]] bool isLitter(const QString& name);

/// Every file under a folder, except litter and the hidden folders in which `known` has no image. Links are
/// followed, but never in a circle.
[[nodiscard]] Listing listFiles(const QString& folder, Job& job, const Scan& known = {});

[[nodiscard]] ContentHash hashOf(QByteArrayView bytes);
[[nodiscard]] ContentHash hashOfFile(const QString& path); ///< The same, for a file of any size.

/// Decodes every image under a folder to see that it is whole, except those that `known` already has.
/// `partial` gets the scan so far a few times a second; images are only ever appended.
[[nodiscard]] Scan scanFolder(const QString& folder, Job& job,
                              const std::function<void(const Scan&)>& partial = {}, const Scan& known = {});

} // namespace pupil
