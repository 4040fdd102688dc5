#include "app/cli/command.h"
#include "app/cli/model_flags.h"

namespace pupil::cli {

Action exportCommand(CLI::App& app) {
    struct Flags {
        QString onnx;
        QString weights;
        QString model;
        QString web;
        bool whole = false;
        bool int8 = false;
        std::optional<int> batchSize;
    };
    const auto model = addModelFlags(app, ModelUse::File);
    const auto flags = std::make_shared<Flags>();
    CLI::Option_group* kind = app.add_option_group("Kind of file");
    kind->require_option(1);
    auto* onnx = addText(*kind, "--onnx", flags->onnx, "For ONNX Runtime, OpenCV and others");
    addText(*kind, "--web", flags->web, "A new folder, with a page that runs the model in a browser");
    auto* weights = addText(*kind, "--safetensors", flags->weights, "The weights, with timm's names");
    auto* own =
        addText(*kind, "--pupil", flags->model, "A model for Pupil, to keep a temperature or a threshold");
    auto* whole = app.add_flag("--whole", flags->whole,
                               "The graph takes an RGB image of any size, and gives the label, boxes or mask")
                      ->needs(onnx);
    app.add_flag("--int8", flags->int8,
                 "Weights in 8 bits, for a quarter of the size; scored on the validation images")
        ->excludes(weights, own);
    app.add_option("--batch-size", flags->batchSize,
                   "Fixes the batch of an ONNX file; by default it takes any")
        ->needs(onnx)
        ->excludes(whole);

    return [model, flags](Console& console) -> Summary {
        const std::unique_ptr<Predictor> predictor = model->open(console.job());
        if (flags->model.isEmpty()) {
            using enum ExportRequest::Format;
            const ExportRequest::Format ofFile = flags->whole ? Whole : Onnx;
            const ExportRequest::Format other = flags->web.isEmpty() ? Weights : Web;
            return predictor->exportTo({.format = flags->onnx.isEmpty() ? other : ofFile,
                                        .path = flags->onnx + flags->weights + flags->web,
                                        .batchSize = flags->batchSize,
                                        .hasInt8Weights = flags->int8},
                                       console.job());
        }
        predictor->save(flags->model);
        return {.json = {{"path", flags->model}}, .lines = {fill(tr("Wrote %1"), flags->model)}};
    };
}

} // namespace pupil::cli
