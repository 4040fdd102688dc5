#pragma once

#include "core/dataset/scan.h"
#include "core/imaging/decode.h"
#include "core/task/prediction.h"

namespace pupil {

/// A model that is shown one image after another, as by a camera or a watched folder. Use it on one thread.
class ImageReader {
public:
    ImageReader() = default;
    ImageReader(const ImageReader&) = delete;
    ImageReader& operator=(const ImageReader&) = delete;
    virtual ~ImageReader() = default;

    [[nodiscard]] virtual QStringList classes() const = 0;
    [[nodiscard]] virtual Exposure exposure() const = 0;
    /// Decodes a file, or throws an Error. What it returns runs the model.
    [[nodiscard]] virtual std::function<Prediction()> take(const QString& file) const = 0;
    /// Treats 8-bit RGB pixels as it would a PNG of them.
    [[nodiscard]] virtual Prediction read(const cv::Mat& pixels) const = 0;

    // For a CSV file with a row for each image, which begins with its path.
    [[nodiscard]] virtual QStringList headers() const = 0;
    [[nodiscard]] virtual QByteArray lineOf(const Prediction& answer, const QStringList& more) const = 0;
    [[nodiscard]] virtual QByteArray lineOf(const Unreadable& file, const QStringList& more) const = 0;
};

/// The images at some paths, which may be folders, with each part of a stack that the view makes.
[[nodiscard]] QStringList imagesAt(const QStringList& paths, const StackView& view,
                                   QList<Unreadable>& unreadable, Job& job);
/// For paths that gave no answer. `kind` is of the first that is unreadable.
[[nodiscard]] Error whyNoAnswers(const QStringList& paths, const QList<Unreadable>& unreadable,
                                 Error::Kind kind);

} // namespace pupil
