#include "core/vision/export/model_export.h"

#include "core/base/files.h"
#include "core/training/setting.h"
#include "core/vision/export/onnx_check.h"
#include "core/vision/export/onnx_export.h"
#include "core/vision/export/snippets.h"
#include "core/vision/export/whole_graph.h"

#include <QDir>
#include <QJsonArray>

namespace pupil {
namespace {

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

CheckedOnnx checkedOnnxOf(const Classifier& classifier, const ExportRequest& request, Job& job) {
    const std::optional<int> batchSize = request.batchSize;
    requireWithin(tr("batch size"), batchSize, 1, fixedBatchLimit);
    const ModelCard& card = classifier.card();
    if (batchSize && card.framing.tile > 0) {
        throw Error(tr("The batch of a model of tiles is the tiles of one image, so it cannot be fixed."),
                    tr("Leave the batch size open."), Error::Kind::Unsupported);
    }
    CheckedOnnx own{.metadata = metadataOf(card)};
    if (request.isWhole()) {
        own.model = wholeGraphOf(classifier);
        own.python = pythonForWhole(card, request.path);
    }
    // OpenCV cannot run a whole graph, so it checks the network within. A fixed batch changes only the
    // declared shapes, and a large one would make the check slow.
    Graph graph = classifier.graph(onnxInput);
    OnnxShapes shapes{.poolsBatch = card.framing.tile > 0,
                      .planes = card.framing.exposure.planes(),
                      .outputs = static_cast<int>(card.classes.size())};
    shapes.outputName = card.scale ? "values" : shapes.outputName;
    own.difference = checkOnnx(onnxBytes(graph, shapes, {}), classifier, job);
    if (!request.isWhole()) {
        shapes.batchSize = batchSize;
        own.model.ends = endsOf(graph, shapes);
        own.model.graph = std::move(graph);
        own.metadata["input"] =
            fill("float32 %1 from 0 to 1, as batch x %2 x height x width; the graph normalises it",
                 QString(shapes.planes == 3 ? "RGB" : "channels"), shapes.planes);
        own.python = pythonForOnnx(card, request.path, batchSize);
        own.cpp = request.hasInt8Weights ? QString() : cppForOnnx(card, request.path, batchSize);
    }
    return own;
}

} // namespace

double exportOnnx(const Classifier& classifier, const QString& path, std::optional<int> batchSize, Job& job) {
    return exportClassifier(classifier, {.path = path, .batchSize = batchSize}, job)
        .json["max_difference"]
        .toDouble();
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
    const ModelCard& card = classifier.card();
    if (request.format == ExportRequest::Format::Weights) {
        exportWeights(classifier, request.path);
        const QString python = pythonForWeights(card, request.path);
        return {.json = {{"path", request.path}, {"python", python}},
                .lines = {fill(tr("Wrote %1"), QDir::toNativeSeparators(request.path)), u'\n' + python}};
    }
    const Classifier own = request.hasInt8Weights ? classifier.withInt8Weights() : classifier;
    return writeOnnx({.exact = classifier,
                      .exported = own,
                      .run = card.provenance.run,
                      .classes = card.classes,
                      .make = [&] { return checkedOnnxOf(own, request, job); }},
                     request, job);
}

} // namespace pupil
