#pragma once

#include "core/imaging/decode.h"
#include "core/task/prediction.h"
#include "core/task/predictor.h"
#include "core/vision/dense/object_review.h"
#include "core/vision/model_card.h"

namespace pupil {

struct CheckedOnnx;

struct Detections {
    QList<Prediction> answers; ///< With no labels.
    QList<Unreadable> unreadable;
};

/// Runs a network whose weights do not change, on one thread at a time.
class ObjectFinder {
public:
    virtual ~ObjectFinder() = default;
    /// Any thread may call this. Throws an Error for an image that it cannot read or would not search.
    [[nodiscard]] virtual Image decode(const QString& file) const = 0;
    [[nodiscard]] virtual Prediction find(const Image& image,
                                          Job& job) = 0; ///< However unsure, and with no labels.
};

/// A trained model that answers with boxes or masks. Copies share their weights.
class ObjectModel : public Predictor {
public:
    struct Description {
        QStringList classes;
        Exposure exposure;
        double threshold = 0;
        Provenance provenance;
        QList<MaskValue> values; ///< Of the classes, if it gives their masks and no objects.
        const void* weights = nullptr;
    };

    [[nodiscard]] virtual Description description() const = 0;
    [[nodiscard]] virtual std::shared_ptr<const ObjectModel> atThreshold(double threshold) const = 0;
    [[nodiscard]] bool hasWeightsOf(const ObjectModel& other) const {
        return description().weights == other.description().weights;
    }
    [[nodiscard]] bool countsObjects() const { return description().values.isEmpty(); }
    [[nodiscard]] bool givesMasks() const final;

    /// The boxes that score so much, whatever the threshold. `paths` may be folders. Throws an Error if no
    /// image can be read.
    [[nodiscard]] Detections detect(const QStringList& paths, double least, Job& job) const;
    /// With only the boxes that reach the threshold, and their counts or areas as its labels.
    [[nodiscard]] Prediction counted(Prediction answer) const;
    /// On a split, or on all that it has not learnt from. Throws an Error if that has nothing to find.
    [[nodiscard]] ObjectReview review(const Dataset& dataset, std::optional<Split> split, Job& job) const;
    /// The same for any data, once it has found out which images it has learnt from.
    [[nodiscard]] ObjectReview review(DataSource& source, std::optional<Split> split) const;
    /// Of the validation images of its run if `path` is empty. Null if that run is not at hand.
    [[nodiscard]] std::shared_ptr<const ObjectReview> reviewOn(const QString& path, Job& job) const;
    [[nodiscard]] virtual Evaluation judge(const ObjectReview& review, Job& job) const = 0;

    [[nodiscard]] Evaluation validate(const TrainingData& data, const QByteArray& known,
                                      Job& job) const final;
    [[nodiscard]] Evaluation evaluate(DataSource& source, std::optional<Split> only, Job& job) const final;
    [[nodiscard]] Summary predict(const PredictRequest& request, Job& job) const final;
    [[nodiscard]] Summary exportTo(const ExportRequest& request, Job& job) const final;
    [[nodiscard]] bool exportsForImages(const ExportRequest& request) const final;
    [[nodiscard]] std::unique_ptr<ImageReader> imageReader() const final;

protected:
    [[nodiscard]] virtual std::unique_ptr<ObjectFinder> finder() const = 0;
    [[nodiscard]] virtual std::shared_ptr<const ObjectModel> withInt8Weights() const = 0; ///< On the CPU.
    [[nodiscard]] virtual CheckedOnnx checkedOnnx(const ExportRequest& request, Job& job) const = 0;

private:
    class Reader;
};

} // namespace pupil
