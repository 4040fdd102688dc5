#include "core/task/predictor.h"

#include "core/nn/safetensors.h"
#include "core/task/image_reader.h"
#include "core/task/model_file.h"
#include "core/task/registry.h"

namespace pupil {
namespace {

Error inability(const Predictor& model, const QString& what) {
    return {fill(what, model.task().title()), tr("Choose a model of another task."),
            Error::Kind::Unsupported};
}

} // namespace

void Predictor::adjust(const AnswerOptions& options) {
    if (options.minScore) {
        throw inability(*this, tr("A model for %1 finds no objects, so it takes no --min-score."));
    }
    if (options != AnswerOptions()) {
        throw Error(tr("--temperature, --threshold and --tta are for models that label images."),
                    tr("Leave them out."), Error::Kind::Unsupported);
    }
}

Evaluation Predictor::validate(const TrainingData& /*data*/, const QByteArray& /*known*/,
                               Job& /*job*/) const {
    return {};
}

Evaluation Predictor::evaluate(DataSource& /*source*/, std::optional<Split> /*only*/, Job& /*job*/) const {
    throw inability(*this, tr("A model for %1 cannot be evaluated on other data."));
}

Summary Predictor::predict(const PredictRequest& /*request*/, Job& /*job*/) const {
    throw inability(*this, tr("A model for %1 makes no predictions."));
}

Summary Predictor::exportTo(const ExportRequest& /*request*/, Job& /*job*/) const {
    throw inability(*this, tr("A model for %1 cannot be exported."));
}

std::unique_ptr<ImageReader> Predictor::imageReader() const {
    throw inability(*this, tr("A model for %1 does not read images."));
}

std::unique_ptr<Predictor> modelFrom(const QByteArray& fileBytes, const QString& device) {
    return taskNamed(descriptionIn(parseMetadata(fileBytes)).task).openModel(fileBytes, device);
}

std::unique_ptr<Predictor> openModel(const QString& path, const QString& device) try {
    std::unique_ptr<Predictor> model = modelFrom(readTensorFile(path), device);
    model->locate(path);
    return model;
} catch (const Error& error) {
    throw error.about(path);
}

Error foreignModel() {
    return {tr("The model in the run's folder is not the one that the run made."),
            tr("Put its own back, or train a new run."), Error::Kind::Mismatch};
}

Error wrongModel(const TaskDefinition& task, const QString& wanted) {
    return {fill(tr("This model is for %1."), task.title()), fill(tr("Choose one that is for %1."), wanted),
            Error::Kind::Mismatch};
}

} // namespace pupil
