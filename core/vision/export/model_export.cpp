#include "core/vision/export/model_export.h"

#include "core/base/files.h"
#include "core/nn/onnx/onnx_file.h"
#include "core/training/setting.h"
#include "core/vision/export/onnx_check.h"
#include "core/vision/export/snippets.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace pupil {
namespace {

QString compactText(const auto& json) {
    return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

/// What a program needs to feed either kind of file and read its answers. The values are strings.
QJsonObject metadataOf(const ModelCard& card) {
    QJsonObject metadata{{"model", card.backbone},
                         {"head", keyOf(headChoices, card.head)},
                         {"classes", compactText(QJsonArray::fromStringList(card.classes))}};
    for (const QJsonObject framing = toJson(card.framing); const QString& key : framing.keys()) {
        if (framing[key].isString() || framing[key].isDouble()) {
            metadata[key] = framing[key].toVariant().toString();
        }
    }
    if (card.policy.isSet()) {
        metadata["decision"] = compactText(toJson(card.policy, card.classes));
    }
    if (card.threshold) {
        metadata["threshold"] = QString::number(*card.threshold);
    }
    return metadata;
}

} // namespace

double exportOnnx(const Classifier& classifier, const QString& path, std::optional<int> batchSize, Job& job) {
    requireWithin(tr("batch size"), batchSize, 1, fixedBatchLimit);
    const ModelCard& card = classifier.card();
    if (batchSize && card.framing.tile > 0) {
        throw Error(tr("The batch of a model of tiles is the tiles of one image, so it cannot be fixed."),
                    tr("Leave the batch size open."), Error::Kind::Unsupported);
    }
    job.report(tr("Writing the graph"));
    const Graph graph = classifier.graph(onnxInput);
    QJsonObject metadata = metadataOf(card);
    const int planes = card.framing.exposure.planes();
    metadata["input"] =
        fill("float32 %1 from 0 to 1, as batch x %2 x height x width; the graph normalises it",
             QString(planes == 3 ? "RGB" : "channels"), planes);
    const auto fileFor = [&](std::optional<int> batch) {
        OnnxShapes shapes{.batchSize = batch,
                          .poolsBatch = card.framing.tile > 0,
                          .planes = planes,
                          .outputs = static_cast<int>(card.classes.size())};
        shapes.outputName = card.scale ? "values" : shapes.outputName;
        return onnxBytes(graph, shapes, metadata);
    };
    // A fixed batch changes only the declared shapes, and a large one would make the check slow.
    const QByteArray anyBatch = fileFor({});
    const double difference = checkOnnx(anyBatch, classifier, job);
    writeFile(path, batchSize ? fileFor(batchSize) : anyBatch);
    return difference;
}

void exportWeights(const Classifier& classifier, const QString& path) {
    if (classifier.card().architecture().reading != Reading::Whole) {
        throw Error(tr("timm has no network like this one, which reads tiles or patches."),
                    tr("Export it as ONNX."), Error::Kind::Unsupported);
    }
    const ModelCard& card = classifier.card();
    QJsonObject metadata = metadataOf(card);
    metadata["format"] = "pt";
    if (!card.ensemble.isEmpty()) {
        metadata["ensemble"] = compactText(toJson(card.ensemble));
    }
    if (card.scale) {
        metadata["value_mean"] = QString::number(card.scale->centre, 'g', 17);
        metadata["value_deviation"] = QString::number(card.scale->deviation, 'g', 17);
    }
    for (const auto& [key, values] :
         {std::pair("mean", card.normalisation.mean), std::pair("std", card.normalisation.deviation)}) {
        metadata[key] = compactText(QJsonArray{values[0], values[1], values[2]});
    }
    writeFile(path, classifier.weightBytes(metadata));
}

Summary exportClassifier(const Classifier& classifier, const ExportRequest& request, Job& job) {
    const auto& [format, path, batchSize] = request;
    Summary summary{.json = {{"path", path}}, .lines = {fill(tr("Wrote %1"), path)}};
    const auto show = [&](const char* key, const QString& snippet) {
        summary.json[key] = snippet;
        summary.lines << u'\n' + snippet;
    };
    if (format == ExportRequest::Format::Weights) {
        exportWeights(classifier, path);
        show("python", pythonForWeights(classifier.card(), path));
        return summary;
    }
    const double difference = exportOnnx(classifier, path, batchSize, job);
    summary.json["max_difference"] = difference;
    summary.lines << fill(tr("Its answers differ from Pupil's by at most %1."), difference);
    show("python", pythonForOnnx(classifier.card(), path, batchSize));
    show("cpp", cppForOnnx(classifier.card(), path, batchSize));
    return summary;
}

} // namespace pupil
