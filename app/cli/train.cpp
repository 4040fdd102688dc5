#include "core/runs/train.h"

#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/dataset/sample.h"
#include "core/training/run_folder.h"

namespace pupil::cli {
namespace {

Report train(Data& data, const TrainingConfig& config, const QString& runPath, Console& console) {
    const Dataset& dataset = data.load();
    data.project().settle();
    const TrainingResult result = trainClassifier(dataset, config, runPath, console.job(), console.sink());
    if (result.saveError) {
        throw Error(*result.saveError);
    }
    data.project().recordRun({.model = result.modelPath,
                              .finished = QDateTime::currentDateTime(),
                              .accuracy = result.evaluation.accuracy()});
    Report report = evaluationReport(result.evaluation);
    report.json["model"] = result.modelPath;
    report.json["seconds"] = result.seconds;
    report.json["images_per_second"] = result.fit.imagesPerSecond;
    report.json["device"] = result.device;
    report.json["precision"] = keyOf(precisionChoices, result.precision);
    report.json["data_wait"] = result.dataWait ? Json(*result.dataWait) : Json();
    report.lines << fill(tr("Trained in %1. The model is %2"), durationText(result.seconds),
                         result.modelPath);
    return report;
}

} // namespace

Action trainCommand(CLI::App& app) {
    const auto flags = addDataFlags(app);
    const auto out = std::make_shared<QString>();
    addText(app, "--out", *out, "The folder for the model, its settings and its log")->required();
    return [flags, out, settings = addConfigFlags(app, Settings::Training)](Console& console) {
        Data data(*flags, Data::Use::Train, console);
        const TrainingConfig config = settings->config(data);
        return train(data, config, *out, console);
    };
}

Action sampleCommand(CLI::App& app) {
    const auto out = std::make_shared<QString>();
    addText(app, "--out", *out, "The folder for the run; by default a new one beside the window's runs");
    return [out](Console& console) {
        const QString folder = drawSample(console.job());
        Console::say(fill(tr("Drew the sample in %1"), folder));
        Data data({.path = folder}, Data::Use::Read, console);
        return train(data, sampleConfig(), out->isEmpty() ? newRunPath(folder) : *out, console);
    };
}

} // namespace pupil::cli
