#include "app/cli/model_flags.h"

#include "core/device/doctor.h"
#include "core/vision/classifier.h"

namespace pupil::cli {

std::unique_ptr<Predictor> ModelFlags::open(Job& job) const {
    std::unique_ptr<Predictor> model = openModel(path, deviceForInference(device, job));
    model->adjust(answers);
    return model;
}

Classifier ModelFlags::openClassifier(Job& job) const {
    Classifier classifier = Classifier::open(path, deviceForInference(device, job));
    classifier.adjust(answers);
    return classifier;
}

std::shared_ptr<ModelFlags> addModelFlags(CLI::App& app, ModelUse use) {
    auto flags = std::make_shared<ModelFlags>();
    addText(app, "MODEL", flags->path, "A model file")->required();
    app.add_option("--temperature", flags->answers.temperature,
                   "Divide the logits by this, in place of the model's own");
    app.add_option("--threshold", flags->answers.threshold,
                   "The probability from which a multi-label model says yes");
    app.add_option("--min-score", flags->answers.minScore,
                   "The score from which an object counts, in place of a detector's own threshold")
        ->check(CLI::Range(0.0, 1.0));
    if (use == ModelUse::File) {
        flags->device = "cpu";
    } else {
        addText(app, "--device", flags->device, "auto|cpu|cuda:N|mps|xpu|xla|plugin");
        app.add_flag_callback(
            "--tta", [&answers = flags->answers] { answers.augments = true; },
            "Test-time augmentation: average over the image and four augmented views of it");
    }
    return flags;
}

} // namespace pupil::cli
