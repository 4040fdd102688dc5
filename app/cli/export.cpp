#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/export/model_export.h"
#include "core/export/snippets.h"

namespace pupil::cli {

Action exportCommand(CLI::App& app) {
    struct Flags {
        QString onnx;
        QString weights;
        QString model;
        std::optional<int> batchSize;
    };
    const auto model = addModelFlags(app, ModelUse::File);
    const auto flags = std::make_shared<Flags>();
    CLI::Option_group* kind = app.add_option_group("Kind of file");
    kind->require_option(1);
    auto* onnx = addText(*kind, "--onnx", flags->onnx, "For ONNX Runtime, OpenCV and others");
    addText(*kind, "--safetensors", flags->weights, "The weights, with timm's names");
    addText(*kind, "--pupil", flags->model, "A model for Pupil, to keep a temperature or a threshold");
    app.add_option("--batch-size", flags->batchSize,
                   "Fixes the batch of an ONNX file; by default it takes any")
        ->needs(onnx);

    return [model, flags](Console& console) {
        const Classifier classifier = model->open(console.job());
        const QString path = flags->onnx + flags->weights + flags->model;
        Report report{.json = {{"path", path}}, .lines = {fill(tr("Wrote %1"), path)}};
        const auto show = [&](const char* key, const QString& snippet) {
            report.json[key] = snippet;
            report.lines << u'\n' + snippet;
        };
        if (!flags->onnx.isEmpty()) {
            const double difference = exportOnnx(classifier, path, flags->batchSize, console.job());
            report.json["max_difference"] = difference;
            report.lines << fill(tr("Its answers differ from Pupil's by at most %1."), difference);
            show("python", pythonForOnnx(classifier.card(), path, flags->batchSize));
            show("cpp", cppForOnnx(classifier.card(), path, flags->batchSize));
        } else if (!flags->weights.isEmpty()) {
            exportWeights(classifier, path);
            show("python", pythonForWeights(classifier.card(), path));
        } else {
            classifier.save(path);
        }
        return report;
    };
}

} // namespace pupil::cli
