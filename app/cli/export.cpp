#include "app/cli/command.h"
#include "app/cli/model_flags.h"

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

    return [model, flags](Console& console) -> Summary {
        const std::unique_ptr<Predictor> predictor = model->open(console.job());
        if (!flags->onnx.isEmpty() || !flags->weights.isEmpty()) {
            using enum ExportRequest::Format;
            return predictor->exportTo({.format = flags->onnx.isEmpty() ? Weights : Onnx,
                                        .path = flags->onnx + flags->weights,
                                        .batchSize = flags->batchSize},
                                       console.job());
        }
        predictor->save(flags->model);
        return {.json = {{"path", flags->model}}, .lines = {fill(tr("Wrote %1"), flags->model)}};
    };
}

} // namespace pupil::cli
