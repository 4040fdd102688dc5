#pragma once

#include "core/tabular/columns.h"
#include "core/task/evaluation.h"
#include "core/task/training_data.h"

namespace pupil {

class DataSource;
class ImageReader;
class TaskDefinition;

/// What changes a model's answers without changing its weights.
struct AnswerOptions {
    std::optional<double> temperature;
    std::optional<double> threshold;
    bool augments = false;          ///< Test-time augmentation.
    std::optional<double> minScore; ///< Of the objects that count.
    bool operator==(const AnswerOptions&) const = default;
};

struct PredictRequest {
    QStringList paths;
    QString csv;     ///< A file for the answers, if one is wanted.
    QString folders; ///< A folder for copies that are sorted by their answers, likewise.
    Notation notation;
    QString coco;      ///< A file for the objects, likewise.
    QString counts;    ///< A table of their numbers in each image, likewise.
    QString annotated; ///< A folder for copies with the objects drawn on them, likewise.
    QString masks;     ///< A folder for a mask of each image, likewise.

    [[nodiscard]] bool isForObjects() const {
        return !coco.isEmpty() || !counts.isEmpty() || !annotated.isEmpty();
    }
};

struct ExportRequest {
    enum class Format {
        Onnx,
        Weights,
        Whole, ///< ONNX, with the resizing and the decision in the graph.
        Web,   ///< A folder with a page that runs such a file.
    };
    Format format = Format::Onnx;
    QString path;
    std::optional<int> batchSize; ///< Unset, an ONNX file takes any.
    bool hasInt8Weights = false;

    [[nodiscard]] bool isWhole() const { return format == Format::Whole || format == Format::Web; }
};

/// A trained model. Any thread may use one. What a task's model cannot do throws an Error that says so.
class Predictor {
public:
    virtual ~Predictor() = default;

    [[nodiscard]] virtual const TaskDefinition& task() const = 0;
    virtual void save(const QString& path) const = 0;
    /// Tells it which file it is from, so that it can find the run behind that.
    virtual void locate(const QString& /*path*/) {}
    virtual void adjust(const AnswerOptions& options);
    [[nodiscard]] virtual bool givesMasks() const { return false; }

    /// On the validation part of its run's data. `known` is empty, or outputs from its trainer. Throws
    /// foreignModel() for data that it cannot have been made from. By default the result is empty.
    [[nodiscard]] virtual Evaluation validate(const TrainingData& data, const QByteArray& known,
                                              Job& job) const;
    /// On one split of any data, or on all of it that the model has not learnt from.
    [[nodiscard]] virtual Evaluation evaluate(DataSource& source, std::optional<Split> only, Job& job) const;
    /// Its JSON has "predictions".
    [[nodiscard]] virtual Summary predict(const PredictRequest& request, Job& job) const;
    [[nodiscard]] virtual Summary exportTo(const ExportRequest& request, Job& job) const;
    /// Whether it reads images, and has that kind of export.
    [[nodiscard]] virtual bool exportsForImages(const ExportRequest& /*request*/) const { return false; }
    [[nodiscard]] virtual std::unique_ptr<ImageReader> imageReader() const; ///< It may outlive the model.

protected:
    Predictor() = default;
    Predictor(const Predictor&) = default;
    Predictor& operator=(const Predictor&) = default;
};

using PredictorPointer = std::shared_ptr<const Predictor>;

// These go by the task that the file names.
[[nodiscard]] std::unique_ptr<Predictor> modelFrom(const QByteArray& fileBytes,
                                                   const QString& device = "cpu");
[[nodiscard]] std::unique_ptr<Predictor> openModel(const QString& path, const QString& device = "cpu");

[[nodiscard]] Error foreignModel(); ///< For one that lies in a run's folder, and is not that run's.
/// `wanted` is within a sentence, as a task's title is.
[[nodiscard]] Error wrongModel(const TaskDefinition& task, const QString& wanted);

/// Throws wrongModel() unless the file's model is a `Model`.
template <class Model>
[[nodiscard]] Model openModelAs(const QString& path, const QString& wanted, const QString& device = "cpu") {
    const std::unique_ptr<Predictor> model = openModel(path, device);
    const auto* own = dynamic_cast<const Model*>(model.get());
    return own != nullptr ? *own : throw wrongModel(model->task(), wanted).about(path);
}

} // namespace pupil
