#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/model_flags.h"
#include "core/task/task_definition.h"

namespace pupil::cli {

Action predictCommand(CLI::App& app) {
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto request = std::make_shared<PredictRequest>();
    addTexts(app, "PATH", request->paths, "Images or folders of them, or tables")
        ->required()
        ->check(CLI::ExistingPath);
    addText(app, "--csv", request->csv,
            "Also write the answers to a table; of objects or masks, a row for each");
    addText(app, "--coco", request->coco, "Also write the objects as COCO JSON");
    addText(app, "--counts", request->counts, "Also write each image's numbers of objects to a table");
    addText(app, "--annotated", request->annotated,
            "Also save the images with their boxes or masks, in this new folder");
    addText(app, "--masks", request->masks, "Also save a mask for each image, in this new folder");
    addText(app, "--folders", request->folders, "Also copy the images into a folder for each answer");
    addNotationFlags(app, request->notation);
    return [model, request](Console& console) {
        const std::unique_ptr<Predictor> predictor = model->open(console.job());
        if (request->isForObjects() && !isOfPlaces(predictor->task().annotated())) {
            throw Error(tr("--coco, --counts and --annotated are for models that find objects."),
                        tr("Leave them out."), Error::Kind::Unsupported);
        }
        if (!request->masks.isEmpty() && !predictor->givesMasks()) {
            throw Error(tr("--masks is for models that segment images or find anomalies."),
                        tr("Leave it out."), Error::Kind::Unsupported);
        }
        return predictor->predict(*request, console.job());
    };
}

} // namespace pupil::cli
